#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "heap/heap.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

class NativeTable;

/// Whom a Thread or a thread pool belongs to. That is settled when it is constructed.
struct Ownership {
  /// Weak, as the collector drops it, and the host's functions in a PluginState must not be destroyed there.
  std::weak_ptr<PluginState> plugin{};
  /// Whether it serves everyone, as the common pool does.
  bool isShared = false;
  /// Of a worker: its pool, which this does not keep. Of a pool: the pool itself.
  Ref pool = nullptr;
};

/// The owners of threads and pools. It keeps none of them alive. Thread-safe.
class Owners final : public CollectionParticipant {
 public:
  explicit Owners(World& world) { world.get<Heap>().addParticipant(*this); }

  /// What has no record belongs to the Runtime.
  Ownership of(Ref object) const;
  void record(Ref object, Ownership ownership);
  /// They are kept until the LocalScope ends.
  std::vector<Ref> poolsOf(Mutator& mutator, const PluginState& plugin) const;

  void dropUnreached(const Tracer& tracer) override;

 private:
  mutable std::mutex mutex_;
  std::unordered_map<Ref, Ownership> records_;
};

/// The topmost loader of `plugin`, kept until the LocalScope ends; null once it is unloaded. The system loader stands
/// for no plug-in.
Loader* rootLoaderOf(Mutator& mutator, const PluginState* plugin);

/// The constructors of threads and pools record their owners.
void addOwnershipPatches(NativeTable& natives);

}  // namespace classload::vm
