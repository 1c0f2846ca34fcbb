#pragma once

#include <classload/class_path.hpp>
#include <classload/class_view.hpp>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace classload {

/// Finds classes on a class path by their supertypes and annotations, with no Runtime and without loading them.
///
/// It sees the copy of each class that a parent-first loader would load: the first on the path, in the version that a
/// multi-release jar has for the JDK, and none if the JDK has that class itself. It is immutable, copies share it, and
/// any thread may use it. Results are binary names, sorted.
class CLASSLOAD_API ClassScan {
 public:
  /// How a path is scanned.
  struct Options {
    /// The JDK that supplies supertypes and picks the entries of multi-release jars. If empty, it is found as a
    /// Runtime finds it.
    std::string javaHome{};
    /// The number of threads that read; 0 is one for each processor.
    unsigned jobs = 1;
  };
  /// Something that could not be scanned.
  struct Problem {
    std::string location;   ///< the jar, folder or source
    std::string className;  ///< empty if the whole location was skipped, or cannot list its files
    std::string reason;     ///< the text of the error
  };

  /// Reads every class of `path`. What cannot be read goes to problems(). Throws Error if there is no JDK, and
  /// SourceError where a loader's search would end for all classes, as when a server fails.
  ClassScan(const ClassPath& path, const Options& options);
  /// The same with the default options.
  explicit ClassScan(const ClassPath& path);
  /// Shares the results of `other`. A move is a copy.
  ClassScan(const ClassScan& other) = default;
  /// The same, as an assignment.
  ClassScan& operator=(const ClassScan& other) = default;

  /// All classes and interfaces of the path.
  std::vector<std::string> classes() const;
  /// Those that extend or implement `type`, directly or through other types of the path or the JDK.
  std::vector<std::string> subtypesOf(std::string_view type) const;
  /// Those that carry `annotation`, visible or not. If its interface is on the path or in the JDK, `@Inherited` and
  /// `@Repeatable` are honoured.
  std::vector<std::string> annotatedWith(std::string_view annotation) const;
  /// Those that declare a field, method, parameter or record component that carries `annotation`.
  std::vector<std::string> withMemberAnnotatedWith(std::string_view annotation) const;

  /// Reads one of classes() again; nullopt for any other name. Throws SourceError or ClassFormatError if it has
  /// changed.
  std::optional<ClassView> view(std::string_view className) const;
  /// The jar, folder or source of one of classes(); nullopt for any other name.
  std::optional<std::string> locationOf(std::string_view className) const;

  /// The locations and classes that could not be read. A damaged class still hides later copies of itself.
  const std::vector<Problem>& problems() const noexcept;
  /// The supertypes that were found neither on the path nor in the JDK. subtypesOf() cannot see past them.
  std::vector<std::string> missingSupertypes() const;

 private:
  class Index;
  std::shared_ptr<const Index> index_;
};

}  // namespace classload
