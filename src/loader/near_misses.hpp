#pragma once

#include <map>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "heap/mutator.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

/// Throws `error` with `hints` as its near misses, in place of any that it has.
[[noreturn]] void raiseWithNearMisses(const JavaException& error, const std::vector<std::string>& hints);

/// Searches the paths of all loaders for files whose names are close to that of a missing class. Thread-safe.
class NearMisses {
 public:
  enum class Scope : std::uint8_t {
    AllLocations,   ///< for a diagnosis that the user asked for
    OpenLocations,  ///< for an error: opening more could start downloads, and widen what Java code may read
  };
  struct Searched {
    const Loader* loader;
    const SearchPath* path;
    /// Whether a file of exactly the wanted name is a hint. It is not if the caller has a better sentence for it.
    bool reportsExactName = true;
  };

  /// Returns one sentence for each hint, the likeliest first. It lists each source once, and reads no file.
  std::vector<std::string> find(Mutator& mutator, std::string_view className, std::span<const Searched> paths,
                                Scope scope);
  /// The same for the class paths of all loaders.
  std::vector<std::string> find(Mutator& mutator, std::string_view className, Scope scope);

 private:
  /// The class files and Java sources of one element, sorted by their simple names in lower case.
  using Index = std::vector<std::pair<std::size_t, std::string>>;

  std::shared_ptr<const Index> indexOf(const SearchPath& path, const PathElementPtr& element);

  std::mutex mutex_;
  std::map<std::weak_ptr<const PathElement>, std::shared_ptr<const Index>, std::owner_less<>> indexes_;
};

}  // namespace classload::vm
