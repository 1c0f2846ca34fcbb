#pragma once

#include <map>
#include <mutex>
#include <string>
#include <unordered_map>

#include "heap/heap.hpp"
#include "source/signing/signer_list.hpp"

namespace classload::vm {

class Loader;

/// What we know of classes and loaders that has no field to live in. It keeps none of them alive. Thread-safe.
class ClassTies final : public CollectionParticipant {
 public:
  explicit ClassTies(World& world) { world.get<Heap>().addParticipant(*this); }

  /// Null if it has none.
  Ref signersOf(const RuntimeClass& type) const;
  void setSigners(const RuntimeClass& type, Ref signers);

  /// The CodeSigner[] that has been made of `signers` for the classes of `loader`, or null.
  Ref codeSignersOf(Loader& loader, const SignerList& signers) const;
  /// Keeps `array` for as long as `loader` lives.
  void setCodeSigners(Loader& loader, const SignerList& signers, Ref array);

  /// What stands for `loader` in URLs. It cannot be guessed, so one plug-in cannot name another's resources.
  std::string tokenOf(Loader& loader);
  /// Null if there is none, or it has been unloaded. It is kept until the LocalScope ends.
  Loader* loaderWithToken(Mutator& mutator, std::string_view token) const;

  void dropUnreached(const Tracer& tracer) override;

 private:
  struct CodeSigners {
    /// Held so that no other list can get its identity.
    SignerList signers;
    Ref array;
  };

  mutable std::mutex mutex_;
  std::unordered_map<const RuntimeClass*, Ref> signers_;
  std::map<std::pair<Loader*, const void*>, CodeSigners> codeSigners_;
  std::unordered_map<Loader*, std::string> tokens_;
};

}  // namespace classload::vm
