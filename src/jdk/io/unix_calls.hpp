#pragma once

#include "jdk/io/open_files.hpp"

// What the natives of sun.nio.fs share. They get paths as addresses, and fail with a UnixException.
namespace classload::vm {

inline constexpr std::string_view kUnixDispatcher = "sun/nio/fs/UnixNativeDispatcher";

// Of sun.nio.fs.UnixConstants. They are the same for every processor.
inline constexpr std::int32_t kAtWorkingFolder = -100;
inline constexpr std::int32_t kAtKeepLink = 0x100;
inline constexpr std::int32_t kAtRemoveFolder = 0x200;

[[noreturn]] void throwUnixException(Thread& thread, std::int32_t error);
/// Returns `result`, or throws if it is a failure.
std::int64_t orUnixException(Thread& thread, SystemResult result);
template <class T>
T orUnixException(Thread& thread, os::Answer<T> answer) {
  orUnixException(thread, answer.result);
  return std::move(answer.value);
}

/// systemCall(), for a function of os/ whose failure becomes a UnixException.
template <class Function, class... Arguments>
auto unixCall(Thread& thread, const Function& function, Arguments&&... arguments) {
  return orUnixException(thread, systemCall(thread, function, std::forward<Arguments>(arguments)...));
}

InUse<OpenFile> unixFile(Thread& thread, std::int32_t descriptor);
/// The same for a change of attributes, which the system allows through a descriptor that is open only for reading.
InUse<OpenFile> changeableFile(Thread& thread, std::int32_t descriptor);

/// A path that the guard has allowed. One that may not be inspected leads to no file.
class PermittedPath {
 public:
  PermittedPath(Thread& thread, std::int64_t address, FileUse use, LastLink last);
  /// Relative to `folder`, a Java descriptor or kAtWorkingFolder.
  PermittedPath(Thread& thread, std::int32_t folder, std::int64_t address, FileUse use, LastLink last);

  os::PathAt place() const { return {text_, folder_ ? folder_->descriptor() : os::kWorkingFolder}; }
  const std::string& text() const { return text_; }

 private:
  InUse<OpenFile> folder_;
  std::string text_;
};

}  // namespace classload::vm
