#include "jdk/io/loader_locations.hpp"

#include <algorithm>

#include "jdk/plugins/ownership.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {

// Loaders written in Java do not count: Java code would grant itself a folder by making a loader over it.
LoaderLocations::LoaderLocations(Thread& thread, const PluginState* plugin) {
  const LocalScope scope(thread);
  const Loader* root = plugin != nullptr ? rootLoaderOf(thread, plugin) : nullptr;
  std::vector<const SearchPath*> others;
  for (const Loader* loader : thread.world().get<Loaders>().all(thread)) {
    const SearchPath* path = delegateOf(*loader).ownPath();
    if (path == nullptr) continue;
    if (loader->plugin() != plugin && (root == nullptr || !root->isAtOrBelow(*loader))) {
      if (loader->plugin() != nullptr) others.push_back(path);
      continue;
    }
    const SafeRegion safe(thread);
    const std::vector<PathElementPtr> elements = plugin != nullptr ? path->elements() : path->reachedElements();
    for (const PathElementPtr& element : elements) {
      if (element->origin != PathElement::Origin::Manifest || element->isArchive) {
        own.push_back(element->file);
      } else {
        (isBesideItsJar(*element, elements) ? besideJars : onlyClasses).push_back(element->file);
      }
    }
  }
  if (besideJars.empty() && onlyClasses.empty()) return;
  const SafeRegion safe(thread);
  for (const SearchPath* path : others) {
    for (const PathElementPtr& element : path->elements()) {
      if (element->origin != PathElement::Origin::Manifest) neighbours.push_back(element->file);
    }
  }
}

bool isInside(std::string_view place, std::string_view folder) {
  return !folder.empty() && place.starts_with(folder) &&
         (place.size() == folder.size() || folder == "/" || place[folder.size()] == '/');
}

bool isBesideItsJar(const PathElement& folder, const std::vector<PathElementPtr>& elements) {
  return std::ranges::any_of(elements, [&](const PathElementPtr& jar) {
    const std::string_view file = jar->file;
    return jar->location == folder.addedBy &&
           isInside(folder.file, file.substr(0, std::max<std::size_t>(file.rfind('/'), 1)));
  });
}

std::vector<std::string> pathsOfJavaLoaders(Thread& thread, const Loader& loader) {
  std::vector<std::string> paths;
  for (const Loader* each = &loader; each != nullptr; each = each->parent()) {
    if (each->kind() != LoaderKind::Java) continue;
    const RuntimeClass& type = initializedBootClass(thread, "java/net/URLClassLoader");
    if (!each->object()->type().isSubclassOf(type)) continue;
    Ref urls = call<Ref>(thread, methodOf(type, "getURLs"), each->object());
    for (Ref url : urls->elements<Ref>()) {
      if (toUtf8(callVirtual<Ref>(thread, url, "getProtocol", {})) != "file") continue;
      paths.push_back(toUtf8(callStatic<Ref>(thread, "sun/net/www/ParseUtil", "decode", {},
                                             callVirtual<Ref>(thread, url, "getPath", {}))));
    }
  }
  return paths;
}

}  // namespace classload::vm
