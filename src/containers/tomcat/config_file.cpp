#include "containers/tomcat/config_file.hpp"

#include <classload/sources.hpp>

#include "base/errors.hpp"
#include "os/read_only_file.hpp"

namespace classload::vm {

std::optional<Bytes> readConfigFile(const std::string& path,
                                    FunctionRef<void(const std::string& path, std::uint64_t size)> checkSize) {
  std::error_code error;
  const std::optional<os::ReadOnlyFile> file = os::ReadOnlyFile::open(path, error);
  if (error == std::errc::permission_denied || error == std::errc::operation_not_permitted) {
    throw UnusableLocation(path, error.message());
  }
  if (error) throw SourceError(concat("cannot open ", path, ": ", error.message()));
  if (!file) return std::nullopt;

  checkSize(path, file->size());
  std::vector<std::uint8_t> content(file->size());
  const std::int64_t count = file->readAt(0, content);
  if (count == static_cast<std::int64_t>(content.size())) return Bytes(std::move(content));
  throw SourceError(concat(
      "cannot read ", path, ": ",
      count < 0 ? std::generic_category().message(static_cast<int>(-count)) : "it was cut short while being read"));
}

}  // namespace classload::vm
