#include "diagnose/explain/copies.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "base/text.hpp"
#include "loader/definition.hpp"

namespace classload {

std::string Place::text() const {
  const std::string number = position != 0 ? vm::concat('#', position, ", ") : "";
  return location.empty() ? "loader " + loaderName : vm::concat(location, " (", number, "loader ", loaderName, ')');
}

Place vm::placeOf(const Loader& loader, const PathElement& element) {
  return {element.location, element.ordinal + 1, loader.name()};
}

Place vm::placeOf(const RuntimeClass& type) {
  const ClassOrigin& origin = *type.origin;
  return origin.element ? placeOf(type.loader(), *origin.element) : Place{origin.location, 0, type.loader().name()};
}

std::vector<vm::Copy> vm::copiesOf(Mutator& mutator, Loader& loader, std::string_view className) {
  std::vector<Copy> copies;
  for (Loader* owner = &loader; owner != nullptr; owner = owner->parent()) {
    const SearchPath* path = delegateOf(*owner).ownPath();
    if (path == nullptr) continue;
    const SafeRegion safe(mutator);
    try {
      for (FoundFile& file : path->findAll(classFilePath(className))) {
        copies.push_back({placeOf(*owner, *file.element), std::move(file.bytes), file.element});
      }
    } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): a copy that is refused fails where it is loaded
    } catch (const SourceError&) {    // NOLINT(bugprone-empty-catch): and so does one that cannot be read
    }
  }
  return copies;
}

bool vm::dependsOnOrder(Mutator& mutator, Loader& loader, const Copy& winner, const Copy& shadowed) {
  const auto folderOf = [](const Copy& copy) {
    return copy.place.location.substr(0, copy.place.location.rfind('/') + 1);
  };
  const std::string folder = folderOf(winner);
  if (winner.place.loaderName != shadowed.place.loaderName || folder != folderOf(shadowed)) return false;
  for (Loader* owner = &loader; owner != nullptr; owner = owner->parent()) {
    if (owner->kind() != LoaderKind::Host || owner->name() != winner.place.loaderName) continue;
    const std::vector<std::string>& unsorted = Access::stateOf(*handleOf(mutator, *owner)).unorderedFolders;
    if (std::find(unsorted.begin(), unsorted.end(), folder) != unsorted.end()) return true;
  }
  return false;
}

void vm::requireLoaders(const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  if (loaders.empty() || std::count(loaders.begin(), loaders.end(), nullptr) != 0) {
    throw Error("at least one loader is needed, and none may be null");
  }
}

}  // namespace classload
