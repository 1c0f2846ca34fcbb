#pragma once

#include <string>
#include <vector>

#include "runtime/thread.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

/// The files and folders of a Runtime's class paths and modules, as one plug-in sees them, or the code outside all.
struct LoaderLocations {
  /// `plugin` may be null.
  LoaderLocations(Thread& thread, const PluginState* plugin);

  /// Those of its own loaders and of their ancestors and dependencies, apart from the two kinds of folder below.
  std::vector<std::string> own;
  /// Folders that a manifest names within its jar's folder.
  std::vector<std::string> besideJars;
  /// Folders that a manifest names elsewhere.
  std::vector<std::string> onlyClasses;
  /// Those of other plug-ins, if there is a folder of either kind that could hold them.
  std::vector<std::string> neighbours;
};

/// Whether `place` is `folder` or lies below it. Both are canonical.
bool isInside(std::string_view place, std::string_view folder);
/// Whether `folder`, which a manifest names, is within the folder of that manifest's jar. Both are among `elements`.
bool isBesideItsJar(const PathElement& folder, const std::vector<PathElementPtr>& elements);
/// The local paths of `loader` and its ancestors that are a java.net.URLClassLoader.
std::vector<std::string> pathsOfJavaLoaders(Thread& thread, const Loader& loader);

}  // namespace classload::vm
