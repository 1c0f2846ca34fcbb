#pragma once

#include <classload/classload.hpp>
#include <classload/testing/recorder.hpp>
#include <classload/testing/sources.hpp>

#include <boost/filesystem/operations.hpp>
#include <thread>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/runnable_jdks.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {

/// A plug-in made of Foreman.java.
struct Foreman {
  Foreman(Runtime& runtime, Plugin::Options options)
      : plugin(UrlClassLoader::create("foreman", runtime.systemLoader(), {classes()}), std::move(options)) {}

  static std::shared_ptr<const ByteSource> classes() {
    static const auto kClasses =
        testing::compileJava({{"Foreman", readFile(sourcePath("test/processes/Foreman.java"))}});
    return kClasses;
  }

  template <class Result = void, class... Arguments>
  Result call(std::string_view method, const Arguments&... arguments) const {
    return plugin.loader()->loadClass("Foreman").callStatic<Result>(method, arguments...);
  }
  std::string run(const std::vector<std::string>& command) const { return call<std::string>("run", command); }
  std::int64_t start(const std::string& script) const { return call<std::int64_t>("start", script); }

  Plugin plugin;
};

/// Runs a test on each JDK, with a folder of its own.
struct Workshop {
  static Permissions shell() { return {.programs = {"/bin/sh"}}; }

  std::vector<std::string> refusals() const {
    std::vector<std::string> details;
    for (const Event& event : recorder.events()) {
      if (event.kind == EventKind::Refused) details.push_back(event.detail);
    }
    return details;
  }

  std::string jdk = GENERATE(from_range(runnableJdks()));
  TempFolder folder;
  Runtime runtime{{.javaHome = jdk}};
  testing::Recorder recorder{runtime};
};

inline const std::string kSleeper = "echo $$; exec sleep 600";

/// A zombie exists too.
inline bool processExists(std::int64_t id) { return boost::filesystem::exists("/proc/" + std::to_string(id)); }

/// It gives up after a minute.
inline bool comesTrue(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace classload::test
