#pragma once

#include <classload/explain.hpp>
#include <classload/preload.hpp>

#include <set>

namespace classload {

/// How far check() takes each class.
enum class CheckStage {
  Load,        ///< it is defined
  Link,        ///< and verified and prepared
  Resolve,     ///< and every reference that its code uses is resolved
  Initialize,  ///< and its initializer is run, under the Runtime's own limits and permissions
};

/// What is wrong. Those from InitializerCycle to UnusedPattern are warnings; Finding::isError() tells them apart.
enum class FindingKind {
  MissingClass,         ///< NoClassDefFoundError
  MissingMember,        ///< NoSuchMethodError or NoSuchFieldError
  IllegalAccess,        ///< IllegalAccessError, also for a package or a module that the module system keeps closed
  IncompatibleChange,   ///< any other IncompatibleClassChangeError
  UnimplementedMethod,  ///< AbstractMethodError
  ConstraintViolation,  ///< two loaders disagree on a type that ties them
  UnsupportedVersion,   ///< a class is too new for the JDK
  BrokenClass,          ///< it is malformed, unverifiable, circular, refused or unreadable
  FailedInitializer,    ///< an initializer threw, exited or met a limit
  InitializerCycle,     ///< initializers that need each other, and could deadlock on two threads
  DuplicateClass,       ///< two places have classes of one name with different bytes
  MixedPackage,         ///< a package's classes come from two versions of it
  DeadEntry,            ///< an element of a path is missing or will not open
  UnusedModule,         ///< a module is on a module path, but is not resolved or is hidden by another of its name
  Unsupported,          ///< code uses a part of the JDK that classload cannot run; see CheckOptions::listNeeds
  NeedsComponent,       ///< code needs a component, or native methods
  NeedsPermission,      ///< code uses a part of the JDK that may need a permission
  DuplicateResource,    ///< two places have a resource of one name with different bytes, and only one is read
  SplitPackage,         ///< a package's classes come from several jars
  StaleBaseline,        ///< a line of the baseline cannot be read, or matches nothing any more
  UnusedPattern,        ///< a pattern of CheckOptions::ignore or CheckOptions::ignoreFrom matches nothing
  BrokenService,        ///< ServiceConfigurationError: a provider is missing or unfit
  BrokenAnnotation,     ///< an annotation's value cannot be read
  ClosedMember,         ///< InaccessibleObjectException: `setAccessible` on a member of the JDK that is not open
  RetiredMethod,        ///< a method of the JDK now does nothing but throw
};

/// One step on the way from the judged code to a Use: a method, and the line at which it leads on.
struct Caller {
  std::string className{};   ///< the binary name
  std::string methodName{};  ///< empty if the class as a whole leads on
  std::string fileName{};    ///< its source file; empty if the class does not say
  int line = -1;             ///< -1 if unknown
  Place place{};             ///< where the class is
};

/// A class, or a place in its code, that will fail because of a finding.
struct Use {
  std::string className{};   ///< the binary name
  std::string methodName{};  ///< empty if the class as a whole is affected
  std::string fileName{};    ///< its source file; empty if the class does not say
  int line = -1;             ///< -1 if unknown
  Place place{};             ///< where the class is
  /// Those of the finding's items that fail here, sorted. Empty stands for all of them.
  std::vector<std::string> items{};
  /// A shortest chain of calls that leads here. It starts in the judged code, and ends with the direct caller. It is
  /// empty if this use is in the judged code itself.
  std::vector<Caller> chain{};
};

/// One root cause, with all that follows from it.
struct Finding {
  /// A fact about the cause: "resolved in", "lib-2.jar (#2, loader app), which lacks it".
  struct Note {
    std::string label;  ///< a word or two
    std::string text;   ///< may span lines
  };

  FindingKind kind{};                ///< what is wrong
  std::string title{};               ///< "NoSuchMethodError", or for a warning "DeadEntry" and the like
  std::string javaType{};            ///< the error that a JVM would throw; empty if none
  std::string subject{};             ///< what it is about: "lib.Codec.legacy(String)", or "org.osgi.*" for many
  std::vector<std::string> items{};  ///< each class or member that `subject` stands for, sorted
  std::vector<Use> uses{};           ///< sorted by class; one for each method
  std::vector<Note> notes{};         ///< where things were found, and hints
  bool isHandled = false;            ///< whether each of its uses stands under a handler for the error
  bool isReflective = false;         ///< whether it fails only if some code reflects on the class
  bool isOptional = false;           ///< whether it is an optional dependency that the judged code does not reach
  /// For a warning without uses, the jars that it concerns. For an error about a class that is there, where that is.
  std::vector<Place> places{};

  /// True for an error, which makes a program fail. False for a warning, for an error that the code catches, for one
  /// that only reflection would meet, and for an optional dependency.
  bool isError() const noexcept {
    const bool isWarning = kind >= FindingKind::InitializerCycle && kind <= FindingKind::UnusedPattern;
    return !isWarning && !isHandled && !isReflective && !isOptional;
  }
};

namespace vm {
struct BaselineLines;
}  // namespace vm

/// Findings that are known and accepted, each with the methods that use it. It is a value: any thread may read one.
/// Only parse() throws an Error.
class CLASSLOAD_API Baseline {
 public:
  /// Accepts nothing.
  Baseline() = default;
  /// Accepts the uses of `findings`, and no others.
  explicit Baseline(const std::vector<Finding>& findings);
  /// Parses the format that text() writes, which may have been edited. Throws Error, naming the line, for text that is
  /// no baseline, a later version of the format, or a malformed line of format 1. Of a malformed line of format 2,
  /// check() warns.
  static Baseline parse(std::string_view text);

