#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

#include "heap/heap.hpp"

namespace classload::vm {

class Loader;

/// What we know of classes and loaders that has no field to live in. It keeps none of them alive. Thread-safe.
class ClassTies final : public CollectionParticipant {
 public:
  explicit ClassTies(World& world) { world.get<Heap>().addParticipant(*this); }

  /// Null if it has none.
  Ref signersOf(const RuntimeClass& type) const;
  void setSigners(const RuntimeClass& type, Ref signers);

  /// What stands for `loader` in URLs. It cannot be guessed, so one plug-in cannot name another's resources.
  std::string tokenOf(Loader& loader);
  /// Null if there is none, or it has been unloaded. It is kept until the LocalScope ends.
  Loader* loaderWithToken(Mutator& mutator, std::string_view token) const;

  void dropUnreached(const Tracer& tracer) override;

 private:
  mutable std::mutex mutex_;
  std::unordered_map<const RuntimeClass*, Ref> signers_;
  std::unordered_map<Loader*, std::string> tokens_;
};

}  // namespace classload::vm
