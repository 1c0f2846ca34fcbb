#include "diagnose/explain/inventory.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"
#include "base/text.hpp"
#include "diagnose/explain/module_visibility.hpp"
#include "loader/definition.hpp"
#include "loader/dependencies.hpp"
#include "loader/modules.hpp"

namespace classload {

std::string Place::text() const {
  const std::string number = position != 0 ? vm::concat('#', position, ", ") : "";
  const bool showsModule = !moduleName.empty() && location != "jrt:/" + moduleName;
  const std::string owner = vm::concat(showsModule ? "module " + moduleName + ", " : "", "loader ", loaderName);
  return location.empty() ? owner : vm::concat(location, " (", number, owner, ')');
}

namespace vm {

const LoaderContents& Inventory::contentsOf(Mutator& mutator, Loader& loader) {
  {
    const std::lock_guard guard(mutex_);
    if (const auto known = byLoaderId_.find(loader.id()); known != byLoaderId_.end()) return *known->second;
  }
  auto contents = std::make_unique<LoaderContents>(Thread::of(mutator), loader);
  const std::lock_guard guard(mutex_);
  return *byLoaderId_.try_emplace(loader.id(), std::move(contents)).first->second;
}

std::vector<Copy> Inventory::ownCopiesOf(Mutator& mutator, Loader& loader, std::string_view className) {
  std::vector<Copy> copies;
  for (const OwnPath& path : contentsOf(mutator, loader).paths()) {
    const SafeRegion safe(mutator);
    try {
      for (FoundFile& file : path.files->findAll(classFilePath(className))) {
        copies.push_back({vm::placeOf(loader, path, *file.element), std::move(file.bytes), file.element});
      }
    } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): a copy that is refused fails where it is loaded
    } catch (const SourceError&) {    // NOLINT(bugprone-empty-catch): and so does one that cannot be read
    }
  }
  return copies;
}

std::vector<Copy> Inventory::copiesOf(Mutator& mutator, Loader& loader, std::string_view className) {
  std::vector<Copy> copies;
  for (Loader* owner = &loader; owner != nullptr; owner = owner->parent()) {
    for (Copy& copy : ownCopiesOf(mutator, *owner, className)) copies.push_back(std::move(copy));
  }
  return copies;
}

Copy Inventory::copyOf(Mutator& mutator, const RuntimeClass& type) {
  const ClassOrigin& origin = *type.origin;
  const Bytes defined = type.file.exists() ? type.file.keepWhole().bytes : Bytes();
  std::vector<Copy> copies;
  if (!origin.isClassLibrary) copies = ownCopiesOf(mutator, type.loader(), type.binaryName());
  if (copies.empty()) return {recordedPlaceOf(type), defined, origin.element};

  // A loader's own code says where a class is from only as text, or not at all.
  auto source = std::find_if(copies.begin(), copies.end(), [&](const Copy& copy) {
    const PathElement& element = *copy.element;
    if (origin.element) return origin.element->ordinal == element.ordinal && origin.location == element.location;
    return !origin.location.empty() && (origin.location == element.location || origin.location == element.url);
  });
  if (source != copies.end()) return *source;
  source = std::find_if(copies.begin(), copies.end(), [&](const Copy& copy) { return copy.bytes == defined; });
  Copy likeliest = source != copies.end() ? *source : copies.front();
  if (!origin.location.empty()) likeliest.place = recordedPlaceOf(type);
  return likeliest;
}

Place Inventory::placeOf(Mutator& mutator, const RuntimeClass& type) {
  return type.origin->element || type.origin->isClassLibrary ? recordedPlaceOf(type) : copyOf(mutator, type).place;
}

std::vector<std::string> Inventory::nearMisses(Mutator& mutator, Loader& asked, std::string_view className) {
  const LocalScope scope(mutator);
  std::vector<std::string> hints = describeUnresolvedHolders(mutator, className);
  std::vector<NearMisses::Searched> paths;
  for (Loader* loader : mutator.world().get<Loaders>().all(mutator)) {
    try {
      for (const OwnPath& path : contentsOf(mutator, *loader).paths()) {
        std::string hidden = describeHiddenCopy(mutator, asked, *loader, path, className);
        paths.push_back({loader, path.files, hidden.empty()});
        if (!hidden.empty()) hints.push_back(std::move(hidden));
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a hint must not take the place of the error
    }
  }
  NearMisses& byName = RuntimeParts::of(mutator).nearMisses();
  for (std::string& hint : byName.find(mutator, className, paths, NearMisses::Scope::AllLocations)) {
    hints.push_back(std::move(hint));
  }
  return hints;
}

Place placeOf(const Loader& loader, const OwnPath& path, const PathElement& element) {
  if (path.module != nullptr) return {element.location, 0, loader.name(), path.module->name()};
  return {element.location, element.ordinal + 1, loader.name()};
}

Place recordedPlaceOf(const RuntimeClass& type) {
  const ClassOrigin& origin = *type.origin;
  const Module& module = moduleOf(type);
  // JDK 8 and the built-in core have no modules, although the Runtime keeps their classes in a java.base.
  const bool isInModule = module.isNamed() && (module.declaration() != nullptr || !module.isSystem());
  const std::size_t position = origin.element && !isInModule ? origin.element->ordinal + 1 : 0;
  return {origin.location, position, type.loader().name(), isInModule ? module.name() : ""};
}

std::vector<Loader*> loadersReachedBy(Mutator& mutator, Loader& loader) {
  std::vector<Loader*> reached{&loader};
  const auto reach = [&](Loader* other) {
    if (other != nullptr && std::count(reached.begin(), reached.end(), other) == 0) reached.push_back(other);
  };
  for (std::size_t done = 0; done < reached.size(); ++done) {  // NOLINT(modernize-loop-convert): it grows
    reach(reached[done]->parent());
    for (Loader* dependency : dependenciesOf(mutator, *reached[done])) reach(dependency);
  }
  return reached;
}

Loader* loaderWithId(Mutator& mutator, std::uint64_t id) {
  const std::vector<Loader*> all = mutator.world().get<Loaders>().all(mutator);
  const auto found = std::find_if(all.begin(), all.end(), [&](const Loader* each) { return each->id() == id; });
  return found != all.end() ? *found : nullptr;
}

bool dependsOnOrder(Mutator& mutator, Loader& loader, const Copy& winner, const Copy& shadowed) {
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

std::vector<std::shared_ptr<ClassLoader>> loadersToDiagnose(const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  if (loaders.empty() || std::count(loaders.begin(), loaders.end(), nullptr) != 0) {
    throw Error("at least one loader is needed, and none may be null");
  }
  std::vector<std::shared_ptr<ClassLoader>> all;
  for (const std::shared_ptr<ClassLoader>& given : loaders) {
    if (std::count(all.begin(), all.end(), given) != 0) continue;
    all.push_back(given);
    for (std::shared_ptr<ClassLoader>& other : moduleLoadersBehind(*given)) {
      if (std::count(loaders.begin(), loaders.end(), other) == 0) all.push_back(std::move(other));
    }
  }
  return all;
}

}  // namespace vm
}  // namespace classload
