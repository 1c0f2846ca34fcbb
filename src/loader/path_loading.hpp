#pragma once

#include "loader/loader_delegate.hpp"
#include "source/path/search_path.hpp"

// What every loader over a SearchPath does. Sources are read in a SafeRegion.
namespace classload::vm {

/// For the JDK in use, with a LocationSkipped event of `loader` for each element that will not open.
SearchPath::Options searchOptionsFor(World& world, const Loader& loader);

/// Defines the first copy of the class on `path`; null if there is none. Throws what defineClass() and the search do,
/// and SecurityException if the class breaks its package's seal or has other signers.
RuntimeClass* defineFromPath(Mutator& mutator, Loader& loader, const SearchPath& path, std::string_view name);

/// The same for JDK 8's own jars and the built-in core, whose classes count as JDK code.
RuntimeClass* defineFromClassLibrary(Mutator& mutator, Loader& bootstrap, const SearchPath& path,
                                     std::string_view name);

/// Folders too. `resource` is in UTF-8.
std::vector<FoundResource> findResourcesOnPath(Mutator& mutator, const SearchPath& path, std::string_view resource,
                                               bool firstOnly);

/// Its content, which is empty for a folder. A class file has its SourceLabel. Throws SourceError.
Bytes readResource(Mutator& mutator, const FoundResource& found);
/// The same as a stream, which is to be read in a SafeRegion.
std::unique_ptr<FileStream> openResource(Mutator& mutator, const FoundResource& found);

/// For LoaderDelegate::describeMiss().
std::string describeMissOnPath(Mutator& mutator, const SearchPath& path);

}  // namespace classload::vm