  /// The baseline as text: a version line, then a sorted line for each use of each item. What was parsed from format 1
  /// stays in that format. docs/check.md describes both.
  std::string text() const;
  /// The text to write over the `earlier` text of a baseline. It keeps that one's comments and order.
  std::string textReplacing(std::string_view earlier) const;
  /// Whether it has this item of a finding with this title, for any use.
  bool accepts(std::string_view title, std::string_view item) const;
  /// Whether it accepts this use of the item.
  bool accepts(std::string_view title, std::string_view item, const Use& use) const;

 private:
  friend struct vm::BaselineLines;

  std::shared_ptr<const vm::BaselineLines> lines_;
};

/// How to check.
struct CheckOptions {
  /// How far to take each class.
  CheckStage stage = CheckStage::Resolve;
  /// The number of threads; 0 is one for each core that the process may use, or just one if a Java loader is not
  /// parallel capable. Initializers run on one.
  unsigned jobs = 0;
  /// If not empty, only the code that these classes can reach is checked. Reflection is followed only on constant
  /// names. With them, a loader need not be able to list its classes.
  std::vector<std::string> entryClasses{};
  /// Whether to also list a broken reference whose error the code catches.
  bool listHandled = false;
  /// Known findings, which are left out of the report.
  Baseline baseline{};
  /// If true, errors appear only in `verdicts`, not in `findings`. That saves the time of searching for their causes.
  bool verdictsOnly = false;
  /// Reports progress. It is called on any of the worker threads, but never on two at once.
  std::function<void(std::size_t done, std::size_t total)> onProgress{};
  /// Whether to also list what the code needs to run on classload, whatever this Runtime grants: permissions,
  /// components, and parts of the JDK that are not supported. It takes the stage Resolve or Initialize.
  bool listNeeds = false;
  /// Those of the loaders' jars and folders that others provide, by file name or as Place::location has them. Their
  /// code is judged only as far as the rest reaches into it.
  std::vector<std::string> provided{};
  /// Jars and folders, named in the same way, all of whose classes are entry classes.
  std::vector<std::string> entryLocations{};
  /// Packages all of whose classes are entry classes, with those of the packages below them.
  std::vector<std::string> entryPackages{};
  /// The class that a launcher is to start. It must be there, and have a `main` method. It is always judged. If
  /// its jar's manifest has a `Start-Class`, as Spring Boot's do, the same holds for that class.
  std::string mainClass{};
  /// Whether to judge the jars that a manifest's `Class-Path` adds, as if they had been given.
  bool judgeManifestJars = false;
  /// Leaves out the findings about these classes, members or files. A `*` stands for any text: "org.osgi.*".
  std::vector<std::string> ignore{};
  /// Leaves out the uses in these classes, methods or jars, in the same notation: "acme.legacy.*", "groovy-*.jar".
  std::vector<std::string> ignoreFrom{};
  /// Whether to also list the optional dependencies that the judged code does not reach.
  bool listOptional = false;
  /// The findings of another class path, which are left out, so that the report has only what is new.
  Baseline against{};
};

/// A jar or a folder whose classes were checked.
struct CheckedLocation {
  Place place{};            ///< where it is
  std::size_t classes = 0;  ///< how many of the verdicts are for its classes
  bool isProvided = false;  ///< whether it is among CheckOptions::provided
};

/// What check() found.
struct CheckReport {
  /// A verdict for each class that was checked, with its first reported error. Sorted by loader, then by class name.
  std::vector<Verdict> verdicts;
  /// Errors first. Below the stage Resolve, the only warnings are DeadEntry and UnusedModule.
  std::vector<Finding> findings;
  /// How many items the baseline accepted.
  std::size_t accepted = 0;
  /// Each jar or folder that has a class in `verdicts`, loader by loader, in the order of search.
  std::vector<CheckedLocation> locations{};
  /// How many items CheckOptions::ignore and CheckOptions::ignoreFrom left out.
  std::size_t ignored = 0;
  /// How many missing classes belong to optional dependencies that the judged code does not reach.
  std::size_t optional = 0;
  /// How many items CheckOptions::against has too.
  std::size_t unchanged = 0;
};

/// Finds what will break in the classes that listClasses() gives for `loaders`. The loaders must share a Runtime. Only
/// the stage Initialize runs initializers. Any thread may call it.
///
/// Of a module path, it checks the modules that the Runtime has resolved. To check them all, as the command does, put
/// "ALL-MODULE-PATH" in `Runtime::Options::addModules`.
///
/// Throws Error if `loaders` is empty, a loader is null, an entry or a provided location is not found, or `listNeeds`
/// has too low a stage. Without entry classes, it also throws Error if a loader cannot say what it has, or if there is
/// nothing to check but what cannot be listed. Throws SourceError if an open source cannot be listed, and
/// RuntimeClosed.
CLASSLOAD_API CheckReport check(const std::vector<std::shared_ptr<ClassLoader>>& loaders,
                                const CheckOptions& options = {});

}  // namespace classload
