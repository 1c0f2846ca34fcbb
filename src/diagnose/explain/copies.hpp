#pragma once

#include <classload/explain.hpp>

#include "base/text.hpp"
#include "loader/loader_delegate.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

/// One class file of a name, on some loader's path.
struct Copy {
  Place place;
  Bytes bytes;
  PathElementPtr element;
};

Place placeOf(const Loader& loader, const PathElement& element);
Place placeOf(const RuntimeClass& type);

/// The copies that `loader` and its ancestors have on their paths, its own first. The JDK's are not among them.
std::vector<Copy> copiesOf(Mutator& mutator, Loader& loader, std::string_view className);

/// Whether both copies are in one of the UrlClassLoader::Options::unorderedFolders of `loader` or an ancestor.
bool dependsOnOrder(Mutator& mutator, Loader& loader, const Copy& winner, const Copy& shadowed);

/// Throws Error if there is no loader, or one is null.
void requireLoaders(const std::vector<std::shared_ptr<ClassLoader>>& loaders);

}  // namespace classload::vm
