#include "source/file.hpp"

#include <classload/sources.hpp>

#include <system_error>
#include <utility>

#include "base/input_limits.hpp"
#include "base/memory_pool.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

constexpr int kMebibyteShift = 20;

}  // namespace

std::optional<File> File::open(const std::string& path) {
  std::error_code error;
  if (std::optional<ReadOnlyFile> opened = ReadOnlyFile::open(path, error)) return File(std::move(*opened));
  if (!error) return std::nullopt;
  if (error == std::errc::permission_denied || error == std::errc::operation_not_permitted) {
    throw UnusableLocation(path, error.message());
  }
  throw SourceError(concat("cannot open ", path, ": ", error.message()));
}

Bytes File::readAll(std::string_view location) const {
  Buffer content(size());
  const std::int64_t count = readAt(0, content.span());
  if (count == static_cast<std::int64_t>(size())) return std::move(content).finish();
  const std::string reason =
      count < 0 ? std::generic_category().message(static_cast<int>(-count)) : "it was cut short while being read";
  throw SourceError(concat("cannot read ", location, ": ", reason));
}

Buffer::Buffer(std::size_t size, std::size_t spare)
    : memory_(std::allocate_shared_for_overwrite<std::uint8_t[]>(PoolAllocator<std::uint8_t>(), size + spare)),
      size_(size) {}

Bytes Buffer::finish() && {
  const std::span<const std::uint8_t> content = span();
  return {std::move(memory_), content};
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
