#include "support/zip_writer.hpp"

#include <zlib.h>

namespace classload::test {
namespace {

std::string u16(std::size_t value) { return {static_cast<char>(value), static_cast<char>(value >> 8U)}; }
std::string u32(std::size_t value) { return u16(value) + u16(value >> 16U); }

const Bytef* bytesOf(const std::string& text) { return reinterpret_cast<const Bytef*>(text.data()); }

}  // namespace

std::string deflated(const std::string& content) {
  uLongf size = compressBound(content.size());
  std::string stream(size, '\0');
  compress(reinterpret_cast<Bytef*>(stream.data()), &size, bytesOf(content), content.size());
  return stream.substr(2, size - 6);  // without zlib's header and checksum
}

std::string zipOf(const std::vector<ZipEntry>& entries, const std::string& comment) {
  std::string body;
  std::string directory;
  for (const ZipEntry& entry : entries) {
    const std::string data = entry.stream.value_or(entry.deflated ? deflated(entry.content) : entry.content);
    const auto crc = static_cast<std::uint32_t>(crc32_z(0, bytesOf(entry.content), entry.content.size()));
    const std::string fields = u16(20) + u16(0) + u16(entry.deflated ? 8 : 0) + u16(0) + u16(33) +
                               u32(entry.statedCrc.value_or(crc)) + u32(data.size()) +
                               u32(entry.statedSize.value_or(entry.content.size())) + u16(entry.name.size()) + u16(0);
    directory.append("PK\1\2").append(u16(20)).append(fields).append(10, '\0').append(u32(body.size()) + entry.name);
    body.append("PK\3\4").append(fields).append(entry.name).append(data);
  }
  return body + directory + "PK\5\6" + u32(0) + u16(entries.size()) + u16(entries.size()) + u32(directory.size()) +
         u32(body.size()) + u16(comment.size()) + comment;
}

}  // namespace classload::test
