#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace classload::test {

/// An entry of a zip file, which can be made to lie.
struct ZipEntry {
  std::string name;
  std::string content{};
  bool deflated = true;
  std::optional<std::uint32_t> statedSize{};
  std::optional<std::uint32_t> statedCrc{};
  /// Stands in the file in place of the deflated content.
  std::optional<std::string> stream{};
};

/// A raw deflate stream, as a zip file holds it.
std::string deflated(const std::string& content);

/// The bytes of a zip file.
std::string zipOf(const std::vector<ZipEntry>& entries, const std::string& comment = "");

}  // namespace classload::test
