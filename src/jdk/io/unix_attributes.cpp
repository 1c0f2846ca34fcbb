// java.nio.file: reading and changing a file's attributes.

#include "base/text.hpp"
#include "jdk/io/io_natives.hpp"
#include "jdk/io/unix_calls.hpp"
#include "jdk/memory/native_memory.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

LastLink lastLinkOf(std::int32_t flags) { return (flags & kAtKeepLink) != 0 ? LastLink::Keep : LastLink::Follow; }

void setTime(Ref attributes, std::string_view name, os::FileTime time) {
  setField<std::int64_t>(attributes, concat(name, "_sec"), time.seconds);
  setField<std::int64_t>(attributes, concat(name, "_nsec"), time.nanoseconds);
}

void fillAttributes(Ref attributes, const os::FileAttributes& file) {
  setField<std::uint32_t>(attributes, "st_mode", file.mode);
  setField<std::uint32_t>(attributes, "st_nlink", file.links);
  setField<std::uint32_t>(attributes, "st_uid", file.user);
  setField<std::uint32_t>(attributes, "st_gid", file.group);
  setField<std::uint64_t>(attributes, "st_ino", file.inode);
  setField<std::uint64_t>(attributes, "st_dev", file.device);
  setField<std::uint64_t>(attributes, "st_rdev", file.specialDevice);
  setField<std::int64_t>(attributes, "st_size", file.size);
  setTime(attributes, "st_atime", file.accessed);
  setTime(attributes, "st_mtime", file.modified);
  setTime(attributes, "st_ctime", file.changed);
  // Early updates of 17 and 21 have no place for the time of birth.
  const RuntimeClass& type = attributes->type();
  const os::FileTime birth = file.born.value_or(file.modified);
  setField<std::int64_t>(attributes, "st_birthtime_sec", birth.seconds);
  if (type.findField("st_birthtime_nsec") != nullptr) setTime(attributes, "st_birthtime", birth);
  if (type.findField("birthtime_available") != nullptr) setField(attributes, "birthtime_available", true);
}

/// The mode, or a failure. `attributes` may be null.
SystemResult tryStatus(Thread& thread, std::int32_t folder, std::int64_t address, std::int32_t flags, Ref attributes) {
  const PermittedPath path(thread, folder, address, FileUse::Inspect, lastLinkOf(flags));
  const auto found = systemCall(thread, [&] { return os::attributesWithBirthOf(path.place(), lastLinkOf(flags)); });
  if (!found.succeeded()) return found.result;
  if (attributes != nullptr) fillAttributes(attributes, found.value);
  return found.value.mode;
}

void statusAt(Thread& thread, std::int32_t folder, std::int64_t address, std::int32_t flags, Ref attributes) {
  orUnixException(thread, tryStatus(thread, folder, address, flags, attributes));
}

template <int kFlags>
void status(Thread& thread, std::int64_t address, Ref attributes) {
  statusAt(thread, kAtWorkingFolder, address, kFlags, attributes);
}

std::int32_t statusOrErrno(Thread& thread, std::int64_t address, Ref attributes) {
  return errnoOf(tryStatus(thread, kAtWorkingFolder, address, 0, attributes));
}

std::int32_t modeOrZero(Thread& thread, std::int64_t address) {
  return static_cast<std::int32_t>(std::max<SystemResult>(tryStatus(thread, kAtWorkingFolder, address, 0, nullptr), 0));
}

bool exists(Thread& thread, std::int64_t address) { return modeOrZero(thread, address) != 0; }

void fileStatus(Thread& thread, std::int32_t descriptor, Ref attributes) {
  const InUse<OpenFile> file = unixFile(thread, descriptor);
  fillAttributes(attributes, unixCall(thread, [&] { return os::attributesWithBirthOf(file->descriptor()); }));
}

std::int32_t accessOrErrno(Thread& thread, std::int64_t address, std::int32_t mode) {
  const PermittedPath path(thread, address, FileUse::Inspect, LastLink::Follow);
  return errnoOf(checkPermittedAccess(thread, path.text(), mode));
}

void requireAccess(Thread& thread, std::int64_t address, std::int32_t mode) {
  orUnixException(thread, -accessOrErrno(thread, address, mode));
}

void volumeStatus(Thread& thread, std::int64_t address, Ref attributes) {
  const PermittedPath path(thread, address, FileUse::Inspect, LastLink::Follow);
  const os::VolumeSpace volume = unixCall(thread, os::spaceOfVolume, path.text());
  setField<std::uint64_t>(attributes, "f_frsize", volume.blockBytes);
  setField<std::uint64_t>(attributes, "f_blocks", volume.totalBlocks);
  setField<std::uint64_t>(attributes, "f_bfree", volume.freeBlocks);
  setField<std::uint64_t>(attributes, "f_bavail", volume.usableBlocks);
}

template <int kFlags>
void setOwner(Thread& thread, std::int64_t address, std::int32_t user, std::int32_t group) {
  const PermittedPath path(thread, address, FileUse::Write, lastLinkOf(kFlags));
  unixCall(thread, [&] { return os::setOwner(path.place(), user, group, lastLinkOf(kFlags)); });
}

void setFileOwner(Thread& thread, std::int32_t descriptor, std::int32_t user, std::int32_t group) {
  const InUse<OpenFile> file = changeableFile(thread, descriptor);
  unixCall(thread, [&] { return os::setOwner(file->descriptor(), user, group); });
}

void setModeAt(Thread& thread, std::int32_t folder, std::int64_t address, std::int32_t mode, std::int32_t flags) {
  const PermittedPath path(thread, folder, address, FileUse::Write, lastLinkOf(flags));
  unixCall(thread, [&] { return os::setMode(path.place(), mode, lastLinkOf(flags)); });
}

