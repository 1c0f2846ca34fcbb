#pragma once

#include <mutex>

#include "plugins/tenants.hpp"

namespace classload::test {

/// A Runtime whose class path has Library.java, for plug-ins made of Unruly.java.
class UnrulyHost {
 public:
  /// The time is only there to turn a hang into a failure.
  static constexpr Limits kFewInstructions{.instructions = 2'000'000, .callTime = std::chrono::minutes(1)};

  explicit UnrulyHost(const std::string& javaHome = {}, Limits limits = {})
      : runtime({.javaHome = javaHome,
                 .classPath = {libraryClasses()},
                 .limits = limits,
                 .onUncaught = [this](const std::exception_ptr& error) { record(error); }}) {}

  /// Unruly in a new loader that is no Plugin.
  Class load() {
    return UrlClassLoader::create("unruly", runtime.systemLoader(), {unrulyClasses()})->loadClass("Unruly");
  }
  Plugin plugin(Plugin::Options options = {}) {
    return makePlugin(runtime, "unruly", {unrulyClasses()}, std::move(options));
  }
  Class library() const { return runtime.systemLoader()->loadClass("Library"); }
  std::string notes() const { return library().callStatic<std::string>("notes"); }
  /// The messages of what has reached onUncaught.
  std::vector<std::string> uncaught() const {
    const std::lock_guard guard(mutex_);
    return uncaught_;
  }

 private:
  static std::shared_ptr<const ByteSource> libraryClasses() {
    static const auto kClasses = javaClasses("Library");
    return kClasses;
  }
  static std::shared_ptr<const ByteSource> unrulyClasses() {
    static const auto kClasses = javaClasses("Unruly", {}, {libraryClasses()});
    return kClasses;
  }
  void record(const std::exception_ptr& error) {
    try {
      std::rethrow_exception(error);
    } catch (const std::exception& thrown) {
      const std::lock_guard guard(mutex_);
      uncaught_.emplace_back(thrown.what());
    }
  }

  mutable std::mutex mutex_;
  std::vector<std::string> uncaught_;

 public:
  /// Last, so that its threads end before what they report to.
  Runtime runtime;
};

inline Class unrulyOf(const Plugin& plugin) { return plugin.loader()->loadClass("Unruly"); }

/// The limit that ends `call`; nullopt if it returns.
inline std::optional<Limit> limitThatEnds(const std::function<void()>& call) {
  try {
    call();
    return std::nullopt;
  } catch (const LimitExceeded& error) {
    return error.limit();
  }
}

}  // namespace classload::test
