#pragma once

#include <mutex>
#include <unordered_map>
#include <vector>

#include "heap/heap.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The java.util.zip.ZipFile objects that plug-ins have opened. It keeps none alive. Thread-safe.
///
/// The JDK shares one descriptor among all who open the same jar, and counts them. So a plug-in gives up its share by
/// closing its ZipFile, and never the descriptor.
class ZipOwners final : public CollectionParticipant {
 public:
  explicit ZipOwners(World& world) { world.get<Heap>().addParticipant(*this); }

  void add(Ref zipFile, std::uint64_t owner) {
    const std::lock_guard lock(mutex_);
    owners_.emplace(zipFile, owner);
  }
  /// The results are kept.
  std::vector<Ref> takeAllOf(Thread& thread, std::uint64_t owner) {
    std::vector<Ref> taken;
    const std::lock_guard lock(mutex_);
    std::erase_if(owners_, [&](const auto& entry) {
      if (entry.second == owner) taken.push_back(thread.keep(entry.first));
      return entry.second == owner;
    });
    return taken;
  }

  void dropUnreached(const Tracer& tracer) override {
    const std::lock_guard lock(mutex_);
    std::erase_if(owners_, [&](const auto& entry) { return !tracer.isLive(entry.first); });
  }

 private:
  std::mutex mutex_;
  std::unordered_map<Ref, std::uint64_t> owners_;
};

}  // namespace classload::vm
