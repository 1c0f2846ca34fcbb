#include "fixtures.hpp"

#include <classload/testing/class_builder.hpp>

#include <algorithm>
#include <stdexcept>

#include "source/file.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"

namespace classload::test {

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
