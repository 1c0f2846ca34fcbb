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

/// Describes a loader for checkLoaderContract().
struct LoaderUnderTest {
  /// Creates a loader with the given parent. If the loader can read from a source, it should read from `classes`. This
  /// is called several times.
  std::function<std::shared_ptr<ClassLoader>(std::shared_ptr<ClassLoader> parent,
                                             std::shared_ptr<const ByteSource> classes)>
      make;
  /// For a loader that does not read from `classes`: some classes that it can load.
  std::vector<std::string> classNames{};
  /// The options of the Runtime that the test runs in. With the built-in core, the classes cannot use the JDK.
  Runtime::Options options{.core = Core::BuiltIn};
};

/// Tests a loader in a Runtime of its own, and returns a sentence for each rule that it breaks. A loader must:
/// - find its classes;
/// - return the same class when asked twice, and when asked from many threads;
/// - leave `java.*` to the JDK;
/// - report unknown and odd names as not found;
/// - unload.
///
/// A loader written in Java is also asked as Java code would ask it: through `loadClass`, with no lock but its own.
///
/// Throws only what the Runtime's constructor throws.
CLASSLOAD_API std::vector<std::string> checkLoaderContract(const LoaderUnderTest& subject);

/// Tests a source, and returns a sentence for each rule that it breaks. A source must:
/// - say where it is;
/// - have the files at `paths` (by default, the first hundred that it lists), and list them if it lists any;
/// - return the same bytes when asked twice, and when asked from many threads;
/// - report unknown and odd paths as not found.
///
/// Exceptions from the source are reported, not thrown.
CLASSLOAD_API std::vector<std::string> checkSourceContract(const ByteSource& source,
                                                           const std::vector<std::string>& paths = {});

}  // namespace classload::testing
