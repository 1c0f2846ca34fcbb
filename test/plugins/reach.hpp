#pragma once

#include <classload/testing/recorder.hpp>
#include <classload/testing/sources.hpp>

#include "plugins/tenants.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {

/// A plug-in made of one file of test/plugins/java, and the class of that name.
struct Resident {
  Resident(Runtime& runtime, const char* className, Plugin::Options options = {}, std::vector<Location> path = {})
      : plugin(makePlugin(runtime, className, withClasses(className, std::move(path)), std::move(options))),
        type(plugin.loader()->loadClass(className)) {}

  template <class Result = void, class... Arguments>
  Result call(std::string_view method, const Arguments&... arguments) const {
    return type->callStatic<Result>(method, arguments...);
  }

  /// The type of what the call throws; empty if it returns.
  template <class... Arguments>
  std::string failure(std::string_view method, const Arguments&... arguments) const {
    try {
      call(method, arguments...);
      return {};
    } catch (const JavaException& error) {
      return error.javaType();
    }
  }

  StopReport stop() {
    type.reset();
    return plugin.stop();
  }

  static ClassPath withClasses(const char* className, std::vector<Location> path) {
    path.insert(path.begin(), Location(javaClasses(className)));
    return {path};
  }

  Plugin plugin;
  std::optional<Class> type;
};

inline constexpr std::string_view kRefused = "java.lang.SecurityException";

inline std::vector<Event> refusalsIn(const testing::Recorder& recorder) {
  std::vector<Event> events = recorder.events();
  std::erase_if(events, [](const Event& event) { return event.kind != EventKind::Refused; });
  return events;
}

/// Runs a test on each JDK, with a folder of its own.
struct OnEachJdk {
  Runtime::Options with(Runtime::Options options = {}) const {
    options.javaHome = jdk;
    return options;
  }

  std::string jdk = GENERATE(from_range(runnableJdks()));
  TempFolder folder;
};

}  // namespace classload::test
