#pragma once

#include <classload/runtime.hpp>
#include <classload/testing/recorder.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

/// @file
/// Checks that work with any test framework. Any thread may call them.

namespace classload::testing {

/// The answer to a question about a class or a loader.
struct Outcome {
  bool holds = false;   ///< yes or no
  std::string account;  ///< what was found, for the test's report; may span lines

  /// Whether it holds.
  explicit operator bool() const noexcept { return holds; }
};

/// Whether `loader` is the defining loader of `type`. With a `recorder`, the account has the delegation trace.
/// Throws what the class's handle throws.
CLASSLOAD_API Outcome checkDefinedBy(const Class& type, const ClassLoader& loader, const Recorder* recorder = nullptr);

/// Whether `type` is initialized. With a `recorder`, the account says what triggered that. Throws what the class's
/// handle throws.
CLASSLOAD_API Outcome checkInitialized(const Class& type, const Recorder* recorder = nullptr);

/// Whether `action` throws exactly the Java class `javaType`, with `messagePart` in its message. Exceptions that do not
/// derive from `std::exception` pass through.
CLASSLOAD_API Outcome checkThrowsJava(const std::function<void()>& action, std::string_view javaType,
                                      std::string_view messagePart = {});

/// Whether `loader` is gone after a collection. If not, the account has the path that pins it. Throws what
/// Runtime::collect() throws.
CLASSLOAD_API Outcome checkUnloads(Runtime& runtime, const std::weak_ptr<ClassLoader>& loader);

/// A loader to hold to the contract.
struct LoaderUnderTest {
  /// Makes a new loader under `parent`, over `classes` if it can read from a source. It is called several times.
  std::function<std::shared_ptr<ClassLoader>(std::shared_ptr<ClassLoader> parent,
                                             std::shared_ptr<const ByteSource> classes)>
      make;
  /// For a loader that does not read from `classes`: some classes that it can load.
  std::vector<std::string> classNames{};
  /// The Runtime to try it in. On the built-in core, its classes must do without the JDK's.
  Runtime::Options options{.core = Core::BuiltIn};
};

/// Tries a loader in a Runtime of its own, and gives a sentence for each rule that it breaks: it finds its classes,
/// gives the same class when asked twice and from many threads, leaves `java.*` to the JDK, misses cleanly on unknown
/// and odd names, and unloads. Throws only what making the Runtime throws.
CLASSLOAD_API std::vector<std::string> checkLoaderContract(const LoaderUnderTest& subject);

/// Tries a source, and gives a sentence for each rule that it breaks: it says where it is, has the files at `paths`
/// (by default, the first hundred that it lists) and lists them if it lists any, gives the same bytes when asked twice
/// and from many threads, and misses cleanly on unknown and odd paths. Throws nothing of the source's.
CLASSLOAD_API std::vector<std::string> checkSourceContract(const ByteSource& source,
                                                           const std::vector<std::string>& paths = {});

}  // namespace classload::testing
