#include "loader/stock_loader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/loaders.hpp"
#include "loader/path_loading.hpp"

namespace classload::vm {

Delegation DelegationRules::forPath(std::string_view path) const {
  if (hostFunction) return hostFunction(path);
  const auto holdsPath = [&](const std::string& folder) { return path.starts_with(folder); };
  return std::any_of(parentFolders.begin(), parentFolders.end(), holdsPath) ? Delegation::ParentFirst : usual;
}

Delegation StockLoader::delegationFor(Mutator& mutator, std::string_view path) const {
  if (!rules_.hostFunction) return rules_.forPath(path);
  const SafeRegion safe(mutator);
  return rules_.forPath(path);
}

Delegation StockLoader::delegationForClass(Mutator& mutator, std::string_view name) const {
  return delegationFor(mutator, modifiedToUtf8(name) + ".class");
}

Route StockLoader::routeForClass(Mutator& mutator, Loader& self, std::string_view name) const {
  // Only the JDK may define a class of java.*, so the loader's own copy must never come first.
  Route route =
      routeOf(mutator, self, name.starts_with("java/") ? Delegation::ParentFirst : delegationForClass(mutator, name));
  if (rules_.jdkClassesFirst) route.insert(route.begin(), &mutator.world().get<Loaders>().platform());
  return route;
}

Route StockLoader::routeForResource(Mutator& mutator, Loader& self, std::string_view path) const {
  return routeOf(mutator, self, delegationFor(mutator, path));
}

RuntimeClass* StockLoader::searchOwnClass(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) {
  try {
    return path_ != nullptr ? defineFromPath(mutator, self, *path_, name) : nullptr;
  } catch (const ClassNotFoundException& miss) {  // from a source of the host's
    trail.cause = std::make_shared<ClassNotFoundException>(miss);
    return nullptr;
  }
}

std::vector<FoundResource> StockLoader::searchOwnResources(Mutator& mutator, Loader& /*self*/, std::string_view path,
                                                           bool firstOnly) {
  return path_ != nullptr ? findResourcesOnPath(mutator, *path_, path, firstOnly) : std::vector<FoundResource>();
}

std::string StockLoader::describeOwnMiss(Mutator& mutator) const {
  if (path_ != nullptr) return describeMissOnPath(mutator, *path_);
  std::string places;
  for (const std::string& location : otherLocations(mutator)) {
    places += concat(places.empty() ? "" : ", ", "not in ", location);
  }
  return places.empty() ? "has no such class of its own" : places;
}

std::string StockLoader::describeMiss(Mutator& mutator, std::string_view name) {
  std::string miss = describeOwnMiss(mutator);
  if (delegationForClass(mutator, name) == Delegation::Isolated)
    miss += "; it does not show this package of its parent";
  return miss;
}

}  // namespace classload::vm
