#pragma once

#include "runtime/thread.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

/// The places that a java.net.URLClassLoader searches, by its getURLs(); null for any other Java loader. All elements
/// are open. One that the loader has no permission to read is skipped, and one that is not on disk has no files.
std::unique_ptr<SearchPath> pathOfUrlClassLoader(Thread& thread, Loader& loader);

}  // namespace classload::vm
