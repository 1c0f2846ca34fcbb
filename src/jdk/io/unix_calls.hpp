#pragma once

#include "jdk/io/open_files.hpp"

// What the natives of sun.nio.fs share. They get paths as addresses, and fail with a UnixException.
namespace classload::vm {

inline constexpr std::string_view kUnixDispatcher = "sun/nio/fs/UnixNativeDispatcher";

/// Returns `result`, or throws if it is a failure.
std::int64_t orUnixException(Thread& thread, SystemResult result);
inline std::int64_t unixCall(Thread& thread, FunctionRef<std::int64_t()> call) {
  return orUnixException(thread, systemCall(thread, call));
}

std::shared_ptr<OpenFile> unixFile(Thread& thread, std::int32_t descriptor);
/// The same for a change of attributes, which the system allows through a descriptor that is open only for reading.
std::shared_ptr<OpenFile> changeableFile(Thread& thread, std::int32_t descriptor);

/// A path that the guard has allowed, as the *at() calls take it.
class PermittedPath {
 public:
  PermittedPath(Thread& thread, std::int64_t address, FileUse use, LastLink last);
  /// Relative to `folder`, a Java descriptor or AT_FDCWD.
  PermittedPath(Thread& thread, std::int32_t folder, std::int64_t address, FileUse use, LastLink last);

  int at() const;
  const char* text() const { return text_.c_str(); }

 private:
  std::shared_ptr<OpenFile> folder_;
  std::string text_;
};

}  // namespace classload::vm
