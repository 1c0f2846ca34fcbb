#include "jdk/io/unix_calls.hpp"

#include <fcntl.h>

#include "jdk/memory/native_memory.hpp"
#include "runtime/calls.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {

std::int64_t orUnixException(Thread& thread, SystemResult result) {
  if (result >= 0) return result;
  throwObject(thread, construct(thread, "sun/nio/fs/UnixException", "(I)V", static_cast<std::int32_t>(-result)));
}

std::shared_ptr<OpenFile> unixFile(Thread& thread, std::int32_t descriptor) {
  std::shared_ptr<OpenFile> file = OpenFiles::of(thread).find(descriptor);
  if (!file) orUnixException(thread, -EBADF);
  return file;
}

std::shared_ptr<OpenFile> changeableFile(Thread& thread, std::int32_t descriptor) {
  std::shared_ptr<OpenFile> file = unixFile(thread, descriptor);
  OpenFiles::of(thread).guard().require(thread, file->path(), FileUse::Write);
  return file;
}

PermittedPath::PermittedPath(Thread& thread, std::int64_t address, FileUse use, LastLink last)
    : PermittedPath(thread, AT_FDCWD, address, use, last) {}

PermittedPath::PermittedPath(Thread& thread, std::int32_t folder, std::int64_t address, FileUse use, LastLink last)
    : folder_(folder == AT_FDCWD ? nullptr : unixFile(thread, folder)), text_(nativeString(thread, address)) {
  requireAt(thread, folder_.get(), text_, use, last);
}

int PermittedPath::at() const { return folder_ ? folder_->descriptor() : AT_FDCWD; }

}  // namespace classload::vm
