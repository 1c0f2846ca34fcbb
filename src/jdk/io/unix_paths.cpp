// java.nio.file: opening, making, linking, moving, copying and deleting.

#include <boost/filesystem/path.hpp>

#include "jdk/io/io_natives.hpp"
#include "jdk/io/unix_calls.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/native_memory.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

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

Ref workingFolder(Thread& thread) { return newByteArray(thread, unixCall(thread, os::workingFolder)); }

Ref errorText(Thread& thread, std::int32_t error) { return newByteArray(thread, describeFailure(-error)); }

/// `flags` are those of the processor that the JDK was built for, which need not be this one.
os::OpenOptions openOptionsOf(Thread& thread, std::int32_t flags, std::int32_t mode) {
  // Of sun.nio.fs.UnixConstants: the flags that are the same on x86-64 and ARM64.
  constexpr std::int32_t kWriteOnly = 01;
  constexpr std::int32_t kReadAndWrite = 02;
  constexpr std::int32_t kCreate = 0100;
  constexpr std::int32_t kExclusive = 0200;
  constexpr std::int32_t kTruncate = 01000;
  constexpr std::int32_t kAppend = 02000;
  constexpr std::int32_t kSyncData = 010000;
  constexpr std::int32_t kSyncAll = 04010000;
  constexpr std::int32_t kCommon = kWriteOnly | kReadAndWrite | kCreate | kExclusive | kTruncate | kAppend | kSyncAll;
  const auto has = [&](std::int32_t flag) { return (flags & flag) == flag; };
  os::OpenOptions options{.create = has(kCreate),
                          .exclusive = has(kExclusive),
                          .truncate = has(kTruncate),
                          .append = has(kAppend),
                          .syncData = has(kSyncData),
                          .syncAll = has(kSyncAll),
                          .mode = mode};
  if (has(kWriteOnly)) options.access = os::OpenOptions::Access::Write;
  if (has(kReadAndWrite)) options.access = os::OpenOptions::Access::ReadWrite;
  if ((flags & ~kCommon) == 0) return options;
  const RuntimeClass& constants = initializedBootClass(thread, "sun/nio/fs/UnixConstants");
  options.direct = has(getStatic<std::int32_t>(thread, constants, "O_DIRECT"));
  if (has(getStatic<std::int32_t>(thread, constants, "O_NOFOLLOW"))) options.lastLink = LastLink::Keep;
  return options;
}

std::int32_t openAt(Thread& thread, std::int32_t folder, std::int64_t path, std::int32_t flags, std::int32_t mode) {
  const InUse<OpenFile> base = folder == kAtWorkingFolder ? InUse<OpenFile>() : unixFile(thread, folder);
  const SystemResult opened =
      OpenFiles::of(thread).open(thread, base.get(), nativeString(thread, path), openOptionsOf(thread, flags, mode));
  return static_cast<std::int32_t>(orUnixException(thread, opened));
}

std::int32_t openPath(Thread& thread, std::int64_t path, std::int32_t flags, std::int32_t mode) {
  return openAt(thread, kAtWorkingFolder, path, flags, mode);
}

std::int32_t duplicate(Thread& thread, std::int32_t descriptor) {
  return static_cast<std::int32_t>(OpenFiles::of(thread).duplicate(thread, unixFile(thread, descriptor).share()));
}

void closeFile(Thread& thread, std::int32_t descriptor) {
  if (!OpenFiles::of(thread).close(thread, descriptor)) orUnixException(thread, -EBADF);
}

void makeFolder(Thread& thread, std::int64_t address, std::int32_t mode) {
  const PermittedPath path = entryAt(thread, kAtWorkingFolder, address);
  unixCall(thread, os::makeFolder, path.place(), mode);
}

void makeNode(Thread& thread, std::int64_t address, std::int32_t mode, std::int64_t device) {
  const PermittedPath path = entryAt(thread, kAtWorkingFolder, address);
  // A copy of a device is a way to the device itself.
  if (os::kindOfMode(mode) != os::FileKind::Pipe) OpenFiles::of(thread).guard().require(thread, "/dev", FileUse::Write);
  unixCall(thread, os::makeNode, path.place(), mode, device);
}

void makeHardLink(Thread& thread, std::int64_t existingAddress, std::int64_t address) {
  const PermittedPath existing = entryAt(thread, kAtWorkingFolder, existingAddress);
  const PermittedPath path = entryAt(thread, kAtWorkingFolder, address);
  unixCall(thread, os::makeHardLink, existing.place(), path.place());
}

void makeSymbolicLink(Thread& thread, std::int64_t targetAddress, std::int64_t address) {
  const PermittedPath path = entryAt(thread, kAtWorkingFolder, address);
  const boost::filesystem::path target = nativeString(thread, targetAddress);
  const auto reached = target.is_absolute() ? target : boost::filesystem::path(path.text()).parent_path() / target;
  OpenFiles::of(thread).guard().require(thread, reached.string(), FileUse::Write);
  unixCall(thread, os::makeSymbolicLink, target.string(), path.place());
}

Ref readLink(Thread& thread, std::int64_t address) {
  const PermittedPath path(thread, address, FileUse::Inspect, LastLink::Keep);
  return newByteArray(thread, unixCall(thread, os::readLink, path.place()));
}

Ref realPath(Thread& thread, std::int64_t address) {
  const PermittedPath path(thread, address, FileUse::Inspect, LastLink::Follow);
  return newByteArray(thread, unixCall(thread, os::realPath, path.text()));
}

void removeAt(Thread& thread, std::int32_t folder, std::int64_t address, std::int32_t flags) {
  const PermittedPath path = entryAt(thread, folder, address);
  unixCall(thread, (flags & kAtRemoveFolder) != 0 ? os::removeFolder : os::removeFile, path.place());
}

template <int kFlags>
void removePath(Thread& thread, std::int64_t address) {
  removeAt(thread, kAtWorkingFolder, address, kFlags);
}

void moveAt(Thread& thread, std::int32_t fromFolder, std::int64_t fromAddress, std::int32_t toFolder,
            std::int64_t toAddress) {
  const PermittedPath from = entryAt(thread, fromFolder, fromAddress);
  const PermittedPath to = entryAt(thread, toFolder, toAddress);
  unixCall(thread, os::renameEntry, from.place(), to.place());
}

void movePath(Thread& thread, std::int64_t from, std::int64_t to) {
  moveAt(thread, kAtWorkingFolder, from, kAtWorkingFolder, to);
}

/// Another thread may set the int at `cancelFlag`, unless that is 0.
void copyContent(Thread& thread, std::int32_t target, std::int32_t source, std::int64_t cancelFlag) {
  const InUse<OpenFile> from = unixFile(thread, source);
  const InUse<OpenFile> to = unixFile(thread, target);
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
  return errnoOf(
      systemCall(thread, os::adviseAccess, unixFile(thread, descriptor)->descriptor(), offset, length, advice));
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
                                           {"rmdir", native<removePath<kAtRemoveFolder>>},
                                           {"unlinkat", native<removeAt>},
                                           {"rename", native<movePath>},
                                           {"renameat", native<moveAt>},
                                       });
  natives.addIfNative("sun/nio/fs/UnixCopyFile", {{"transfer", native<copyContent>, upTo(17)}});
  natives.addIfNative("sun/nio/fs/LinuxNativeDispatcher", {
                                                              {"init", native<nothingToDo>},
                                                              {"directCopy", native<directCopy>, since(21)},
                                                              {"posix_fadvise", native<advise>, since(21)},
                                                          });
}

}  // namespace classload::vm
