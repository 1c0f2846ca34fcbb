#pragma once

#include <mutex>

#include "plugins/tenants.hpp"

namespace classload::test {

/// Text that several threads write.
class Transcript {
 public:
  std::function<void(std::string_view)> writer() {
    return [this](std::string_view more) {
      const std::lock_guard guard(mutex_);
      text_ += more;
    };
  }
  /// Writes the message of each error.
  std::function<void(std::exception_ptr)> errorWriter() {
    return [write = writer()](const std::exception_ptr& error) {
      try {
        std::rethrow_exception(error);
      } catch (const std::exception& thrown) {
        write(thrown.what());
      }
    };
  }
  std::string text() const {
    const std::lock_guard guard(mutex_);
    return text_;
  }

 private:
  mutable std::mutex mutex_;
  std::string text_;
};

/// For what ends by itself. A test that has to wait this long runs into its time-out.
inline constexpr std::chrono::hours kEndlessGrace{1};
/// For what never ends by itself.
inline constexpr std::chrono::milliseconds kShortGrace{100};

/// A Runtime whose class path has Amenities.java, for plug-ins made of Lodger.java.
class Lodging {
 public:
  explicit Lodging(Runtime::Options options = {}) {
    options.classPath = {amenitiesClasses()};
    options.out = printed.writer();
    options.onUncaught = uncaught.errorWriter();
    runtime = std::make_unique<Runtime>(std::move(options));
  }

  std::shared_ptr<ClassLoader> loader() const {
    static const auto kClasses = javaClasses("Lodger", {}, {amenitiesClasses()});
    return UrlClassLoader::create("lodger", runtime->systemLoader(), {kClasses});
  }
  Plugin plugin(Plugin::Options options = {}) const { return {loader(), std::move(options)}; }
  Class amenities() const { return runtime->systemLoader()->loadClass("Amenities"); }
  std::string notes() const { return amenities().callStatic<std::string>("notes"); }
  void onCallBack(std::function<void()> action) const { amenities().bindNative("callBack", std::move(action)); }

  Transcript printed;
  Transcript uncaught;
  std::unique_ptr<Runtime> runtime;

 private:
  static std::shared_ptr<const ByteSource> amenitiesClasses() {
    static const auto kClasses = javaClasses("Amenities");
    return kClasses;
  }
};

inline Class lodgerOf(const Plugin& plugin) { return plugin.loader()->loadClass("Lodger"); }

/// The sentences of `report`, one on each line.
inline std::string cleanedUpIn(const StopReport& report) {
  std::string lines;
  for (const std::string& sentence : report.cleanedUp) lines += sentence + '\n';
  return lines;
}

}  // namespace classload::test
