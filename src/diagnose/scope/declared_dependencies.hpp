#pragma once

#include <set>

#include "diagnose/scope/path_catalog.hpp"

namespace classload::vm {

/// How much a jar says that it needs something.
enum class Necessity : std::uint8_t {
  Required,
  Provided,  // Maven's scope: whoever runs the jar is to bring it
  Optional,
};

/// What one jar says of its dependencies: in its POMs, in OSGi's headers, and in its module-info. What is malformed
/// declares nothing.
class DeclaredDependencies {
 public:
  struct Answer {
    Necessity necessity = Necessity::Required;
    /// "group:artifact:version" of the absent artifact that seems to have the class; empty if none does.
    std::string artifact{};
  };

  DeclaredDependencies(Mutator& mutator, PathCatalog& catalog, const CatalogEntry& jar);

  /// For the binary name of a missing class, of whose package the path has nothing.
  Answer about(const std::string& className) const;

 private:
  /// An artifact that is not on the path, or a module, which has no group.
  struct Dependency {
    std::string group;
    std::string name;
    std::string version;
    Necessity necessity;
  };

  void addPom(Mutator& mutator, PathCatalog& catalog, const Bytes& pom);
  void addModuleInfo(Mutator& mutator, PathCatalog& catalog, const Bytes& moduleInfo);
  void addImports(const Manifest& manifest);
  static const Dependency* likeliest(const std::vector<Dependency>& dependencies, const std::string& package);
  /// Whether the artifact fits well enough to be recommended.
  bool isSurelyIn(const Dependency& artifact, const std::string& package) const;
  /// Whether the jar has moved the artifact's package below one of its own, so that adding it would mend nothing.
  bool isRelocated(const Dependency& artifact, const std::string& package) const;
  static Necessity byElimination(const std::vector<Dependency>& dependencies);

  std::vector<Dependency> artifacts_;
  std::vector<Dependency> modules_;
  /// The groups of which the jar or one of its dependencies is on the path.
  std::set<std::string> presentGroups_;
  /// The packages of the jar's own classes, with dots.
  std::set<std::string> packages_;
  std::map<std::string, Necessity, std::less<>> imports_;
  /// "a.b", "a.b.*" or "*".
  std::vector<std::string> dynamicImports_;
};

}  // namespace classload::vm
