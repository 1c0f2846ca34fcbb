#include "source/file_writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <charconv>
#include <optional>
#include <utility>

#include "base/scope_exit.hpp"
#include "base/text.hpp"
#include "source/quiet_write.hpp"

namespace classload::vm {
namespace {

using FilePath = boost::filesystem::path;

/// Returns the result of a system call, or throws its errno.
int orSystemError(int result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

void writeWhole(int descriptor, std::string_view content) {
  if (const std::error_code error = writeQuietly(descriptor, content)) throw std::system_error(error);
}

FilePath folderAround(const FilePath& file) { return file.has_parent_path() ? file.parent_path() : "."; }

/// 1 for /proc/self/fd/1 or /dev/fd/1.
std::optional<int> ownDescriptorAt(const FilePath& file) {
  const std::string name = file.filename().string();
  int number = 0;
  if (std::from_chars(name.data(), name.data() + name.size(), number).ptr != name.data() + name.size()) return {};
  boost::system::error_code missing;
  return equivalent(folderAround(file), "/proc/self/fd", missing) ? std::optional(number) : std::nullopt;
}

/// Stops at a descriptor of this process: a file that the shell has opened for us must not be renamed over.
FilePath endOfLinks(FilePath file) {
  constexpr int kMostLinks = 40;
  for (int count = 0; count <= kMostLinks; ++count) {
    boost::system::error_code noLink;
    const FilePath next = read_symlink(file, noLink);
    if (noLink || ownDescriptorAt(file)) return file;
    file = next.is_absolute() ? next : folderAround(file) / next;
  }
  throw std::system_error(ELOOP, std::generic_category());
}

void writeToDevice(const std::string& path, std::string_view content) {
  const int descriptor = orSystemError(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  const ScopeExit closing([&] { ::close(descriptor); });
  writeWhole(descriptor, content);
}

void copyOwnerAndMode(const struct stat& old, int descriptor) {
  // Only root may give a file away, and only a member may choose its group.
  const bool hasGroup = ::fchown(descriptor, old.st_uid, old.st_gid) == 0 ||
                        ::fchown(descriptor, static_cast<uid_t>(-1), old.st_gid) == 0;
  // Another group must get no more than everyone had.
  const mode_t group = old.st_mode & S_IRWXG & (hasGroup ? S_IRWXG : (old.st_mode & S_IRWXO) << 3U);
  // A file system without modes, such as FAT, refuses this.
  if (::fchmod(descriptor, (old.st_mode & (S_IRWXU | S_IRWXO)) | group) != 0 && errno != EPERM && errno != ENOTSUP) {
    throw std::system_error(errno, std::generic_category());
  }
}

/// Makes a rename durable. The file is in place already, so a folder that cannot be synced is no failure.
void syncFolder(const FilePath& folder) {
  const int descriptor = ::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::fsync(descriptor);
  ::close(descriptor);
}

void replaceByRenaming(const FilePath& file, const std::optional<struct stat>& old, std::string_view content) {
  const FilePath draft = folderAround(file) / boost::filesystem::unique_path(".classload-%%%%%%%%%%%%%%%%");
  const mode_t mode = old ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  const int descriptor = orSystemError(::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  bool isInPlace = false;
  const ScopeExit cleaning([&] {
    ::close(descriptor);
    if (!isInPlace) ::unlink(draft.c_str());
  });
  if (old) copyOwnerAndMode(*old, descriptor);
  writeWhole(descriptor, content);
  orSystemError(::fsync(descriptor));
  orSystemError(::rename(draft.c_str(), file.c_str()));
  isInPlace = true;
  syncFolder(folderAround(file));
}

void namingThePath(const std::string& path, FunctionRef<void()> action) {
  try {
    action();
  } catch (const std::system_error& error) {
    throw Error(concat("cannot write ", path, ": ", error.code().message()));
  }
}

}  // namespace

struct FileWriter::Target {
  FilePath file;
  std::optional<int> descriptor;
  /// Of what is there now.
  std::optional<struct stat> status;
};

FileWriter::FileWriter(std::string path, FileKind kind, bool force)
    : path_(std::move(path)), kind_(std::move(kind)), force_(force) {
  namingThePath(path_, [&] { checkedTarget(); });
}

void FileWriter::write(std::string_view content) const {
  namingThePath(path_, [&] {
    const Target target = checkedTarget();
    if (target.descriptor) {
      writeWhole(*target.descriptor, content);
    } else if (target.status && !S_ISREG(target.status->st_mode)) {
      writeToDevice(path_, content);
    } else {
      replaceByRenaming(target.file, target.status, content);
    }
  });
}

FileWriter::Target FileWriter::checkedTarget() const {
  if (path_.empty() || path_.find('\0') != std::string::npos) throw std::system_error(ENOENT, std::generic_category());
  Target target{.file = endOfLinks(path_)};
  target.descriptor = ownDescriptorAt(target.file);
  if (target.descriptor) {
    orSystemError(::fcntl(*target.descriptor, F_GETFD));
    return target;
  }

  if (struct stat status{}; ::stat(path_.c_str(), &status) == 0) {
    target.status = status;
    if (S_ISDIR(status.st_mode)) throw std::system_error(EISDIR, std::generic_category());
    // Renaming would get past a file's being read-only.
    orSystemError(::faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS));
    if (!S_ISREG(status.st_mode)) return target;
    if (!force_ && status.st_size != 0 && !isOfOwnKind()) {
      throw Error(concat("will not replace ", path_, ", which is not ", kind_.name, "; remove it, or use --force"));
    }
  } else if (errno != ENOENT) {
    throw std::system_error(errno, std::generic_category());
  }
  orSystemError(::faccessat(AT_FDCWD, folderAround(target.file).c_str(), W_OK | X_OK, AT_EACCESS));
  return target;
}

bool FileWriter::isOfOwnKind() const {
  try {
    return kind_.matches(path_);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace classload::vm
