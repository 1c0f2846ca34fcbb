#pragma once

#include <atomic>
#include <mutex>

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

  /// Adds a location at the end of its path.
  void append(const Location& location);
  /// Whether its path has a location.
  bool hasPath() const { return hasPath_.load(std::memory_order_acquire); }

  const SearchPath* ownPath() const override { return path_.get(); }
  std::vector<std::string> locations() const;

  RuntimeClass* loadForChild(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override;
  Route routeForClass(Mutator& mutator, Loader& self, std::string_view name) const override;
  std::string describeMiss(Mutator& mutator, std::string_view name) override;

 private:
  Route routeForResource(Mutator& mutator, Loader& self, std::string_view path) const override;
  RuntimeClass* searchOwnClass(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override;
  std::vector<FoundResource> searchOwnResources(Mutator& mutator, Loader& self, std::string_view path,
                                                bool firstOnly) override;

  RuntimeClass* findOnPaths(Mutator& mutator, std::string_view name) const;
  const SearchPath* classLibraryPath() const;
  std::vector<FoundResource> findModuleResources(Mutator& mutator, std::string_view path) const;
  std::string describeMissInClassLibrary(Mutator& mutator, std::string_view name) const;

  Loaders& loaders_;
  Loader* self_ = nullptr;
  std::unique_ptr<SearchPath> path_;
  std::atomic<bool> hasPath_{false};
  mutable std::mutex pathTextsMutex_;
  std::vector<std::string> pathTexts_;
};

}  // namespace classload::vm
