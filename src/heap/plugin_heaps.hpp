#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "heap/heap.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {

/// The most that one plug-in may have of a resource, where others leave it `available`. The rest is headroom for its
/// neighbours, so the largest holder is the first to be refused.
constexpr std::size_t pluginShareOf(std::size_t available) { return available - available / 5; }

/// Keeps each plug-in within its own limit, and within its share of the heap. Thread-safe.
///
/// Only a collection can tell what a plug-in holds. Each one therefore gives the plug-in an *allowance*: what it may
/// allocate before another collection has to look. Only a plug-in that still has no room after that one is refused.
class PluginHeaps {
 public:
  explicit PluginHeaps(Heap& heap) : heap_(heap) {}

  void add(const std::shared_ptr<PluginState>& plugin);
  std::vector<std::shared_ptr<PluginState>> all();

  /// Throws OutOfMemoryError unless `plugin` may allocate `bytes`.
  void requireRoom(Mutator& mutator, PluginState& plugin, std::size_t bytes) {
    if (plugin.heap.allowance < static_cast<std::int64_t>(plugin.heap.allocated + bytes)) {
      makeRoom(mutator, plugin, bytes);
    }
  }
  /// A collection has found that `plugin` holds `kept` bytes.
  void settle(PluginState& plugin, std::size_t kept) const;

 private:
  std::size_t limitOf(const PluginState& plugin) const;
  void makeRoom(Mutator& mutator, PluginState& plugin, std::size_t bytes);
  [[noreturn]] void refuse(const PluginState& plugin, bool isOverOwnLimit) const;

  Heap& heap_;
  std::mutex mutex_;
  std::vector<std::weak_ptr<PluginState>> plugins_;
};

}  // namespace classload::vm
