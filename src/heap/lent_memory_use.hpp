#pragma once

namespace classload::vm {

/// While it lives, this thread is using memory that the host has lent. A collection on this thread then leaves the
/// host's dead objects to the next one: their destructors may end that loan, and would wait for this very thread.
class LentMemoryUse {
 public:
  LentMemoryUse() { ++count(); }
  LentMemoryUse(const LentMemoryUse&) = delete;
  LentMemoryUse& operator=(const LentMemoryUse&) = delete;
  ~LentMemoryUse() { --count(); }

  static bool isOnThisThread() { return count() != 0; }

 private:
  static int& count() {
    thread_local int uses = 0;
    return uses;
  }
};

}  // namespace classload::vm
