#include "diagnose/copies.hpp"

#include <algorithm>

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
    const SearchPath* path = searchPathOf(mutator, *owner);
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

void vm::requireLoaders(const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  if (loaders.empty() || std::count(loaders.begin(), loaders.end(), nullptr) != 0) {
    throw Error("at least one loader is needed, and none may be null");
  }
}

}  // namespace classload