void setMode(Thread& thread, std::int64_t address, std::int32_t mode) {
  setModeAt(thread, kAtWorkingFolder, address, mode, 0);
}

void setFileMode(Thread& thread, std::int32_t descriptor, std::int32_t mode) {
  const InUse<OpenFile> file = changeableFile(thread, descriptor);
  unixCall(thread, [&] { return os::setMode(file->descriptor(), mode); });
}

constexpr std::int64_t kMicroseconds = 1'000'000;
constexpr std::int64_t kNanoseconds = 1'000'000'000;

template <std::int64_t kPerSecond>
os::FileTime timeOf(std::int64_t units) {
  return {units / kPerSecond, units % kPerSecond * (kNanoseconds / kPerSecond)};
}

template <std::int64_t kPerSecond>
void setTimesAt(Thread& thread, std::int32_t folder, std::int64_t address, std::int64_t accessed, std::int64_t modified,
                std::int32_t flags) {
  const PermittedPath path(thread, folder, address, FileUse::Write, lastLinkOf(flags));
  unixCall(thread, [&] {
    return os::setTimes(path.place(), timeOf<kPerSecond>(accessed), timeOf<kPerSecond>(modified), lastLinkOf(flags));
  });
}

template <int kFlags>
void setTimes(Thread& thread, std::int64_t address, std::int64_t accessed, std::int64_t modified) {
  setTimesAt<kMicroseconds>(thread, kAtWorkingFolder, address, accessed, modified, kFlags);
}

template <std::int64_t kPerSecond>
void setFileTimes(Thread& thread, std::int32_t descriptor, std::int64_t accessed, std::int64_t modified) {
  const InUse<OpenFile> file = changeableFile(thread, descriptor);
  unixCall(thread, [&] {
    return os::setTimes(file->descriptor(), timeOf<kPerSecond>(accessed), timeOf<kPerSecond>(modified));
  });
}

/// Runs a call that fills the `length` bytes at `address`, or only counts if there are none.
std::int32_t fill(Thread& thread, std::int64_t address, std::int32_t length,
                  FunctionRef<SystemResult(std::span<std::byte>)> call) {
  const ByteWindow window(thread, address, length, Use::Write);
  const std::int64_t count = unixCall(thread, call, window.bytes());
  if (length != 0) window.commit(count);
  return static_cast<std::int32_t>(count);
}

std::int32_t getExtended(Thread& thread, std::int32_t descriptor, std::int64_t nameAddress, std::int64_t address,
                         std::int32_t length) {
  const InUse<OpenFile> file = unixFile(thread, descriptor);
  const std::string name = nativeString(thread, nameAddress);
  return fill(thread, address, length,
              [&](std::span<std::byte> into) { return os::readExtendedAttribute(file->descriptor(), name, into); });
}

std::int32_t listExtended(Thread& thread, std::int32_t descriptor, std::int64_t address, std::int32_t length) {
  const InUse<OpenFile> file = unixFile(thread, descriptor);
  return fill(thread, address, length,
              [&](std::span<std::byte> into) { return os::listExtendedAttributes(file->descriptor(), into); });
}

void setExtended(Thread& thread, std::int32_t descriptor, std::int64_t nameAddress, std::int64_t address,
                 std::int32_t length) {
  const InUse<OpenFile> file = changeableFile(thread, descriptor);
  const std::string name = nativeString(thread, nameAddress);
  const ByteWindow value(thread, address, length, Use::Read);
  unixCall(thread, os::writeExtendedAttribute, file->descriptor(), name, value.bytes());
}

void removeExtended(Thread& thread, std::int32_t descriptor, std::int64_t nameAddress) {
  const InUse<OpenFile> file = changeableFile(thread, descriptor);
  const std::string name = nativeString(thread, nameAddress);
  unixCall(thread, os::removeExtendedAttribute, file->descriptor(), name);
}

}  // namespace

void addAttributeNatives(NativeTable& natives) {
  natives.addIfNative(kUnixDispatcher, {
                                           // 17 throws where later JDKs return the errno.
                                           {"stat", native<status<0>>, upTo(17)},
                                           {"stat", native<statusOrErrno>, since(21)},
                                           {"access", native<requireAccess>, upTo(17)},
                                           {"access", native<accessOrErrno>, since(21)},
                                           {"stat1", native<modeOrZero>, upTo(17)},
                                           {"exists", native<exists>, upTo(17)},
                                           {"lstat", native<status<kAtKeepLink>>},
                                           {"fstat", native<fileStatus>},
                                           {"fstatat", native<statusAt>},
                                           {"statvfs", native<volumeStatus>},
                                           {"chown", native<setOwner<0>>},
                                           {"lchown", native<setOwner<kAtKeepLink>>},
                                           {"fchown", native<setFileOwner>},
                                           {"chmod", native<setMode>},
                                           {"fchmod", native<setFileMode>},
                                           {"fchmodat", native<setModeAt>, since(25)},
                                           {"fchmodatNoFollowSupported", native<answerNo>, since(25)},
                                           {"utimes", native<setTimes<0>>, upTo(21)},
                                           {"lutimes", native<setTimes<kAtKeepLink>>, upTo(21)},
                                           {"utimensat", native<setTimesAt<kNanoseconds>>, since(25)},
                                           {"futimes", native<setFileTimes<kMicroseconds>>, upTo(21)},
                                           {"futimens", native<setFileTimes<kNanoseconds>>},
                                           {"fgetxattr", native<getExtended>},
                                           {"flistxattr", native<listExtended>},
                                           {"fsetxattr", native<setExtended>},
                                           {"fremovexattr", native<removeExtended>},
                                       });
}

}  // namespace classload::vm
