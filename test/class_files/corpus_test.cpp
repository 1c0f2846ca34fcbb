// Every class of the reference corpus goes through the editor, and HotSpot judges the results.
#include <classload/class_scan.hpp>

#include <set>

#include "class_files/every_use.hpp"
#include "class_files/samples.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// A verdict of HotSpot, "ok" or the class of an error, by the class's name.
using Verdicts = std::map<std::string, std::string>;

const std::string& corpusPath() {
  static const std::string path = [] {
    const CommandResult result = runCommand({{sourcePath("test/tools/corpus")}});
    INFO(result.err);
    REQUIRE(result.status == 0);
    return result.out.substr(0, result.out.find('\n'));
  }();
  return path;
}

/// The class files by path; of two copies, the first.
const MemorySource& corpusClasses() {
  static const MemorySource classes([] {
    MemorySource::Files files;
    const ClassPath jars = ClassPath::parse(corpusPath());
    for (const Location& location : jars.locations()) {
      const JarSource jar(location.text());
      const Names paths = jar.list().value();
      for (const std::string& path : paths) {
        if (path.ends_with(".class")) files.emplace(path, jar.read(path).value());
      }
    }
    REQUIRE(files.size() > 10'000);
    return files;
  }());
  return classes;
}

/// The jars' manifests are left out on both sides, so that neither finds classes through a Class-Path.
Verdicts verdictsOn(const ByteSource& source) {
  const TempFolder folder;
  const Names paths = source.list().value();
  for (const std::string& path : paths) folder.write(path, source.read(path).value().span());
  const CommandResult result = runCommand({.arguments = {sourcePath("test/tools/verdicts"), "link", folder.path()},
                                           .environment = {"JAVA_FLAGS=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}});
  Verdicts verdicts;
  for (std::string_view rest = result.out; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1)) {
    const std::size_t tab = rest.find('\t');
    verdicts.emplace(rest.substr(0, tab), rest.substr(tab + 1, rest.find_first_of("\t\n", tab + 1) - tab - 1));
  }
  return verdicts;
}

std::shared_ptr<const ByteSource> sharedCorpus() { return {std::shared_ptr<void>(), &corpusClasses()}; }

/// The classes whose verdict in `source`, where their names start with `prefix`, is not the original's.
Names changedVerdicts(const ByteSource& source, const std::string& prefix = "") {
  static const Verdicts original = verdictsOn(corpusClasses());
  REQUIRE(std::ranges::count_if(original, [](const auto& entry) { return entry.second == "ok"; }) > 10'000);
  Verdicts now = verdictsOn(source);
  Names changed;
  for (const auto& [name, verdict] : original) {
    if (now[prefix + name] != verdict) changed.push_back(name + ": " + verdict + " became " + now[prefix + name]);
  }
  return changed;
}

TEST_CASE("every class of the corpus can be viewed, and survives the editor unchanged", "[.corpus]") {
  const Names paths = corpusClasses().list().value();
  Names changed;
  for (const std::string& path : paths) {
    const Bytes file = corpusClasses().read(path).value();
    const ClassView view(file);
    view.annotations(), view.fields(), view.methods(), view.module(), view.referencedClasses(),
        view.referencedMembers();
    if (ClassEditor(file).bytes() != file || ClassEditor(file).relocate({{{"absent", "x"}}}).bytes() != file) {
      changed.push_back(path);
    }
  }
  CHECK(changed == Names{});
}

TEST_CASE("every class of the corpus keeps its verdict when it is relocated", "[.corpus]") {
  std::set<std::string> packages;
  for (const std::string& name : ClassScan({sharedCorpus()}).classes())
    packages.insert(name.substr(0, name.rfind('.')));
  Relocation relocation;
  for (const std::string& package : packages) relocation.moves.push_back({package, "shaded." + package});
  CHECK(changedVerdicts(*relocate(sharedCorpus(), relocation), "shaded.") == Names{});
}

TEST_CASE("every class of the corpus keeps its verdict with code at every entry and exit", "[.corpus]") {
  const TransformingSource instrumented(sharedCorpus(), [](std::string_view /*path*/, const Bytes& file) {
    ClassEditor editor(file);
    for (const ClassView::Method& method : ClassView(file).methods()) {
      if (method.hasCode) editor.insert(method.name, method.descriptor, demandingInsertion(method));
    }
    return editor.bytes();
  });
  CHECK(changedVerdicts(instrumented) == Names{});
}

}  // namespace
}  // namespace classload::test
