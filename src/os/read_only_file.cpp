#include "os/read_only_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace classload::os {
namespace {

FileStamp stampFrom(const struct stat& status) {
  constexpr std::int64_t kNanosPerSecond = 1'000'000'000;
  return {status.st_dev, status.st_ino, static_cast<std::uint64_t>(status.st_size),
          status.st_mtim.tv_sec * kNanosPerSecond + status.st_mtim.tv_nsec};
}

/// Calls `readMore` with the rest of `buffer` until that is full or the input ends. Returns as readAt does.
template <class ReadMore>
std::int64_t fillBuffer(std::span<std::uint8_t> buffer, const ReadMore& readMore) {
  std::size_t done = 0;
  while (done < buffer.size()) {
    const ssize_t count = readMore(buffer.subspan(done));
    if (count == 0) break;
    if (count > 0) {
      done += static_cast<std::size_t>(count);
    } else if (errno != EINTR) {
      return -errno;
    }
  }
  return static_cast<std::int64_t>(done);
}

}  // namespace

std::optional<ReadOnlyFile> ReadOnlyFile::open(const std::string& path, std::error_code& error) {
  error.clear();
  // The system would cut such a path short, and open another file.
  if (path.find('\0') != std::string::npos) return std::nullopt;
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  struct stat status {};
  if (!descriptor || ::fstat(descriptor.get(), &status) != 0) {
    const bool isAbsent = errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG || errno == ELOOP;
    if (!isAbsent) error.assign(errno, std::generic_category());
    return std::nullopt;
  }
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return ReadOnlyFile(std::move(descriptor), stampFrom(status));
}

bool ReadOnlyFile::stillHas(const FileStamp& stamp) const {
  struct stat status {};
  return ::fstat(descriptor(), &status) == 0 && stampFrom(status) == stamp;
}

std::int64_t ReadOnlyFile::readAt(std::uint64_t offset, std::span<std::uint8_t> buffer) const noexcept {
  return fillBuffer(buffer, [&](std::span<std::uint8_t> rest) {
    return ::pread(descriptor(), rest.data(), rest.size(), static_cast<off_t>(offset + buffer.size() - rest.size()));
  });
}

std::size_t readStartOf(const std::string& path, std::span<std::uint8_t> buffer) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  if (!file) throw std::system_error(errno, std::generic_category());
  const std::int64_t count =
      fillBuffer(buffer, [&](std::span<std::uint8_t> rest) { return ::read(file.get(), rest.data(), rest.size()); });
  if (count < 0) throw std::system_error(static_cast<int>(-count), std::generic_category());
  return static_cast<std::size_t>(count);
}

bool mayExecute(const std::string& path) { return ::access(path.c_str(), X_OK) == 0; }

}  // namespace classload::os
