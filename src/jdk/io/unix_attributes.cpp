// java.nio.file: reading and changing a file's attributes.

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/text.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/unix_calls.hpp"
#include "jdk/memory/native_memory.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

LastLink lastLinkOf(std::int32_t flags) {
  return (flags & AT_SYMLINK_NOFOLLOW) != 0 ? LastLink::Keep : LastLink::Follow;
}

void setTime(Ref attributes, std::string_view name, const statx_timestamp& time) {
  setField<std::int64_t>(attributes, concat(name, "_sec"), time.tv_sec);
  setField<std::int64_t>(attributes, concat(name, "_nsec"), time.tv_nsec);
}

SystemResult readStatus(Thread& thread, int folder, const char* path, int flags, Ref attributes) {
  struct statx status {};
  const SystemResult result =
      systemCall(thread, [&] { return ::statx(folder, path, flags, STATX_BASIC_STATS | STATX_BTIME, &status); });
  if (result < 0) return result;
  if (attributes == nullptr) return status.stx_mode;
  setField<std::uint32_t>(attributes, "st_mode", status.stx_mode);
  setField<std::uint32_t>(attributes, "st_nlink", status.stx_nlink);
  setField<std::uint32_t>(attributes, "st_uid", status.stx_uid);
  setField<std::uint32_t>(attributes, "st_gid", status.stx_gid);
  setField<std::uint64_t>(attributes, "st_ino", status.stx_ino);
  setField<std::uint64_t>(attributes, "st_dev", makedev(status.stx_dev_major, status.stx_dev_minor));
  setField<std::uint64_t>(attributes, "st_rdev", makedev(status.stx_rdev_major, status.stx_rdev_minor));
  setField<std::uint64_t>(attributes, "st_size", status.stx_size);
  setTime(attributes, "st_atime", status.stx_atime);
  setTime(attributes, "st_mtime", status.stx_mtime);
  setTime(attributes, "st_ctime", status.stx_ctime);
  // Early updates of 17 and 21 have no place for the time of birth.
  const RuntimeClass& type = attributes->type();
  const statx_timestamp& birth = (status.stx_mask & STATX_BTIME) != 0 ? status.stx_btime : status.stx_mtime;
  setField<std::int64_t>(attributes, "st_birthtime_sec", birth.tv_sec);
  if (type.findField("st_birthtime_nsec") != nullptr) setTime(attributes, "st_birthtime", birth);
  if (type.findField("birthtime_available") != nullptr) setField(attributes, "birthtime_available", true);
  return status.stx_mode;
}

/// The mode, or a failure.
SystemResult tryStatus(Thread& thread, std::int32_t folder, std::int64_t address, std::int32_t flags, Ref attributes) {
  const PermittedPath path(thread, folder, address, FileUse::Inspect, lastLinkOf(flags));
  return readStatus(thread, path.at(), path.text(), flags, attributes);
}

void statusAt(Thread& thread, std::int32_t folder, std::int64_t address, std::int32_t flags, Ref attributes) {
  orUnixException(thread, tryStatus(thread, folder, address, flags, attributes));
}

template <int kFlags>
void status(Thread& thread, std::int64_t address, Ref attributes) {
  statusAt(thread, AT_FDCWD, address, kFlags, attributes);
}

std::int32_t errnoOf(SystemResult result) { return result < 0 ? static_cast<std::int32_t>(-result) : 0; }

std::int32_t statusOrErrno(Thread& thread, std::int64_t address, Ref attributes) {
  return errnoOf(tryStatus(thread, AT_FDCWD, address, 0, attributes));
}

std::int32_t modeOrZero(Thread& thread, std::int64_t address) {
  return static_cast<std::int32_t>(std::max<SystemResult>(tryStatus(thread, AT_FDCWD, address, 0, nullptr), 0));
}

bool exists(Thread& thread, std::int64_t address) { return modeOrZero(thread, address) != 0; }

