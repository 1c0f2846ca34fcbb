// What java.io.File does through UnixFileSystem.

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

// The constants of java.io.FileSystem. Its access bits are those of a mode.
constexpr std::int32_t kExists = 1;
constexpr std::int32_t kRegular = 2;
constexpr std::int32_t kDirectory = 4;
constexpr std::int32_t kWriteAccess = 2;
constexpr std::int32_t kTotalSpace = 0;
constexpr std::int32_t kFreeSpace = 1;

/// A path that may not be inspected becomes the empty one, which leads to no file.
std::string permittedPath(Thread& thread, Ref file, FileUse use, LastLink last = LastLink::Follow) {
  std::string path = toUtf8(requireNonNull(getField(thread, requireNonNull(file), "path")));
  FileGuard& guard = OpenFiles::of(thread).guard();
  if (use == FileUse::Inspect) return guard.reveals(thread, path, use, last) ? path : std::string();
  guard.require(thread, path, use, last);
  return path;
}

/// All zero if there is no such file.
os::FileAttributes statusOf(Thread& thread, Ref file) {
  const std::string path = permittedPath(thread, file, FileUse::Inspect);
  return systemCall(thread, [&] { return os::attributesOf(path); }).value;
}

std::string appendAsWritten(fs::path folder, const fs::path& rest) {
  for (const fs::path& part : rest) {
    if (part == ".." && folder != "/") folder = folder.parent_path();
    if (part != ".." && part != ".") folder /= part;
  }
  return folder.string();
}

Ref canonicalize(Thread& thread, Ref /*fileSystem*/, Ref name) {
  const std::string path = toUtf8(requireNonNull(name));
  fs::path missing;
  fs::path existing = path;
  os::Answer<std::string> resolved;
  while (!(resolved = systemCall(thread, os::realPath, existing.string())).succeeded()) {
    const std::int32_t error = errnoOf(resolved.result);
    if ((error != ENOENT && error != ENOTDIR && error != EACCES) || !existing.has_parent_path())
      orIoException(resolved.result);
    missing = existing.filename() / missing;
    existing = existing.parent_path();
  }
  const std::string real = appendAsWritten(resolved.value, missing);
  // Where a link leads is told only to code that may look there.
  const std::string written = appendAsWritten("/", fs::path(path).relative_path());
  const bool isTold = real == written || OpenFiles::of(thread).guard().reveals(thread, path, FileUse::Inspect);
  return newString(thread, isTold ? real : written);
}

std::int32_t attributes(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const os::FileAttributes status = statusOf(thread, file);
  if (status.mode == 0) return 0;
  if (status.kind() == os::FileKind::Regular) return kExists | kRegular;
  return status.kind() == os::FileKind::Folder ? kExists | kDirectory : kExists;
}

std::int64_t lastModified(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const os::FileTime time = statusOf(thread, file).modified;
  return time.seconds * 1000 + time.nanoseconds / 1'000'000;
}

std::int64_t length(Thread& thread, Ref /*fileSystem*/, Ref file) { return statusOf(thread, file).size; }

bool checkAccess(Thread& thread, Ref /*fileSystem*/, Ref file, std::int32_t access) {
  const std::string path = permittedPath(thread, file, FileUse::Inspect);
  return checkPermittedAccess(thread, path, access) >= 0;
}

bool setPermission(Thread& thread, Ref /*fileSystem*/, Ref file, std::int32_t access, bool enable, bool ownerOnly) {
  const std::string path = permittedPath(thread, file, FileUse::Write);
  const std::uint32_t bits = static_cast<std::uint32_t>(access) * (ownerOnly ? 0100 : 0111);
  const std::uint32_t mode = statusOf(thread, file).mode;
  return systemCall(thread, [&] { return os::setMode(path, enable ? mode | bits : mode & ~bits); }) >= 0;
}

