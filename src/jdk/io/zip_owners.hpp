#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "heap/heap.hpp"
#include "model/plugin_state.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The java.util.zip.ZipFile objects that plug-ins have opened, each of which counts as an open file. It keeps none
/// alive. Thread-safe.
///
/// The JDK shares one descriptor among all who open the same jar, and counts them. So a plug-in gives up its share by
/// closing its ZipFile, and never the descriptor.
class ZipOwners final : public CollectionParticipant {
 public:
  explicit ZipOwners(World& world) { world.get<Heap>().addParticipant(*this); }

  void add(Ref zipFile, PluginState& owner) {
    const std::lock_guard lock(mutex_);
    owners_.try_emplace(zipFile, owner);
  }
  void remove(Ref zipFile) {
    const std::lock_guard lock(mutex_);
    owners_.erase(zipFile);
  }
  /// The results are kept.
  std::vector<Ref> takeAllOf(Thread& thread, std::uint64_t owner) {
    std::vector<Ref> taken;
    const std::lock_guard lock(mutex_);
    std::erase_if(owners_, [&](const auto& entry) {
      if (entry.second.plugin->loaderId == owner) taken.push_back(thread.keep(entry.first));
      return entry.second.plugin->loaderId == owner;
    });
    return taken;
  }

  void dropUnreached(const Tracer& tracer) override {
    const std::lock_guard lock(mutex_);
    std::erase_if(owners_, [&](const auto& entry) { return !tracer.isLive(entry.first); });
  }

 private:
  struct Owner {
    explicit Owner(PluginState& state) : plugin(state.shared_from_this()) { ++plugin->openFiles; }
    Owner(const Owner&) = delete;
    Owner& operator=(const Owner&) = delete;
    ~Owner() { --plugin->openFiles; }

    std::shared_ptr<PluginState> plugin;
  };

  std::mutex mutex_;
  std::unordered_map<Ref, Owner> owners_;
};

}  // namespace classload::vm