void fileStatus(Thread& thread, std::int32_t descriptor, Ref attributes) {
  orUnixException(thread,
                  readStatus(thread, unixFile(thread, descriptor)->descriptor(), "", AT_EMPTY_PATH, attributes));
}

std::int32_t accessOrErrno(Thread& thread, std::int64_t address, std::int32_t mode) {
  const PermittedPath path(thread, address, FileUse::Inspect, LastLink::Follow);
  return errnoOf(systemCall(thread, [&] { return ::access(path.text(), mode); }));
}

void requireAccess(Thread& thread, std::int64_t address, std::int32_t mode) {
  orUnixException(thread, -accessOrErrno(thread, address, mode));
}

void volumeStatus(Thread& thread, std::int64_t address, Ref attributes) {
  const PermittedPath path(thread, address, FileUse::Inspect, LastLink::Follow);
  struct statvfs volume {};
  unixCall(thread, [&] { return ::statvfs(path.text(), &volume); });
  setField<std::uint64_t>(attributes, "f_frsize", volume.f_frsize);
  setField<std::uint64_t>(attributes, "f_blocks", volume.f_blocks);
  setField<std::uint64_t>(attributes, "f_bfree", volume.f_bfree);
  setField<std::uint64_t>(attributes, "f_bavail", volume.f_bavail);
}

template <int kFlags>
void setOwner(Thread& thread, std::int64_t address, std::int32_t user, std::int32_t group) {
  const PermittedPath path(thread, address, FileUse::Write, lastLinkOf(kFlags));
  unixCall(thread, [&] { return ::fchownat(path.at(), path.text(), user, group, kFlags); });
}

void setFileOwner(Thread& thread, std::int32_t descriptor, std::int32_t user, std::int32_t group) {
  const std::shared_ptr<OpenFile> file = changeableFile(thread, descriptor);
  unixCall(thread, [&] { return ::fchown(file->descriptor(), user, group); });
}

void setModeAt(Thread& thread, std::int32_t folder, std::int64_t address, std::int32_t mode, std::int32_t flags) {
  const PermittedPath path(thread, folder, address, FileUse::Write, lastLinkOf(flags));
  unixCall(thread, [&] { return ::fchmodat(path.at(), path.text(), mode, flags); });
}

void setMode(Thread& thread, std::int64_t address, std::int32_t mode) { setModeAt(thread, AT_FDCWD, address, mode, 0); }

void setFileMode(Thread& thread, std::int32_t descriptor, std::int32_t mode) {
  const std::shared_ptr<OpenFile> file = changeableFile(thread, descriptor);
  unixCall(thread, [&] { return ::fchmod(file->descriptor(), mode); });
}

constexpr std::int64_t kMicroseconds = 1'000'000;
constexpr std::int64_t kNanoseconds = 1'000'000'000;

template <std::int64_t kPerSecond>
timespec timeOf(std::int64_t units) {
  return {units / kPerSecond, units % kPerSecond * (kNanoseconds / kPerSecond)};
}

template <std::int64_t kPerSecond>
void setTimesAt(Thread& thread, std::int32_t folder, std::int64_t address, std::int64_t accessed, std::int64_t modified,
                std::int32_t flags) {
  const PermittedPath path(thread, folder, address, FileUse::Write, lastLinkOf(flags));
  const std::array times{timeOf<kPerSecond>(accessed), timeOf<kPerSecond>(modified)};
  unixCall(thread, [&] { return ::utimensat(path.at(), path.text(), times.data(), flags); });
}

template <int kFlags>
void setTimes(Thread& thread, std::int64_t address, std::int64_t accessed, std::int64_t modified) {
  setTimesAt<kMicroseconds>(thread, AT_FDCWD, address, accessed, modified, kFlags);
}

template <std::int64_t kPerSecond>
void setFileTimes(Thread& thread, std::int32_t descriptor, std::int64_t accessed, std::int64_t modified) {
  const std::shared_ptr<OpenFile> file = changeableFile(thread, descriptor);
  const std::array times{timeOf<kPerSecond>(accessed), timeOf<kPerSecond>(modified)};
  unixCall(thread, [&] { return ::futimens(file->descriptor(), times.data()); });
}

