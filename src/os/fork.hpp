#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

// What the library needs to survive in a forked child, which has only the thread that called fork().
namespace classload::os {

/// Remembers the process in which it was made.
class ProcessStamp {
 public:
  ProcessStamp();
  /// Whether fork() has copied it into another process. This makes no system call.
  bool isInherited() const;

 private:
  std::uint32_t forks_;
};

/// Keeps `inherited` from ever being destroyed, since its destructor may wait for the parent's threads or change the
/// parent's files. It stays reachable, so leak checkers do not report it.
void abandon(std::shared_ptr<const void> inherited) noexcept;

/// Guards the little that all Runtimes share. fork() waits for it, so a child finds it free and that state whole.
std::mutex& processMutex();

/// Has each forked child call `action`, before fork() returns there. False if the system has no memory for that.
bool callInForkedChildren(void (*action)());

}  // namespace classload::os
