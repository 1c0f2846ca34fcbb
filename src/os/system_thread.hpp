#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace classload::os {

/// A thread of the system. Unlike std::thread, it can be given the size of its stack.
class SystemThread {
 public:
  /// Stands for no thread.
  SystemThread();
  /// Starts `body`, which must not throw. With 0 `stackBytes`, the system chooses. Throws std::system_error.
  explicit SystemThread(std::function<void()> body, std::size_t stackBytes = 0);
  SystemThread(SystemThread&& other) noexcept;
  SystemThread& operator=(SystemThread&& other) noexcept;
  /// A thread that was not joined runs on by itself.
  ~SystemThread();

  /// Waits for the thread to end. Called on that thread itself, it returns at once.
  void join();

 private:
  struct Handle;
  std::unique_ptr<Handle> handle_;
};

/// Keeps the process's signals from the calling thread, so that they go to the host's threads. Faults still arrive.
void blockAsynchronousSignals();

}  // namespace classload::os
