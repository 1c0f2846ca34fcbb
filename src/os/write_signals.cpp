#include "os/write_signals.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

namespace classload::os {

std::int64_t withoutWriteSignals(const std::function<std::int64_t()>& call) {
  constexpr int kWriteSignals[] = {SIGPIPE, SIGXFSZ};
  sigset_t ours;
  sigset_t hostsMask;
  sigemptyset(&ours);
  for (const int number : kWriteSignals) sigaddset(&ours, number);
  pthread_sigmask(SIG_BLOCK, &ours, &hostsMask);
  for (const int number : kWriteSignals) {
    // A signal that the host has blocked and that is pending already is the host's to take.
    sigset_t pending;
    if (sigismember(&hostsMask, number) == 1 && sigpending(&pending) == 0 && sigismember(&pending, number) == 1) {
      sigdelset(&ours, number);
    }
  }

  const std::int64_t result = call();
  const int error = errno;
  // A write that succeeds in part may raise SIGPIPE too, so the result does not tell whether there is a signal.
  const timespec noWait{};
  sigtimedwait(&ours, nullptr, &noWait);
  pthread_sigmask(SIG_SETMASK, &hostsMask, nullptr);
  errno = error;
  return result;
}

std::error_code writeFully(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const std::int64_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno == EAGAIN) {
      pollfd request{descriptor, POLLOUT, 0};
      ::poll(&request, 1, -1);
    } else if (errno != EINTR) {
      return {errno, std::generic_category()};
    }
  }
  return {};
}

std::error_code writeQuietly(int descriptor, std::string_view bytes) {
  const std::int64_t error = withoutWriteSignals([&] { return writeFully(descriptor, bytes).value(); });
  return {static_cast<int>(error), std::generic_category()};
}

}  // namespace classload::os
