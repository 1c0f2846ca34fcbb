#pragma once

#include <mutex>
#include <unordered_map>

#include "heap/heap.hpp"
#include "runtime/thread.hpp"

// File.deleteOnExit. Each plug-in has a list of its own, as its files go when it stops, and with its own permissions.
namespace classload::vm {

class CleanUp;
class NativeTable;

/// The plug-ins' lists. Each is a Java set that the plug-in's loader keeps, so it counts as that plug-in's heap.
/// Thread-safe.
class MarkedFiles final : public CollectionParticipant {
 public:
  explicit MarkedFiles(World& world) { world.get<Heap>().addParticipant(*this); }

  /// Null if `plugin` has marked no file.
  Ref find(Mutator& mutator, const PluginState& plugin) const;
  /// Null if `plugin` has been unloaded.
  Ref findOrMake(Thread& thread, const PluginState& plugin);

  void dropUnreached(const Tracer& tracer) override;

 private:
  mutable std::mutex mutex_;
  /// By PluginState::loaderId.
  std::unordered_map<std::uint64_t, Ref> sets_;
};

/// Deletes the marked files of the plug-in that `cleanUp` acts for, or all of them if it acts for the Runtime. It gets
/// a moment even if `deadline` has passed.
void deleteMarkedFiles(const CleanUp& cleanUp, Deadline deadline);

void addMarkedFilePatches(NativeTable& natives);

}  // namespace classload::vm
