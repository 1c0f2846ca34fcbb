// java.nio.file: opening, making, linking, moving, copying and deleting.

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/filesystem/path.hpp>
#include <climits>
#include <cstdio>

#include "jdk/io/io_natives.hpp"
#include "jdk/io/unix_calls.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/native_memory.hpp"

namespace classload::vm {
namespace {

using PathBuffer = std::array<char, PATH_MAX>;

/// The SUPPORTS_* bits of UnixNativeDispatcher.
std::int32_t capabilities(Thread& thread) {
  constexpr std::int32_t kOpenAt = 1 << 1;
  constexpr std::int32_t kBirthTime = 1 << 16;
  // The calls that set times and extended attributes; from 25 on, only the latter has a bit.
  return kOpenAt | kBirthTime | (Jdk::of(thread).version() < 25 ? 0b111100 : 0b1000);
}

/// The name itself is made, changed or removed, even if it is a link.
PermittedPath entryAt(Thread& thread, std::int32_t folder, std::int64_t address) {
  return {thread, folder, address, FileUse::Write, LastLink::Keep};
}

Ref workingFolder(Thread& thread) {
  PathBuffer path{};
  unixCall(thread, [&] { return ::getcwd(path.data(), path.size()) == nullptr ? -1 : 0; });
  return newByteArray(thread, path.data());
}

Ref errorText(Thread& thread, std::int32_t error) { return newByteArray(thread, describeFailure(-error)); }

std::int32_t openAt(Thread& thread, std::int32_t folder, std::int64_t path, std::int32_t flags, std::int32_t mode) {
  const std::shared_ptr<OpenFile> base = folder == AT_FDCWD ? nullptr : unixFile(thread, folder);
  const SystemResult opened = OpenFiles::of(thread).open(thread, base.get(), nativeString(thread, path), flags, mode);
  return static_cast<std::int32_t>(orUnixException(thread, opened));
}

std::int32_t openPath(Thread& thread, std::int64_t path, std::int32_t flags, std::int32_t mode) {
  return openAt(thread, AT_FDCWD, path, flags, mode);
}

std::int32_t duplicate(Thread& thread, std::int32_t descriptor) {
  return static_cast<std::int32_t>(OpenFiles::of(thread).duplicate(unixFile(thread, descriptor)));
}

void closeFile(Thread& thread, std::int32_t descriptor) {
  if (!OpenFiles::of(thread).close(descriptor)) orUnixException(thread, -EBADF);
}

void makeFolder(Thread& thread, std::int64_t address, std::int32_t mode) {
  const PermittedPath path = entryAt(thread, AT_FDCWD, address);
  unixCall(thread, [&] { return ::mkdir(path.text(), mode); });
}

void makeNode(Thread& thread, std::int64_t address, std::int32_t mode, std::int64_t device) {
  const PermittedPath path = entryAt(thread, AT_FDCWD, address);
  // A copy of a device is a way to the device itself.
  if (!S_ISFIFO(mode)) OpenFiles::of(thread).guard().require(thread, "/dev", FileUse::Write);
  unixCall(thread, [&] { return ::mknod(path.text(), mode, device); });
}

void makeHardLink(Thread& thread, std::int64_t existingAddress, std::int64_t address) {
  const PermittedPath existing = entryAt(thread, AT_FDCWD, existingAddress);
  const PermittedPath path = entryAt(thread, AT_FDCWD, address);
  unixCall(thread, [&] { return ::link(existing.text(), path.text()); });
}

void makeSymbolicLink(Thread& thread, std::int64_t targetAddress, std::int64_t address) {
  const PermittedPath path = entryAt(thread, AT_FDCWD, address);
  const boost::filesystem::path target = nativeString(thread, targetAddress);
  const auto reached = target.is_absolute() ? target : boost::filesystem::path(path.text()).parent_path() / target;
  OpenFiles::of(thread).guard().require(thread, reached.string(), FileUse::Write);
  unixCall(thread, [&] { return ::symlink(target.c_str(), path.text()); });
}

Ref readLink(Thread& thread, std::int64_t address) {
  const PermittedPath path(thread, address, FileUse::Inspect, LastLink::Keep);
  PathBuffer target{};
  unixCall(thread, [&] { return ::readlink(path.text(), target.data(), target.size() - 1); });
  return newByteArray(thread, target.data());
}

Ref realPath(Thread& thread, std::int64_t address) {
  const PermittedPath path(thread, address, FileUse::Inspect, LastLink::Follow);
  PathBuffer real{};
  unixCall(thread, [&] { return ::realpath(path.text(), real.data()) == nullptr ? -1 : 0; });
  return newByteArray(thread, real.data());
}

void removeAt(Thread& thread, std::int32_t folder, std::int64_t address, std::int32_t flags) {
  const PermittedPath path = entryAt(thread, folder, address);
  unixCall(thread, [&] { return ::unlinkat(path.at(), path.text(), flags); });
}

template <int kFlags>
void removePath(Thread& thread, std::int64_t address) {
  removeAt(thread, AT_FDCWD, address, kFlags);
}

void moveAt(Thread& thread, std::int32_t fromFolder, std::int64_t fromAddress, std::int32_t toFolder,
            std::int64_t toAddress) {
  const PermittedPath from = entryAt(thread, fromFolder, fromAddress);
  const PermittedPath to = entryAt(thread, toFolder, toAddress);
  unixCall(thread, [&] { return ::renameat(from.at(), from.text(), to.at(), to.text()); });
}

void movePath(Thread& thread, std::int64_t from, std::int64_t to) { moveAt(thread, AT_FDCWD, from, AT_FDCWD, to); }

/// Another thread may set the int at `cancelFlag`, unless that is 0.
void copyContent(Thread& thread, std::int32_t target, std::int32_t source, std::int64_t cancelFlag) {
  const std::shared_ptr<OpenFile> from = unixFile(thread, source);
  const std::shared_ptr<OpenFile> to = unixFile(thread, target);
  const ByteWindow flag(thread, cancelFlag, cancelFlag == 0 ? 0 : sizeof(std::int32_t), Use::Read);
  std::vector<std::byte> buffer(std::size_t{1} << 16);
  while (const std::int64_t count = orUnixException(thread, from->read(thread, buffer))) {
    if (cancelFlag != 0 && loadVolatile<std::int32_t>(flag.bytes().data()) != 0) orUnixException(thread, -ECANCELED);
    orUnixException(thread, to->writeAll(thread, std::span(buffer).first(count)));
  }
}

std::int32_t directCopy(Thread& thread, std::int32_t target, std::int32_t source, std::int64_t cancelFlag) {
  copyContent(thread, target, source, cancelFlag);
  return 0;
}

std::int32_t advise(Thread& thread, std::int32_t descriptor, std::int64_t offset, std::int64_t length,
                    std::int32_t advice) {
  return ::posix_fadvise(unixFile(thread, descriptor)->descriptor(), offset, length, advice);
}

}  // namespace

void addPathNatives(NativeTable& natives) {
  natives.addIfNative(kUnixDispatcher, {
                                           {"init", native<capabilities>},
                                           {"getcwd", native<workingFolder>},
                                           {"strerror", native<errorText>},
                                           {"open", native<openPath>},
                                           {"openat", native<openAt>},
                                           {"dup", native<duplicate>},
                                           {"close", native<closeFile>},
                                           {"mkdir", native<makeFolder>},
                                           {"mknod", native<makeNode>},
                                           {"link", native<makeHardLink>},
                                           {"symlink", native<makeSymbolicLink>},
                                           {"readlink", native<readLink>},
                                           {"realpath", native<realPath>},
                                           {"unlink", native<removePath<0>>},
                                           {"rmdir", native<removePath<AT_REMOVEDIR>>},
                                           {"unlinkat", native<removeAt>},
                                           {"rename", native<movePath>},
                                           {"renameat", native<moveAt>},
                                       });
  natives.addIfNative("sun/nio/fs/UnixCopyFile", {{"transfer", native<copyContent>}});
  natives.addIfNative("sun/nio/fs/LinuxNativeDispatcher", {
                                                              {"init", native<nothingToDo>},
                                                              {"directCopy", native<directCopy>},
                                                              {"posix_fadvise", native<advise>},
                                                          });
}

}  // namespace classload::vm
