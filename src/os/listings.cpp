#include "os/listings.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <mntent.h>

#include <cstdlib>

#include "os/descriptor.hpp"

namespace classload::os {

void FolderReader::Close::operator()(void* entries) const noexcept { ::closedir(static_cast<DIR*>(entries)); }

Answer<FolderReader> FolderReader::open(int folder) {
  const Result opened = retrying([&] { return ::openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC); });
  if (opened < 0) return {opened};
  Descriptor own(static_cast<int>(opened));
  FolderReader reader;
  reader.entries_.reset(::fdopendir(own.get()));
  if (!reader.entries_) return {-errno};
  own.release();
  return {0, std::move(reader)};
}

Answer<std::string> FolderReader::next() const {
  const dirent* entry = nullptr;
  const Result result = retrying([&] {
    errno = 0;
    entry = ::readdir(static_cast<DIR*>(entries_.get()));
    return entry == nullptr && errno != 0 ? -1 : 0;
  });
  return {result, entry == nullptr ? "" : entry->d_name};
}

void MountReader::Close::operator()(std::FILE* lines) const noexcept { ::endmntent(lines); }

Answer<MountReader> MountReader::open(const std::string& path) {
  MountReader reader;
  reader.lines_.reset(::setmntent(path.c_str(), "r"));
  if (!reader.lines_) return {-errno};
  return {0, std::move(reader)};
}

std::optional<Mount> MountReader::next(std::span<char> buffer) const {
  mntent entry{};
  if (::getmntent_r(lines_.get(), &entry, buffer.data(), static_cast<int>(buffer.size())) == nullptr)
    return std::nullopt;
  return Mount{entry.mnt_fsname, entry.mnt_dir, entry.mnt_type, entry.mnt_opts};
}

std::int64_t MountReader::skipLine() const {
  char* line = nullptr;
  std::size_t capacity = 0;
  const std::int64_t length = ::getline(&line, &capacity, lines_.get());
  std::free(line);
  return length;
}

void MountReader::rewind() const { std::rewind(lines_.get()); }

}  // namespace classload::os