/// Runs a call that fills the `length` bytes at `address`, or only counts if there are none.
std::int32_t fill(Thread& thread, std::int64_t address, std::int32_t length, FunctionRef<std::int64_t(char*)> call) {
  const ByteWindow window(thread, address, length, Use::Write);
  const std::int64_t count = unixCall(thread, [&] { return call(window.as<char>()); });
  if (length != 0) window.commit(count);
  return static_cast<std::int32_t>(count);
}

std::int32_t getExtended(Thread& thread, std::int32_t descriptor, std::int64_t nameAddress, std::int64_t address,
                         std::int32_t length) {
  const std::shared_ptr<OpenFile> file = unixFile(thread, descriptor);
  const std::string name = nativeString(thread, nameAddress);
  return fill(thread, address, length,
              [&](char* into) { return ::fgetxattr(file->descriptor(), name.c_str(), into, length); });
}

std::int32_t listExtended(Thread& thread, std::int32_t descriptor, std::int64_t address, std::int32_t length) {
  const std::shared_ptr<OpenFile> file = unixFile(thread, descriptor);
  return fill(thread, address, length, [&](char* into) { return ::flistxattr(file->descriptor(), into, length); });
}

void setExtended(Thread& thread, std::int32_t descriptor, std::int64_t nameAddress, std::int64_t address,
                 std::int32_t length) {
  const std::shared_ptr<OpenFile> file = changeableFile(thread, descriptor);
  const std::string name = nativeString(thread, nameAddress);
  const ByteWindow value(thread, address, length, Use::Read);
  unixCall(thread, [&] { return ::fsetxattr(file->descriptor(), name.c_str(), value.as<char>(), length, 0); });
}

void removeExtended(Thread& thread, std::int32_t descriptor, std::int64_t nameAddress) {
  const std::shared_ptr<OpenFile> file = changeableFile(thread, descriptor);
  const std::string name = nativeString(thread, nameAddress);
  unixCall(thread, [&] { return ::fremovexattr(file->descriptor(), name.c_str()); });
}

}  // namespace

void addAttributeNatives(NativeTable& natives) {
  natives.addIfNative(kUnixDispatcher, {
                                           // 17 throws where later JDKs return the errno.
                                           {"stat", native<status<0>>},
                                           {"stat", native<statusOrErrno>},
                                           {"access", native<requireAccess>},
                                           {"access", native<accessOrErrno>},
                                           {"stat1", native<modeOrZero>},
                                           {"exists", native<exists>},
                                           {"lstat", native<status<AT_SYMLINK_NOFOLLOW>>},
                                           {"fstat", native<fileStatus>},
                                           {"fstatat", native<statusAt>},
                                           {"statvfs", native<volumeStatus>},
                                           {"chown", native<setOwner<0>>},
                                           {"lchown", native<setOwner<AT_SYMLINK_NOFOLLOW>>},
                                           {"fchown", native<setFileOwner>},
                                           {"chmod", native<setMode>},
                                           {"fchmod", native<setFileMode>},
                                           {"fchmodat", native<setModeAt>},
                                           {"fchmodatNoFollowSupported", native<answerNo>},
                                           {"utimes", native<setTimes<0>>},
                                           {"lutimes", native<setTimes<AT_SYMLINK_NOFOLLOW>>},
                                           {"utimensat", native<setTimesAt<kNanoseconds>>},
                                           {"futimes", native<setFileTimes<kMicroseconds>>},
                                           {"futimens", native<setFileTimes<kNanoseconds>>},
                                           {"fgetxattr", native<getExtended>},
                                           {"flistxattr", native<listExtended>},
                                           {"fsetxattr", native<setExtended>},
                                           {"fremovexattr", native<removeExtended>},
                                       });
}

}  // namespace classload::vm
