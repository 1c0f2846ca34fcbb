#include "heap/plugin_heaps.hpp"

#include <algorithm>
#include <thread>

#include "base/errors.hpp"

namespace classload::vm {
namespace {

/// What a plug-in may still allocate after its first OutOfMemoryError, so that it can handle the error.
constexpr std::int64_t kBytesForHandlers = 256 << 10;
/// The slack of a plug-in that keeps what it allocates. It grows for one that makes garbage.
constexpr std::size_t kLeastSlack = std::size_t{128} << 10;

std::int64_t signedBytes(std::size_t bytes) {
  return static_cast<std::int64_t>(std::min<std::size_t>(bytes, INT64_MAX / 2));
}

std::int64_t roomUnderOwnLimit(const PluginState& plugin) {
  const std::size_t limit = plugin.options.limits.heapBytes;
  return signedBytes(limit != 0 ? limit : SIZE_MAX) - signedBytes(plugin.heap.kept + plugin.heap.nativeBytes);
}

std::int64_t roomOf(const PluginState& plugin) {
  return std::min(roomUnderOwnLimit(plugin), plugin.heap.roomInHeap.load());
}

}  // namespace

void PluginHeaps::add(const std::shared_ptr<PluginState>& plugin) {
  plugin->heap.slack = kLeastSlack;
  settle(*plugin, 0);
  const std::lock_guard guard(mutex_);
  plugins_.push_back(plugin);
}

std::vector<std::shared_ptr<PluginState>> PluginHeaps::all() {
  const std::lock_guard guard(mutex_);
  std::vector<std::shared_ptr<PluginState>> living;
  living.reserve(plugins_.size());
  std::erase_if(plugins_, [&](const std::weak_ptr<PluginState>& each) {
    std::shared_ptr<PluginState> plugin = each.lock();
    if (!plugin) return true;
    living.push_back(std::move(plugin));
    return false;
  });
  return living;
}

std::size_t PluginHeaps::limitOf(const PluginState& plugin) const {
  const std::size_t own = plugin.options.limits.heapBytes;
  return std::min(own != 0 ? own : SIZE_MAX, pluginShareOf(heap_.limitBytes()));
}

void PluginHeaps::settle(PluginState& plugin, std::size_t kept) const {
  HeapAccount& account = plugin.heap;
  if (kept > account.kept + account.allocated / 2 + kLeastSlack) account.slack = kLeastSlack;
  plugin.heapBytes += kept - account.kept.exchange(kept);
  const std::size_t unused = heap_.limitBytes() - std::min(heap_.usedBytes(), heap_.limitBytes());
  account.roomInHeap = signedBytes(pluginShareOf(unused + kept)) - signedBytes(kept);

  const std::int64_t unspent = account.allowance - signedBytes(account.allocated.exchange(0));
  const std::int64_t room = roomOf(plugin);
  if (room > 2 * kBytesForHandlers) account.isRefused = false;
  if (account.isRefused) {
    account.allowance = std::max(room, unspent);
  } else {
    account.allowance = room <= 0 ? 0 : std::max(room, signedBytes(std::min(account.slack.load(), unused / 4)));
  }
}

void PluginHeaps::makeRoom(Mutator& mutator, PluginState& plugin, std::size_t bytes) {
  if (plugin.hasEnded()) return;  // all that runs is the clean-up after it
  HeapAccount& account = plugin.heap;
  const std::size_t limit = limitOf(plugin);
  if (bytes > limit) refuse(plugin, limit == plugin.options.limits.heapBytes);
  if (Clock::now() < account.nextCollection.load()) {
    const SafeRegion safe(mutator);
    std::this_thread::sleep_until(account.nextCollection.load());
  }

  const std::int64_t wanted = signedBytes(bytes);
  const Clock::time_point began = Clock::now();
  heap_.collect(mutator);
  const Clock::duration pause = Clock::now() - began;
  if (roomOf(plugin) < wanted) {
    heap_.awaitCleanUp(mutator);
    heap_.collect(mutator, account.roomInHeap < wanted ? SoftReferences::Clear : SoftReferences::Keep, &plugin);
  }

  const std::int64_t room = roomOf(plugin);
  if (room >= wanted) {
    // Give it longer next time, in step with what a collection costs the others.
    account.slack = std::min(account.slack * 4, std::max(limit / 2, heap_.usedBytes() / 4));
    account.isRefused = false;
    return;
  }
  account.slack = kLeastSlack;
  const bool isAgain = account.isRefused.exchange(true);
  account.allowance = std::max<std::int64_t>(room, 0) + (isAgain ? 0 : kBytesForHandlers);
  // One that keeps trying must not keep the world stopped.
  if (isAgain) account.nextCollection = Clock::now() + std::min<Clock::duration>(6 * pause, std::chrono::seconds(1));
  refuse(plugin, roomUnderOwnLimit(plugin) < wanted);
}

void PluginHeaps::refuse(const PluginState& plugin, bool isOverOwnLimit) const {
  throwJava("java.lang.OutOfMemoryError",
            concat("Java heap space: the plug-in \"", plugin.name, "\" ",
                   isOverOwnLimit ? concat("is limited to ", plugin.options.limits.heapBytes)
                                  : concat("has used up its share of the Runtime's ", heap_.limitBytes()),
                   " bytes"));
}

}  // namespace classload::vm
