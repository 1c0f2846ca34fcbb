#pragma once

#include "loader/delegation.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

class Loaders;
class Module;

/// How the bootstrap, platform and system loaders behave. As in the JDK, a package of a module comes from that
/// module's loader and from nowhere else; any other is looked for parent first.
class BuiltInLoader final : public DelegatingLoader {
 public:
  explicit BuiltInLoader(Loaders& loaders) : loaders_(loaders) {}

  static BuiltInLoader& of(const Loader& builtIn) { return static_cast<BuiltInLoader&>(delegateOf(builtIn)); }

  /// Call it once, before any other method.
  void attach(World& world, Loader& self, const ClassPath& path);

  const SearchPath* ownPath() const override { return path_.get(); }
  std::vector<std::string> locations() const;

  Route routeForClass(Mutator& mutator, Loader& self, std::string_view name) const override;
  std::string describeMiss(Mutator& mutator, std::string_view name) override;

 private:
  Route routeForResource(Mutator& mutator, Loader& self, std::string_view path) const override;
  RuntimeClass* searchOwnClass(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override;
  std::vector<FoundResource> searchOwnResources(Mutator& mutator, Loader& self, std::string_view path,
                                                bool firstOnly) override;

  RuntimeClass* findInModule(Mutator& mutator, const Module& module, std::string_view name) const;
  RuntimeClass* findOnPaths(Mutator& mutator, std::string_view name) const;
  const SearchPath* classLibraryPath() const;
  /// Whether the path is worth a search. Only the class path can grow.
  bool hasPath() const { return !pathTexts_.empty() || self_->kind() == LoaderKind::System; }
  std::vector<FoundResource> findModuleResources(std::string_view path) const;
  std::string describeMissInClassLibrary(Mutator& mutator, std::string_view name) const;

  Loaders& loaders_;
  Loader* self_ = nullptr;
  std::unique_ptr<SearchPath> path_;
  std::vector<std::string> pathTexts_;
};

}  // namespace classload::vm