bool setReadOnly(Thread& thread, Ref fileSystem, Ref file) {
  return setPermission(thread, fileSystem, file, kWriteAccess, false, false);
}

bool setLastModified(Thread& thread, Ref /*fileSystem*/, Ref file, std::int64_t milliseconds) {
  const std::string path = permittedPath(thread, file, FileUse::Write);
  const os::FileTime time{milliseconds / 1000, milliseconds % 1000 * 1'000'000};
  return systemCall(thread, [&] { return os::setTimes(path, std::nullopt, time, LastLink::Follow); }) >= 0;
}

bool createFile(Thread& thread, Ref /*fileSystem*/, Ref name) {
  OpenFiles& files = OpenFiles::of(thread);
  const SystemResult opened =
      files.open(thread, nullptr, toUtf8(requireNonNull(name)),
                 {.access = os::OpenOptions::Access::ReadWrite, .create = true, .exclusive = true});
  if (opened == -EEXIST) return false;
  files.close(thread, static_cast<std::int32_t>(orIoException(opened)));
  return true;
}

bool createFolder(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const std::string path = permittedPath(thread, file, FileUse::Write, LastLink::Keep);
  return systemCall(thread, os::makeFolder, path, 0777) >= 0;
}

bool removeFile(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const std::string path = permittedPath(thread, file, FileUse::Write, LastLink::Keep);
  return systemCall(thread, os::removeFileOrFolder, path) >= 0;
}

bool renameFile(Thread& thread, Ref /*fileSystem*/, Ref from, Ref to) {
  const std::string oldPath = permittedPath(thread, from, FileUse::Write, LastLink::Keep);
  const std::string newPath = permittedPath(thread, to, FileUse::Write, LastLink::Keep);
  return systemCall(thread, os::renameEntry, oldPath, newPath) >= 0;
}

Ref list(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const std::string path = permittedPath(thread, file, FileUse::Read);
  std::vector<std::string> names;
  boost::system::error_code error;
  {
    const SafeRegion safe(thread);
    for (fs::directory_iterator at(path, error), end; !error && at != end; at.increment(error)) {
      names.push_back(at->path().filename().string());
    }
  }
  return error ? nullptr : newStringArray(thread, names);
}

std::int64_t space(Thread& thread, Ref /*fileSystem*/, Ref file, std::int32_t which) {
  const std::string path = permittedPath(thread, file, FileUse::Inspect);
  const os::VolumeSpace volume = systemCall(thread, os::spaceOfVolume, path).value;
  if (which == kTotalSpace) return static_cast<std::int64_t>(volume.blockBytes * volume.totalBlocks);
  return static_cast<std::int64_t>(volume.blockBytes * (which == kFreeSpace ? volume.freeBlocks : volume.usableBlocks));
}

std::int64_t longestName(Thread& thread, Ref /*fileSystem*/, Ref folder) {
  return systemCall(thread, os::longestNameIn, folder == nullptr ? "" : toUtf8(folder));
}

}  // namespace

void addFileNatives(NativeTable& natives) {
  natives.addIfNative("java/io/UnixFileSystem", {
                                                    {"canonicalize", native<canonicalize>},
                                                    {"getBooleanAttributes", native<attributes>},
                                                    {"getLastModifiedTime", native<lastModified>},
                                                    {"getLength", native<length>},
                                                    {"checkAccess", native<checkAccess>},
                                                    {"setPermission", native<setPermission>},
                                                    {"setReadOnly", native<setReadOnly>},
                                                    {"setLastModifiedTime", native<setLastModified>},
                                                    {"createFileExclusively", native<createFile>},
                                                    {"createDirectory", native<createFolder>},
                                                    {"delete", native<removeFile>},
                                                    {"rename", native<renameFile>},
                                                    {"list", native<list>},
                                                    {"getSpace", native<space>},
                                                    {"getNameMax", native<longestName>},
                                                });
}

}  // namespace classload::vm
