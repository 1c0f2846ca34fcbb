#pragma once

#include <classload/explain.hpp>

#include <map>
#include <mutex>

#include "api/preload/loader_contents.hpp"
#include "base/text.hpp"
#include "loader/loader_delegate.hpp"

namespace classload::vm {

/// One class file of a name, on some loader's path.
struct Copy {
  Place place;
  /// As the file has them. A loader or a transformer may define the class from others.
  Bytes bytes;
  PathElementPtr element;
};

/// Where the class files of a Runtime's loaders are, for the length of one diagnosis. It asks each loader once for what
/// it has. Thread-safe.
class Inventory {
 public:
  const LoaderContents& contentsOf(Mutator& mutator, Loader& loader);

  /// The copies that `loader` itself has, in the order of search. The JDK's are not among them.
  std::vector<Copy> ownCopiesOf(Mutator& mutator, Loader& loader, std::string_view className);
  /// The same, followed by those of its ancestors.
  std::vector<Copy> copiesOf(Mutator& mutator, Loader& loader, std::string_view className);
  /// The copy that the class was made from. If it has no file on a path, the bytes are the class's own.
  Copy copyOf(Mutator& mutator, const RuntimeClass& type);
  Place placeOf(Mutator& mutator, const RuntimeClass& type);

  /// Hints for a class that `asked` does not find, from the contents of all loaders.
  std::vector<std::string> nearMisses(Mutator& mutator, Loader& asked, std::string_view className);

 private:
  std::mutex mutex_;
  std::map<std::uint64_t, std::unique_ptr<LoaderContents>> byLoaderId_;
};

Place placeOf(const Loader& loader, const OwnPath& path, const PathElement& element);
/// What the class itself knows of its place. Inventory::placeOf() knows more if a loader's own code has defined it.
Place recordedPlaceOf(const RuntimeClass& type);

/// `loader`, and then all that it reaches through parents and declared dependencies.
std::vector<Loader*> loadersReachedBy(Mutator& mutator, Loader& loader);
/// Null if there is no such loader any more.
Loader* loaderWithId(Mutator& mutator, std::uint64_t id);

/// Whether both copies are in one of the UrlClassLoader::Options::unorderedFolders of `loader` or an ancestor.
bool dependsOnOrder(Mutator& mutator, Loader& loader, const Copy& winner, const Copy& shadowed);

/// Each of `loaders` once, followed by its moduleLoadersBehind(). Throws Error if there is no loader, or one is null.
std::vector<std::shared_ptr<ClassLoader>> loadersToDiagnose(const std::vector<std::shared_ptr<ClassLoader>>& loaders);

}  // namespace classload::vm
