#include "os/attributes.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <climits>

namespace classload::os {
namespace {

int linkFlagOf(LastLink last) { return last == LastLink::Keep ? AT_SYMLINK_NOFOLLOW : 0; }

template <class Time>
FileTime fileTimeOf(const Time& time) {
  return {time.tv_sec, time.tv_nsec};
}

timespec timespecOf(std::optional<FileTime> time) {
  return time ? timespec{time->seconds, time->nanoseconds} : timespec{0, UTIME_OMIT};
}

template <class Call>
Answer<FileAttributes> attributesByStat(const Call& call) {
  struct stat status {};
  const Result result = retrying([&] { return call(&status); });
  if (result < 0) return {result};
  return {0,
          {.mode = status.st_mode,
           .links = static_cast<std::uint32_t>(status.st_nlink),
           .user = status.st_uid,
           .group = status.st_gid,
           .device = status.st_dev,
           .inode = status.st_ino,
           .specialDevice = status.st_rdev,
           .size = status.st_size,
           .accessed = fileTimeOf(status.st_atim),
           .modified = fileTimeOf(status.st_mtim),
           .changed = fileTimeOf(status.st_ctim)}};
}

Answer<FileAttributes> attributesByStatx(int folder, const char* path, int flags) {
  struct statx status {};
  const Result result =
      retrying([&] { return ::statx(folder, path, flags, STATX_BASIC_STATS | STATX_BTIME, &status); });
  if (result < 0) return {result};
  const bool hasBirth = (status.stx_mask & STATX_BTIME) != 0;
  return {0,
          {.mode = status.stx_mode,
           .links = status.stx_nlink,
           .user = status.stx_uid,
           .group = status.stx_gid,
           .device = makedev(status.stx_dev_major, status.stx_dev_minor),
           .inode = status.stx_ino,
           .specialDevice = makedev(status.stx_rdev_major, status.stx_rdev_minor),
           .size = static_cast<std::int64_t>(status.stx_size),
           .accessed = fileTimeOf(status.stx_atime),
           .modified = fileTimeOf(status.stx_mtime),
           .changed = fileTimeOf(status.stx_ctime),
           .born = hasBirth ? std::optional(fileTimeOf(status.stx_btime)) : std::nullopt}};
}

}  // namespace

FileKind kindOfMode(std::uint32_t mode) {
  if (S_ISREG(mode)) return FileKind::Regular;
  if (S_ISDIR(mode)) return FileKind::Folder;
  return S_ISFIFO(mode) ? FileKind::Pipe : FileKind::Other;
}

Answer<FileAttributes> attributesOf(PathAt path) {
  return attributesByStat([&](struct stat* status) { return ::fstatat(path.folder, path.text, status, 0); });
}

Answer<FileAttributes> attributesOf(int descriptor) {
  return attributesByStat([&](struct stat* status) { return ::fstat(descriptor, status); });
}

Answer<FileAttributes> attributesWithBirthOf(PathAt path, LastLink last) {
  return attributesByStatx(path.folder, path.text, linkFlagOf(last));
}

Answer<FileAttributes> attributesWithBirthOf(int descriptor) {
  return attributesByStatx(descriptor, "", AT_EMPTY_PATH);
}

Result checkAccess(const std::string& path, int permissions) {
  static_assert(R_OK == 4 && W_OK == 2 && X_OK == 1);
  return retrying([&] { return ::access(path.c_str(), permissions); });
}

Result setMode(PathAt path, std::uint32_t mode, LastLink last) {
  return retrying([&] { return ::fchmodat(path.folder, path.text, mode, linkFlagOf(last)); });
}

Result setMode(int descriptor, std::uint32_t mode) {
  return retrying([&] { return ::fchmod(descriptor, mode); });
}

Result setOwner(PathAt path, std::int32_t user, std::int32_t group, LastLink last) {
  return retrying([&] { return ::fchownat(path.folder, path.text, user, group, linkFlagOf(last)); });
}

Result setOwner(int descriptor, std::int32_t user, std::int32_t group) {
  return retrying([&] { return ::fchown(descriptor, user, group); });
}

Result setTimes(PathAt path, std::optional<FileTime> accessed, FileTime modified, LastLink last) {
  const std::array times{timespecOf(accessed), timespecOf(modified)};
  return retrying([&] { return ::utimensat(path.folder, path.text, times.data(), linkFlagOf(last)); });
}

Result setTimes(int descriptor, FileTime accessed, FileTime modified) {
  const std::array times{timespecOf(accessed), timespecOf(modified)};
  return retrying([&] { return ::futimens(descriptor, times.data()); });
}

Result readExtendedAttribute(int descriptor, const std::string& name, std::span<std::byte> into) {
  return retrying([&] { return ::fgetxattr(descriptor, name.c_str(), into.data(), into.size()); });
}

Result listExtendedAttributes(int descriptor, std::span<std::byte> into) {
  return retrying([&] { return ::flistxattr(descriptor, reinterpret_cast<char*>(into.data()), into.size()); });
}

Result writeExtendedAttribute(int descriptor, const std::string& name, std::span<const std::byte> value) {
  return retrying([&] { return ::fsetxattr(descriptor, name.c_str(), value.data(), value.size(), 0); });
}

Result removeExtendedAttribute(int descriptor, const std::string& name) {
  return retrying([&] { return ::fremovexattr(descriptor, name.c_str()); });
}

Answer<VolumeSpace> spaceOfVolume(const std::string& path) {
  struct statvfs volume {};
  const Result result = retrying([&] { return ::statvfs(path.c_str(), &volume); });
  if (result < 0) return {result};
  return {0, {volume.f_frsize, volume.f_blocks, volume.f_bfree, volume.f_bavail}};
}

std::int64_t longestNameIn(const std::string& folder) {
  const std::int64_t longest = ::pathconf(folder.c_str(), _PC_NAME_MAX);
  return longest < 0 ? NAME_MAX : longest;
}

}  // namespace classload::os
