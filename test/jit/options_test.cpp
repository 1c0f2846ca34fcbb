// The tests with the tag [anywhere] also run where no machine code can.
#include <sstream>

#include "jit/compiling_host.hpp"

namespace classload::test {
namespace {

bool countsRightly(Runtime& runtime) {
  return runtime.systemLoader()->loadClass("Work").callStatic<std::int64_t>("count", 1000) == countedTo(1000);
}

TEST_CASE("a Runtime without the extension interprets", "[anywhere]") {
  Runtime runtime({.classPath = {pluginClasses()}});
  CHECK(countsRightly(runtime));
  const jit::Status status = jit::status(runtime);
  CHECK_FALSE(status.isCompiling);
  CHECK_FALSE(status.whyNot.empty());
  CHECK(status.methods == 0);
  CHECK(status.codeBytes == 0);
}

TEST_CASE("the status and java.vm.info tell how the code has run", "[anywhere]") {
  Runtime runtime({.classPath = {pluginClasses()}, .extensions = {jit::extension({.compileEverything = true})}});
  CHECK(countsRightly(runtime));
  const jit::Status status = jit::status(runtime);
  CHECK(status.whyNot.empty() == status.isCompiling);
  CHECK((status.methods > 0) == status.isCompiling);
  CHECK((status.codeBytes > 0) == status.isCompiling);
  CHECK(runtime.systemLoader()->loadClass("java.lang.System").callStatic<std::string>("getProperty", "java.vm.info") ==
        (status.isCompiling ? "mixed mode" : "interpreted mode"));
}

TEST_CASE("a Runtime takes one compiler", "[anywhere]") {
  const auto extension = jit::extension();
  CHECK_THROWS_AS(Runtime({.extensions = {extension, extension}}), Error);
  CHECK_THROWS_AS(Runtime({.extensions = {extension, jit::extension()}}), Error);
}

TEST_CASE("Runtimes share an extension, and each has its own code") {
  const Runtime::Options options{.classPath = {pluginClasses()},
                                 .extensions = {jit::extension({.compileEverything = true})}};
  std::optional<Runtime> first(std::in_place, options);
  Runtime second(options);
  CHECK(countsRightly(*first));
  CHECK(jit::status(*first).methods > 0);
  CHECK(jit::status(second).methods == 0);
  CHECK(countsRightly(second));
  first.reset();
  CHECK(countsRightly(second));
  CHECK(jit::status(second).methods > 0);

  Runtime interpreting({.classPath = {pluginClasses()}});
  CHECK(countsRightly(interpreting));
}

TEST_CASE("only what is hot is compiled") {
  const CompilingHost host({});
  const Plugin plugin = host.plugin();
  workOf(plugin).callStatic("descend", 1);
  host.heat("Work.count", [&] { workOf(plugin).callStatic("count", 1000); });
  CHECK_FALSE(host.hasCompiled("Work.descend"));
}

TEST_CASE("compiled code stays within codeBytes, and the rest is interpreted") {
  const auto methodsWithin = [](std::size_t codeBytes) {
    const CompilingHost host({.codeBytes = codeBytes, .compileEverything = true});
    const Plugin plugin = host.plugin();
    const auto operation = workOf(plugin).callStatic<Object>("throughHandle");
    CHECK(host.shared().callStatic<int>("drive", operation, 1000) == 1000);
    CHECK(host.status().codeBytes <= codeBytes + (64 << 10));  // the last method may pass the limit
    return host.status().methods;
  };
  CHECK(methodsWithin(0) == 0);
  const std::size_t few = methodsWithin(128 << 10);
  CHECK(few > 0);
  CHECK(few < methodsWithin(jit::Options().codeBytes));
}

TEST_CASE("the perf map has a line for each compiled method, and only if it is asked for") {
  const PerfMapTail map;
  const bool writePerfMap = GENERATE(false, true);
  Runtime runtime({.classPath = {pluginClasses()},
                   .extensions = {jit::extension({.writePerfMap = writePerfMap, .compileEverything = true})}});
  CHECK(countsRightly(runtime));
  REQUIRE(jit::status(runtime).methods > 0);
  if (!writePerfMap) {
    CHECK(map.text().empty());
    return;
  }
  CHECK_THAT(map.text(), containsText("Work.count"));
  std::istringstream lines(map.text());
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    std::uintptr_t start = 0;
    std::size_t size = 0;
    std::string name;
    std::istringstream(line) >> std::hex >> start >> size >> name;
    CAPTURE(line);
    REQUIRE((start != 0 && size != 0 && !name.empty()));
  }
  CHECK(count >= jit::status(runtime).methods);
}

}  // namespace
}  // namespace classload::test
