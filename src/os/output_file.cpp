#include "os/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <charconv>
#include <utility>

#include "os/descriptor.hpp"
#include "os/write_signals.hpp"

namespace classload::os {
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

/// Makes a rename durable. The file is in place already, so a folder that cannot be synced is no failure.
void syncFolder(const FilePath& folder) {
  if (const Descriptor opened{::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)}) ::fsync(opened.get());
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  if (path_.empty() || path_.find('\0') != std::string::npos) throw std::system_error(ENOENT, std::generic_category());
  target_ = endOfLinks(path_).string();
  ownDescriptor_ = ownDescriptorAt(target_);
  if (ownDescriptor_) {
    orSystemError(::fcntl(*ownDescriptor_, F_GETFD));
    return;
  }

  if (struct stat status{}; ::stat(path_.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode)) throw std::system_error(EISDIR, std::generic_category());
    // Renaming would get past a file's being read-only.
    orSystemError(::faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS));
    isDevice_ = !S_ISREG(status.st_mode);
    if (isDevice_) return;
    holdsData_ = status.st_size != 0;
    access_ = {status.st_uid, status.st_gid, status.st_mode};
  } else if (errno != ENOENT) {
    throw std::system_error(errno, std::generic_category());
  }
  orSystemError(::faccessat(AT_FDCWD, folderAround(target_).c_str(), W_OK | X_OK, AT_EACCESS));
}

void OutputFile::write(std::string_view content) const {
  if (ownDescriptor_) {
    writeWhole(*ownDescriptor_, content);
  } else if (isDevice_) {
    const Descriptor device(orSystemError(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY)));
    writeWhole(device.get(), content);
  } else {
    replaceByRenaming(content);
  }
}

void OutputFile::replaceByRenaming(std::string_view content) const {
  const FilePath folder = folderAround(target_);
  const FilePath draftPath = folder / boost::filesystem::unique_path(".classload-%%%%%%%%%%%%%%%%");
  const mode_t mode = access_ ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  const Descriptor draft(orSystemError(::open(draftPath.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)));
  try {
    if (access_) access_->giveTo(draft.get());
    writeWhole(draft.get(), content);
    orSystemError(::fsync(draft.get()));
    orSystemError(::rename(draftPath.c_str(), target_.c_str()));
  } catch (...) {
    ::unlink(draftPath.c_str());
    throw;
  }
  syncFolder(folder);
}

void OutputFile::Access::giveTo(int descriptor) const {
  // Only root may give a file away, and only a member may choose its group.
  const bool hasGroup =
      ::fchown(descriptor, owner, group) == 0 || ::fchown(descriptor, static_cast<uid_t>(-1), group) == 0;
  // Another group must get no more than everyone had.
  const mode_t groupBits = mode & S_IRWXG & (hasGroup ? S_IRWXG : (mode & S_IRWXO) << 3U);
  // A file system without modes, such as FAT, refuses this.
  if (::fchmod(descriptor, (mode & (S_IRWXU | S_IRWXO)) | groupBits) != 0 && errno != EPERM && errno != ENOTSUP) {
    throw std::system_error(errno, std::generic_category());
  }
}

}  // namespace classload::os
