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

/// What is wrong. Those from InitializerCycle on are warnings.
enum class FindingKind {
  MissingClass,         ///< NoClassDefFoundError
  MissingMember,        ///< NoSuchMethodError or NoSuchFieldError
  IllegalAccess,        ///< IllegalAccessError, for the JDK's internals too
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
};

/// A class, or a place in its code, that a finding will make fail.
struct Use {
  std::string className{};   ///< the binary name
  std::string methodName{};  ///< empty if the class as a whole is affected
  std::string fileName{};    ///< its source file; empty if the class does not say
  int line = -1;             ///< -1 if unknown
  Place place{};             ///< where the class is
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

  /// Whether a program will fail on it, as opposed to being at risk.
  bool isError() const noexcept { return kind < FindingKind::InitializerCycle && !isHandled; }
};

/// Findings that are known and accepted. It is a value: any thread may read one. Only parse() throws an Error.
class CLASSLOAD_API Baseline {
 public:
  /// Accepts nothing.
  Baseline() = default;
  /// Accepts `findings`.
  explicit Baseline(const std::vector<Finding>& findings);
  /// Reads what text() wrote, edited or not. Throws Error, naming the line, for any other text or a later format.
  static Baseline parse(std::string_view text);

  /// One line for each item of each finding, sorted, below a version mark. docs/diagnosing.md has the format.
  std::string text() const;
  /// Whether it has this item of a finding with this title.
  bool accepts(std::string_view title, std::string_view item) const;

 private:
  std::set<std::string> lines_;
};

/// How to check.
struct CheckOptions {
  /// How far to take each class.
  CheckStage stage = CheckStage::Resolve;
  /// The number of threads; 0 is one for each core that the process may use. Initializers run on one.
  unsigned jobs = 0;
  /// If not empty, only what the methods of these classes can reach is judged. Reflection is not followed.
  std::vector<std::string> entryClasses{};
  /// Whether a reference that stands under a handler for its error is listed too.
  bool listHandled = false;
  /// What to leave out.
  Baseline baseline{};
  /// Whether errors show in `verdicts` alone and not in `findings`, which spares the search for their causes.
  bool verdictsOnly = false;
  /// Called as classes are done, on any of the threads but one at a time.
  std::function<void(std::size_t done, std::size_t total)> onProgress{};
};

/// What check() found.
struct CheckReport {
  /// One for each class that was judged, loader by loader and sorted by name, with its first error that counts.
  std::vector<Verdict> verdicts;
  /// Errors first. Below the stage Resolve, the only warning is DeadEntry.
  std::vector<Finding> findings;
  /// How many items the baseline accepted.
  std::size_t accepted = 0;
};

/// Finds what will break in the classes that listClasses() gives for `loaders`, which share a Runtime. It runs no
/// initializer before the stage Initialize. Any thread may call it. Throws Error if there is no loader, for one that is
/// null or has no path, and for an entry class that none of them finds; SourceError if a source that opened cannot be
/// listed; and RuntimeClosed.
CLASSLOAD_API CheckReport check(const std::vector<std::shared_ptr<ClassLoader>>& loaders,
                                const CheckOptions& options = {});

}  // namespace classload
