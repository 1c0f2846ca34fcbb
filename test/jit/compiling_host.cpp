#include "jit/compiling_host.hpp"

#include <unistd.h>

#include <classload/testing/sources.hpp>

#include <fstream>
#include <sstream>
#include <thread>

#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

testing::JavaFile javaFile(const std::string& name) {
  return {name, readFile(sourcePath("test/jit/java/" + name + ".java"))};
}

std::string perfMapPath() { return "/tmp/perf-" + std::to_string(getpid()) + ".map"; }

std::string perfMapFrom(std::size_t start) {
  std::ifstream file(perfMapPath());
  std::ostringstream text;
  text << file.seekg(static_cast<std::streamoff>(start)).rdbuf();
  return text.str();
}

jit::Options withPerfMap(jit::Options options) {
  options.writePerfMap = true;
  return options;
}

}  // namespace

std::shared_ptr<const ByteSource> sharedClasses() {
  static const auto kClasses = testing::compileJava({javaFile("Shared")});
  return kClasses;
}

std::shared_ptr<const ByteSource> pluginClasses() {
  static const auto kClasses = testing::compileJava({javaFile("Work"), javaFile("Faults"), javaFile("Corners")});
  return kClasses;
}

bool comesToHold(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

std::optional<Limit> limitEnding(const std::function<void()>& call) {
  try {
    call();
    return std::nullopt;
  } catch (const LimitExceeded& error) {
    return error.limit();
  }
}

PerfMapTail::PerfMapTail() : start_(perfMapFrom(0).size()) {
  [[maybe_unused]] static const int kRegistered = std::atexit([] { std::remove(perfMapPath().c_str()); });
}

std::string PerfMapTail::text() const { return perfMapFrom(start_); }

CompilingHost::CompilingHost(jit::Options options, const std::string& javaHome)
    : runtime({.javaHome = javaHome,
               .classPath = {sharedClasses()},
               .extensions = {jit::extension(withPerfMap(options))}}) {}

Plugin CompilingHost::plugin(Plugin::Options options) const {
  return {UrlClassLoader::create("work", runtime.systemLoader(), {pluginClasses()}), std::move(options)};
}

bool CompilingHost::hasCompiled(const std::string& method) const {
  return perfMap_.text().find(' ' + method + '\n') != std::string::npos;
}

void CompilingHost::heat(const std::string& method, const std::function<void()>& call) const {
  CAPTURE(method);
  REQUIRE(comesToHold([&] {
    for (int i = 0; i < 10; ++i) call();
    return hasCompiled(method);
  }));
  for (int i = 0; i < 50; ++i) call();
  REQUIRE(status().methods > 0);
}

}  // namespace classload::test
