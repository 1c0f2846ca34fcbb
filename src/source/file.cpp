#include "source/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <classload/sources.hpp>

#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <system_error>
#include <utility>

#include "base/input_limits.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

constexpr int kMebibyteShift = 20;

FileStamp stampFrom(const struct stat& status) {
  constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
  return {status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size),
          status.st_mtim.tv_sec * kNanosPerSecond + status.st_mtim.tv_nsec};
}

// The system would cut such a path short, and open another file.
bool hasNul(const std::string& path) { return path.find('\0') != std::string::npos; }

}  // namespace

std::optional<FileStamp> stampOf(int descriptor) {
  struct stat status {};
  return fstat(descriptor, &status) == 0 ? std::optional(stampFrom(status)) : std::nullopt;
}

std::optional<File> File::open(const std::string& path) {
  if (hasNul(path)) return std::nullopt;
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  File file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status {};
  if (file.descriptor_ < 0 || fstat(file.descriptor_, &status) != 0) {
    const int error = errno;
    if (error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG || error == ELOOP) return std::nullopt;
    const std::string reason = std::generic_category().message(error);
    if (error == EACCES || error == EPERM) throw UnusableLocation(path, reason);
    throw SourceError(concat("cannot open ", path, ": ", reason));
  }
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  file.stamp_ = stampFrom(status);
  return file;
}

File::File(File&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)), stamp_(other.stamp_) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  stamp_ = other.stamp_;
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

std::int64_t File::readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const noexcept {
  std::size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t count =
        pread(descriptor_, buffer.data() + done, buffer.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) break;
    if (count > 0) {
      done += static_cast<std::size_t>(count);
    } else if (errno != EINTR) {
      return -1;
    }
  }
  return static_cast<std::int64_t>(done);
}

Bytes File::readAll(std::string_view location) const {
  Buffer content(size());
  const std::int64_t count = readAt(0, content.span());
  if (count == static_cast<std::int64_t>(size())) return std::move(content).finish();
  const std::string reason = count < 0 ? std::generic_category().message(errno) : "it was cut short while being read";
  throw SourceError(concat("cannot read ", location, ": ", reason));
}

Bytes Buffer::finish() && {
  const std::span<const std::uint8_t> content = span();
  return {std::move(memory_), content};
}

std::optional<std::string> canonicalPath(const std::string& path) {
  if (hasNul(path)) return std::nullopt;
  boost::system::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  if (error) return std::nullopt;
  return canonical.string();
}

bool pathExists(const std::string& path) {
  boost::system::error_code ignored;
  return !hasNul(path) && fs::exists(path, ignored);
}

bool isFolder(const std::string& path) {
  boost::system::error_code ignored;
  return !hasNul(path) && fs::is_directory(path, ignored);
}

void checkFileSize(std::string_view location, std::string_view path, std::uint64_t size) {
  if (size > kMaxClassFileBytes && path.ends_with(".class")) {
    throw ClassFormatError(concat(path, " in ", location, " has ", size, " bytes, over the limit of ",
                                  kMaxClassFileBytes >> kMebibyteShift, " MiB for a class file"));
  }
  if (size > kMaxEntryBytes) {
    throw SourceError(concat(path, " in ", location, " has ", size, " bytes, over the limit of ",
                             kMaxEntryBytes >> kMebibyteShift, " MiB for a file"));
  }
}

}  // namespace classload::vm
