// What java.io.File does through UnixFileSystem.

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <climits>
#include <cstdio>

#include "jdk/io/io_natives.hpp"
#include "jdk/io/open_files.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

// The constants of java.io.FileSystem. Its access bits are those of access().
constexpr std::int32_t kExists = 1;
constexpr std::int32_t kRegular = 2;
constexpr std::int32_t kDirectory = 4;
constexpr std::int32_t kTotalSpace = 0;
constexpr std::int32_t kFreeSpace = 1;

std::string permittedPath(Thread& thread, Ref file, FileUse use, LastLink last = LastLink::Follow) {
  std::string path = toUtf8(requireNonNull(getField(thread, requireNonNull(file), "path")));
  OpenFiles::of(thread).guard().require(thread, path, use, last);
  return path;
}

bool succeeds(Thread& thread, FunctionRef<std::int64_t()> call) { return systemCall(thread, call) >= 0; }

/// All zero if there is no such file.
struct stat statusOf(Thread& thread, Ref file) {
  const std::string path = permittedPath(thread, file, FileUse::Inspect);
  struct stat status {};
  systemCall(thread, [&] { return ::stat(path.c_str(), &status); });
  return status;
}

Ref canonicalize(Thread& thread, Ref /*fileSystem*/, Ref name) {
  fs::path missing;
  fs::path existing = toUtf8(requireNonNull(name));
  std::array<char, PATH_MAX> resolved{};
  while (::realpath(existing.c_str(), resolved.data()) == nullptr) {
    if ((errno != ENOENT && errno != ENOTDIR && errno != EACCES) || !existing.has_parent_path()) orIoException(-errno);
    missing = existing.filename() / missing;
    existing = existing.parent_path();
  }
  fs::path result = resolved.data();
  for (const fs::path& part : missing) {
    if (part == ".." && result != "/") result = result.parent_path();
    if (part != ".." && part != ".") result /= part;
  }
  return newString(thread, result.string());
}

std::int32_t attributes(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const mode_t mode = statusOf(thread, file).st_mode;
  return mode == 0 ? 0 : kExists | (S_ISREG(mode) ? kRegular : 0) | (S_ISDIR(mode) ? kDirectory : 0);
}

std::int64_t lastModified(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const timespec time = statusOf(thread, file).st_mtim;
  return time.tv_sec * 1000 + time.tv_nsec / 1'000'000;
}

std::int64_t length(Thread& thread, Ref /*fileSystem*/, Ref file) { return statusOf(thread, file).st_size; }

bool checkAccess(Thread& thread, Ref /*fileSystem*/, Ref file, std::int32_t access) {
  const std::string path = permittedPath(thread, file, FileUse::Inspect);
  return succeeds(thread, [&] { return ::access(path.c_str(), access); });
}

bool setPermission(Thread& thread, Ref /*fileSystem*/, Ref file, std::int32_t access, bool enable, bool ownerOnly) {
  const std::string path = permittedPath(thread, file, FileUse::Write);
  const mode_t bits = static_cast<mode_t>(access) * (ownerOnly ? 0100 : 0111);
  const mode_t mode = statusOf(thread, file).st_mode;
  return succeeds(thread, [&] { return ::chmod(path.c_str(), enable ? mode | bits : mode & ~bits); });
}

bool setReadOnly(Thread& thread, Ref fileSystem, Ref file) {
  return setPermission(thread, fileSystem, file, W_OK, false, false);
}

bool setLastModified(Thread& thread, Ref /*fileSystem*/, Ref file, std::int64_t milliseconds) {
  const std::string path = permittedPath(thread, file, FileUse::Write);
  const std::array<timespec, 2> times{{{0, UTIME_OMIT}, {milliseconds / 1000, milliseconds % 1000 * 1'000'000}}};
  return succeeds(thread, [&] { return ::utimensat(AT_FDCWD, path.c_str(), times.data(), 0); });
}

bool createFile(Thread& thread, Ref /*fileSystem*/, Ref name) {
  OpenFiles& files = OpenFiles::of(thread);
  const SystemResult opened = files.open(thread, nullptr, toUtf8(requireNonNull(name)), O_RDWR | O_CREAT | O_EXCL);
  if (opened == -EEXIST) return false;
  files.close(static_cast<std::int32_t>(orIoException(opened)));
  return true;
}

bool createFolder(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const std::string path = permittedPath(thread, file, FileUse::Write, LastLink::Keep);
  return succeeds(thread, [&] { return ::mkdir(path.c_str(), 0777); });
}

bool removeFile(Thread& thread, Ref /*fileSystem*/, Ref file) {
  const std::string path = permittedPath(thread, file, FileUse::Write, LastLink::Keep);
  return succeeds(thread, [&] { return std::remove(path.c_str()); });
}

bool renameFile(Thread& thread, Ref /*fileSystem*/, Ref from, Ref to) {
  const std::string oldPath = permittedPath(thread, from, FileUse::Write, LastLink::Keep);
  const std::string newPath = permittedPath(thread, to, FileUse::Write, LastLink::Keep);
  return succeeds(thread, [&] { return std::rename(oldPath.c_str(), newPath.c_str()); });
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
  struct statvfs volume {};
  systemCall(thread, [&] { return ::statvfs(path.c_str(), &volume); });
  if (which == kTotalSpace) return static_cast<std::int64_t>(volume.f_frsize * volume.f_blocks);
  return static_cast<std::int64_t>(volume.f_frsize * (which == kFreeSpace ? volume.f_bfree : volume.f_bavail));
}

std::int64_t longestName(Thread& /*thread*/, Ref /*fileSystem*/, Ref folder) {
  const std::int64_t longest = folder == nullptr ? -1 : ::pathconf(toUtf8(folder).c_str(), _PC_NAME_MAX);
  return longest < 0 ? NAME_MAX : longest;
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
