#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <system_error>

// Writing that fails with an error where the system would end the process with a signal.
namespace classload::os {

/// Makes a system call that writes or grows a file, and returns its result and errno. A pipe with no reader gives EPIPE
/// and no SIGPIPE. A file past RLIMIT_FSIZE gives EFBIG and no SIGXFSZ. The host's handlers and mask stay as they were.
std::int64_t withoutWriteSignals(const std::function<std::int64_t()>& call);
/// Borrows the callable, so that nothing is allocated however much it captures.
template <class Call>
std::int64_t withoutWriteSignals(const Call& call) {
  return withoutWriteSignals(std::function<std::int64_t()>(std::cref(call)));
}

/// Writes all of `bytes`, and waits if the descriptor is non-blocking. It is for a process that ignores both signals.
std::error_code writeFully(int descriptor, std::string_view bytes);
/// The same for any process: it raises neither signal.
std::error_code writeQuietly(int descriptor, std::string_view bytes);

}  // namespace classload::os
