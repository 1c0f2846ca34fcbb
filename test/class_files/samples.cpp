#include "class_files/samples.hpp"

#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {

const std::shared_ptr<MemorySource>& samples() {
  static const std::shared_ptr<MemorySource> compiled = [] {
    const DirectorySource folder(sourcePath("test/class_files/java"));
    const Names paths = folder.list().value();
    std::vector<testing::JavaFile> files;
    for (const std::string& path : paths) {
      std::string name = path.substr(0, path.rfind('.'));
      std::ranges::replace(name, '/', '.');
      files.push_back({name, std::string(folder.read(path).value().text())});
    }
    return testing::compileJava(files, {.flags = {"-g", "-parameters", "--release", "17"}});
  }();
  return compiled;
}

Bytes sample(std::string_view className) { return samples()->read(classFilePath(className)).value(); }

Bytes sampleModule() {
  static const std::shared_ptr<MemorySource> compiled =
      testing::compileJava({{"module-info", R"(@Deprecated(since = "2") module lib {
          requires transitive java.logging; requires static java.sql;
          exports lib; opens lib.impl to java.sql, java.logging;
          uses lib.Api; provides lib.Api with lib.impl.Impl; })"},
                            {"lib.Api", "package lib; public interface Api {}"},
                            {"lib.impl.Impl", "package lib.impl; public class Impl implements lib.Api {}"}},
                           {.flags = {"--module-version", "1.2"}});
  return compiled->read("module-info.class").value();
}

std::shared_ptr<MemorySource> edited(const ByteSource& source, std::string_view className,
                                     const std::function<void(ClassEditor&)>& edit) {
  auto copy = std::make_shared<MemorySource>();
  const Names paths = source.list().value();
  for (const std::string& path : paths) copy->put(path, source.read(path).value());
  ClassEditor editor(source.read(classFilePath(className)).value());
  edit(editor);
  copy->put(classFilePath(className), editor.bytes());
  return copy;
}

std::string runOnHotSpot(const ByteSource& source, const std::string& mainClass) {
  const TempFolder folder;
  const Names paths = source.list().value();
  for (const std::string& path : paths) folder.write(path, source.read(path).value().span());
  const CommandResult result = runCommand({{defaultJdk() + "/bin/java", "-Xint", "-cp", folder.path(), mainClass}});
  return result.out + result.err;
}

std::string javap(const Bytes& classFile) {
  const TempFolder folder;
  return runCommand({{defaultJdk() + "/bin/javap", "-J-XX:TieredStopAtLevel=1", "-v", "-p",
                      folder.write("A.class", classFile.span())}})
      .out;
}

}  // namespace classload::test
