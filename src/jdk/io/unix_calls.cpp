#include "jdk/io/unix_calls.hpp"

#include "jdk/io/refusals.hpp"
#include "jdk/memory/native_memory.hpp"
#include "runtime/calls.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {

void throwUnixException(Thread& thread, std::int32_t error) {
  throwObject(thread, construct(thread, "sun/nio/fs/UnixException", "(I)V", error));
}

std::int64_t orUnixException(Thread& thread, SystemResult result) {
  if (result < 0) throwUnixException(thread, errnoOf(result));
  return result;
}

InUse<OpenFile> unixFile(Thread& thread, std::int32_t descriptor) {
  InUse<OpenFile> file = OpenFiles::of(thread).find(thread, descriptor);
  if (!file) orUnixException(thread, -EBADF);
  return file;
}

InUse<OpenFile> changeableFile(Thread& thread, std::int32_t descriptor) {
  InUse<OpenFile> file = unixFile(thread, descriptor);
  OpenFiles::of(thread).guard().require(thread, file->path(thread), FileUse::Write);
  return file;
}

PermittedPath::PermittedPath(Thread& thread, std::int64_t address, FileUse use, LastLink last)
    : PermittedPath(thread, kAtWorkingFolder, address, use, last) {}

PermittedPath::PermittedPath(Thread& thread, std::int32_t folder, std::int64_t address, FileUse use, LastLink last)
    : folder_(folder == kAtWorkingFolder ? InUse<OpenFile>() : unixFile(thread, folder)),
      text_(nativeString(thread, address)) {
  FileGuard& guard = OpenFiles::of(thread).guard();
  if (guard.allowsEverywhere(thread, use)) return;
  const std::string path = pathAt(thread, folder_.get(), text_);
  // These look at a file before they open or change it. To them, a file that is hidden must not pass for absent.
  if (use != FileUse::Inspect || isCalledThrough(thread, {{"sun/nio/fs/UnixFileSystemProvider", "implDelete"},
                                                          {"java/nio/file/Files", "copy"},
                                                          {"java/nio/file/Files", "move"},
                                                          {"jdk/nio/zipfs/"},
                                                          {"sun/nio/fs/UnixFileAttributeViews", "setTimes"}})) {
    guard.require(thread, path, use, last);
  } else if (!guard.reveals(thread, path, use, last)) {
    text_.clear();  // the system has no file of that name
  }
}

}  // namespace classload::vm
