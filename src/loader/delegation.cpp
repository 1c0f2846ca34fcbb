#include "loader/delegation.hpp"

#include <algorithm>
#include <iterator>

#include "loader/loaders.hpp"
#include "loader/loading.hpp"

namespace classload::vm {

Route routeOf(const Mutator& mutator, Loader& self, Delegation delegation) {
  Loader* parent = self.parent();
  if (parent == nullptr) return {&self};
  if (delegation == Delegation::ChildFirst) return {&self, parent};
  const bool skipsParent = delegation == Delegation::Isolated && !parent->isBootstrap();
  return {skipsParent ? &mutator.world().get<Loaders>().platform() : parent, &self};
}

RuntimeClass* DelegatingLoader::load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) {
  const auto searchOwn = [&] {
    RuntimeClass* found = searchOwnClass(mutator, self, name, trail);
    if (found == nullptr) trail.noteMiss(self);
    return found;
  };
  return findAlong(routeForClass(mutator, self, name), self, searchOwn,
                   [&](Loader& other) { return askLoader(mutator, &self, other, name, trail); });
}

std::vector<FoundResource> DelegatingLoader::findResources(Mutator& mutator, Loader& self, std::string_view path,
                                                           bool firstOnly, bool ownOnly) {
  std::vector<FoundResource> found;
  for (Loader* step : ownOnly ? Route{&self} : routeForResource(mutator, self, path)) {
    mutator.recurse([&] {
      auto more = step == &self ? searchOwnResources(mutator, self, path, firstOnly)
                                : delegateOf(*step).findResources(mutator, *step, path, firstOnly, false);
      std::move(more.begin(), more.end(), std::back_inserter(found));
    });
    if (firstOnly && !found.empty()) break;
  }
  return found;
}

}  // namespace classload::vm
