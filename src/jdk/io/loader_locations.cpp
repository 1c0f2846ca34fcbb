#include "jdk/io/loader_locations.hpp"

#include <algorithm>
#include <set>

#include "loader/dependencies.hpp"
#include "loader/loaders.hpp"
#include "loader/modules.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

/// The loaders of `plugin`, with their ancestors and the loaders that any of these depends on. For no plug-in, just
/// the loaders outside all.
std::set<const Loader*> loadersUsedBy(Thread& thread, const PluginState* plugin, std::vector<Loader*> pending) {
  std::erase_if(pending, [&](const Loader* loader) { return loader->plugin() != plugin; });
  std::set<const Loader*> used;
  while (!pending.empty()) {
    Loader* loader = pending.back();
    pending.pop_back();
    if (loader == nullptr || !used.insert(loader).second || plugin == nullptr) continue;
    pending.push_back(loader->parent());
    for (Loader* dependency : dependenciesOf(thread, *loader)) pending.push_back(dependency);
  }
  return used;
}

void addPathsOf(const Loader& loader, std::vector<const SearchPath*>& paths) {
  if (const SearchPath* path = delegateOf(loader).ownPath()) paths.push_back(path);
  for (const Module* module : namedModulesOf(loader)) paths.push_back(module->contents());
}

}  // namespace

// Loaders written in Java do not count: Java code would grant itself a folder by making a loader over it.
LoaderLocations::LoaderLocations(Thread& thread, const PluginState* plugin) {
  const LocalScope scope(thread);
  const std::vector<Loader*> all = thread.world().get<Loaders>().all(thread);
  const std::set<const Loader*> used = loadersUsedBy(thread, plugin, all);
  std::vector<const SearchPath*> paths;
  std::vector<const SearchPath*> others;
  for (const Loader* loader : all) {
    if (used.contains(loader)) {
      addPathsOf(*loader, paths);
    } else if (loader->plugin() != nullptr) {
      addPathsOf(*loader, others);
    }
  }
  for (const SearchPath* path : paths) {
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
