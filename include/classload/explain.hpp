#pragma once

#include <classload/class_loader.hpp>
#include <classload/event.hpp>

namespace classload {

/// Where a class file or a resource is, in a tree of loaders.
struct Place {
  std::string location{};    ///< the jar, folder or URL; may be empty for a class that a loader made itself
  std::size_t position = 0;  ///< its place on the loader's class path, from 1; 0 if it is on none
  std::string loaderName{};  ///< as ClassLoader::name() gives it
  std::string moduleName{};  ///< empty unless it is in a named module

  /// "lib.jar (#2, loader app)", or "lib.jar (module acme.lib, loader app)".
  CLASSLOAD_API std::string text() const;
};

/// A copy of a class or a resource that is not the one in use.
struct ShadowedCopy {
  Place place;           ///< where it is
  bool differs = false;  ///< whether its bytes are not those of the file that is in use
  /// Whether Tomcat might use this copy instead: both are in jars of one folder, which Tomcat does not sort.
  bool dependsOnOrder = false;
};

/// How a class was found, or why it was not.
struct Explanation {
  /// The requests, delegations, misses and the definition, in order. Empty if the loader knew the class already.
  std::vector<Event> steps;
  /// Where the search found the class; empty if it found none. This copy is the one in use, unless there is an `error`.
  std::optional<Place> winner;
  /// Why loading failed; empty if it did not.
  std::optional<JavaException> error;
  /// The other copies that the loader, its ancestors and the defining loader have.
  std::vector<ShadowedCopy> shadowed;
  /// Hints for a class that was not found: another loader has it, its package or letter case differs, only its
  /// `.java` file exists, or a module hides it or is not resolved. The account of a ClassNotFoundException or a
  /// NoClassDefFoundError ends with the same hints.
  std::vector<std::string> nearMisses;
  /// Whether the loader or a transformer has changed the winner's bytes on their way from the file to the class.
  bool isTransformed = false;
  /// For a class that was loaded into a named module: why that module is resolved, which others may use the class's
  /// package, and the flags that the rest would need.
  std::vector<std::string> visibility{};
};

/// Loads a class through `loader`, without initializing it, and reports each step. Any thread may call it. A
/// JavaException is returned in `error`, not thrown. Throws SourceError if an open source cannot be read, and
/// RuntimeClosed.
CLASSLOAD_API Explanation explain(ClassLoader& loader, std::string_view className);

/// Where a resource comes from, or why it is not found.
struct ResourceExplanation {
  /// The copy that ClassLoader::getResource() gives; empty if it gives none.
  std::optional<Place> winner{};
  /// The other copies on the paths of the loader, its ancestors and its dependencies.
  std::vector<ShadowedCopy> shadowed{};
  /// Hints for a resource that was not found: another loader has it, a module hides it, its folder or letter case
  /// differs, or the path starts with a slash.
  std::vector<std::string> nearMisses{};
};

/// Asks `loader` for the resource at `path` ("a/b/c.txt"), and compares the copy that it gives with the others. Any
/// thread may call it. Throws what ClassLoader::getResource() throws, also if a shadowed copy cannot be read.
CLASSLOAD_API ResourceExplanation explainResource(ClassLoader& loader, std::string_view path);

/// One element of a loader's path.
struct PathEntry {
  Place place;             ///< where it is
  std::string addedBy;     ///< the jar that holds it, or whose manifest names it; empty if it was given
  std::string skipReason;  ///< why it is not searched; empty if it is
};

/// Two places that have classes of the same names with different bytes.
struct Conflict {
  Place winner;                      ///< whose copies are used
  Place shadowed;                    ///< whose copies are not
  std::vector<std::string> classes;  ///< their binary names, sorted
  /// The packages of `classes` in which some other classes still come from `shadowed`, so that two versions are mixed.
  std::vector<std::string> mixedPackages;
  /// Whether Tomcat might use the shadowed copies instead: both jars are in one folder, which Tomcat does not sort.
  bool dependsOnOrder = false;
};

/// A module of the module path or of a host's layer, or a patched module of the JDK.
struct ModuleEntry {
  Place place;                                 ///< its name, its jar or folder, and its loader
  std::string version{};                       ///< may be empty
  bool isAutomatic = false;                    ///< whether it is a plain jar, which reads every other module
  std::vector<std::string> requiredModules{};  ///< the names in its `requires` directives
  std::string unusedReason{};                  ///< why it is not in its layer; empty if it is
};

/// The class paths and modules of some loaders, and the conflicts between their entries.
struct PathSurvey {
  std::vector<PathEntry> entries;      ///< loader by loader, in the order of search
  std::vector<Conflict> conflicts;     ///< within each loader's path, and with those of its ancestors and the JDK
  std::vector<ModuleEntry> modules{};  ///< loader by loader; the jars and patches of those in use are among `entries`
};

/// Opens and lists the paths of `loaders`, which share a Runtime; a loader without a path has no entries. It loads
/// their classes, to see which copy wins. Any thread may call it. Throws as explain() does, and Error if there is
/// no loader or one is null.
CLASSLOAD_API PathSurvey surveyPaths(const std::vector<std::shared_ptr<ClassLoader>>& loaders);

}  // namespace classload
