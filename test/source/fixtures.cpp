#include "fixtures.hpp"

#include <zlib.h>

#include <classload/testing/class_builder.hpp>

#include <algorithm>
#include <stdexcept>

#include "source/file.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"

namespace classload::test {
namespace {

std::string u16(std::size_t value) { return {static_cast<char>(value), static_cast<char>(value >> 8U)}; }
std::string u32(std::size_t value) { return u16(value) + u16(value >> 16U); }

const Bytef* bytesOf(const std::string& text) { return reinterpret_cast<const Bytef*>(text.data()); }

std::string deflated(const std::string& content) {
  uLongf size = compressBound(content.size());
  std::string stream(size, '\0');
  compress(reinterpret_cast<Bytef*>(stream.data()), &size, bytesOf(content), content.size());
  return stream.substr(2, size - 6);  // without zlib's header and checksum
}

}  // namespace

std::string zipOf(const std::vector<ZipEntry>& entries, const std::string& comment) {
  std::string body;
  std::string directory;
  for (const ZipEntry& entry : entries) {
    const std::string data = entry.deflated ? deflated(entry.content) : entry.content;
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

ZipEntry manifestOf(const std::string& lines) { return {"META-INF/MANIFEST.MF", lines}; }

std::string classFileOf(const std::string& name) { return std::string(testing::ClassBuilder(name).build().text()); }

std::string textOf(const ByteSource& source, std::string_view path) {
  const std::optional<Bytes> content = source.read(path);
  return std::string(content ? content->text() : kAbsent);
}

std::string textOf(const vm::SearchPath& searched, std::string_view path) {
  const std::optional<vm::FoundFile> found = searched.find(path);
  return std::string(found ? found->bytes.text() : kAbsent);
}

Texts copiesOf(const vm::SearchPath& searched, std::string_view path) {
  Texts copies;
  for (const vm::FoundFile& found : searched.findAll(path)) copies.emplace_back(found.bytes.text());
  return copies;
}

Texts filesOf(const ByteSource& source) {
  Texts files = source.list().value_or(Texts{"(cannot list)"});
  std::sort(files.begin(), files.end());
  return files;
}

std::string runTool(const TempFolder& folder, Texts arguments) {
  const std::string name = arguments.front();
  if (const std::string ofJdk = defaultJdk() + "/bin/" + name; vm::pathExists(ofJdk)) {
    arguments.front() = ofJdk;
    arguments.insert(arguments.begin() + 1, "-J-XX:TieredStopAtLevel=1");
  }
  const CommandResult result = runCommand({.arguments = std::move(arguments), .folder = folder.path()});
  if (result.status != 0) throw std::runtime_error(name + " failed: " + result.out + result.err);
  return result.out;
}

}  // namespace classload::test
