#pragma once

#include <utility>

#include "heap/stores.hpp"

namespace classload::vm {

/// While it lives, this thread's collection spares the soft references that were made or read since the last such
/// collection, also if they keep a loader alive. A program may hold a new class only softly until it first uses it, as
/// Clojure does, and HotSpot never clears a reference that young.
class SecondChance {
 public:
  SecondChance() : wasOffered_(std::exchange(isOffered(), true)) {}
  SecondChance(const SecondChance&) = delete;
  SecondChance& operator=(const SecondChance&) = delete;
  ~SecondChance() { isOffered() = wasOffered_; }

  /// Whether `reference` has one left, which is then used up. The world is stopped.
  static bool take(Ref reference) {
    // SoftReference's constructor and its get() set the field to a clock, which is never negative.
    constexpr std::int64_t kUsedUp = -1;
    constexpr std::size_t kDepthOfSoftReference = 2;
    if (!isOffered() || reference->type().lineage.size() <= kDepthOfSoftReference) return false;
    const RuntimeField* lastUse = reference->type().lineage[kDepthOfSoftReference]->findField("timestamp", "J");
    if (lastUse == nullptr || reference->load<std::int64_t>(lastUse->offset) == kUsedUp) return false;
    storeField(reference, lastUse->offset, kUsedUp);
    return true;
  }

 private:
  static bool& isOffered() {
    thread_local bool offered = false;
    return offered;
  }

  bool wasOffered_;
};

}  // namespace classload::vm
