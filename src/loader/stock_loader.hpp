#pragma once

#include <functional>

#include "loader/delegation.hpp"

namespace classload::vm {

/// How a host configured the delegation of one loader.
struct DelegationRules {
  Delegation usual = Delegation::ParentFirst;
  /// Paths below these folders ("org/slf4j/") are ParentFirst.
  std::vector<std::string> parentFolders{};
  /// The host's function, which replaces the two fields above if it is set.
  std::function<Delegation(std::string_view path)> hostFunction{};
  bool jdkClassesFirst = false;

  /// Call it in a SafeRegion if `hostFunction` is set.
  Delegation forPath(std::string_view path) const;
};

/// The behaviour of a UrlClassLoader or a FilterClassLoader that the host has not subclassed. It works from data alone,
/// so a request never goes through the public API.
class StockLoader : public DelegatingLoader {
 public:
  /// `rules` must live as long as the Loader.
  explicit StockLoader(const DelegationRules& rules) : rules_(rules) {}

  /// Call it before other threads can see the Loader. `path` must live as long as the Loader.
  void setPath(const SearchPath& path) { path_ = &path; }
  const SearchPath* ownPath() const final { return path_; }

  Route routeForClass(Mutator& mutator, Loader& self, std::string_view name) const override;
  std::string describeMiss(Mutator& mutator, std::string_view name) override;

 protected:
  virtual Delegation delegationFor(Mutator& mutator, std::string_view path) const;
  /// The locations that a not-found error lists for a loader that has no path.
  virtual std::vector<std::string> otherLocations(Mutator& /*mutator*/) const { return {}; }

  Route routeForResource(Mutator& mutator, Loader& self, std::string_view path) const override;
  RuntimeClass* searchOwnClass(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) final;
  std::vector<FoundResource> searchOwnResources(Mutator& mutator, Loader& self, std::string_view path,
                                                bool firstOnly) override;

 private:
  Delegation delegationForClass(Mutator& mutator, std::string_view name) const;
  std::string describeOwnMiss(Mutator& mutator) const;

  const DelegationRules& rules_;
  const SearchPath* path_ = nullptr;
};

}  // namespace classload::vm
