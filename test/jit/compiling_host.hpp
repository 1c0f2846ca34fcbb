#pragma once

#include <classload/classload.hpp>
#include <classload/jit.hpp>

#include <functional>
#include <optional>
#include <string>

#include "support/catch.hpp"

namespace classload::test {

/// The classes of test/jit/java: Shared, and all the others.
std::shared_ptr<const ByteSource> sharedClasses();
std::shared_ptr<const ByteSource> pluginClasses();

/// Whether `condition` comes to hold. It gives up after a minute, so that a test fails instead of hanging.
bool comesToHold(const std::function<bool()>& condition);

/// The limit that ends `call`; nullopt if it returns.
std::optional<Limit> limitEnding(const std::function<void()>& call);

/// The lines that this process's perf map gains while the object lives. The file goes when the program ends.
class PerfMapTail {
 public:
  PerfMapTail();
  std::string text() const;

 private:
  std::size_t start_;
};

/// A Runtime with a compiler, and with Shared on its class path.
class CompilingHost {
 public:
  explicit CompilingHost(jit::Options options, const std::string& javaHome = {});

  Plugin plugin(Plugin::Options options = {}) const;
  Class shared() const { return runtime.systemLoader()->loadClass("Shared"); }
  jit::Status status() const { return jit::status(runtime); }

  /// Whether the perf map names `method`, as in "Work.count" or, for code that starts at a loop, "Work.count (loop)".
  bool hasCompiled(const std::string& method) const;
  /// Repeats `call` until `method` is compiled, and then until all that it links is. The test fails if it never is.
  void heat(const std::string& method, const std::function<void()>& call) const;

 private:
  PerfMapTail perfMap_;

 public:
  Runtime runtime;
};

/// Has the test run twice: with hot methods compiled, and with all.
inline jit::Options eachMode() {
  const bool compileEverything = GENERATE(false, true);
  UNSCOPED_INFO("compileEverything is " << compileEverything);
  return {.compileEverything = compileEverything};
}

inline Class workOf(const Plugin& plugin) { return plugin.loader()->loadClass("Work"); }

/// What Work.count returns.
constexpr std::int64_t countedTo(int times) {
  std::uint64_t value = 0;
  for (int i = 0; i < times; ++i) value = value * 31 + 7;
  return static_cast<std::int64_t>(value);
}

}  // namespace classload::test
