#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "heap/mutator.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

/// The binary name of the class that a not-found error is about; empty for any other error.
std::string missingClassOf(const JavaException& error);

/// Starts each near miss at the end of a not-found error's account.
inline constexpr std::string_view kNearMissMark = "\n  near miss: ";

/// Throws `error` with `hints` as its near misses, in place of any that it has.
[[noreturn]] void raiseWithNearMisses(const JavaException& error, const std::vector<std::string>& hints);

/// Looks through the paths of all loaders for what someone may have meant by a class that was not found. Thread-safe.
class NearMisses {
 public:
  enum class Scope : std::uint8_t {
    AllLocations,   ///< for a diagnosis that the user asked for
    OpenLocations,  ///< for an error: opening more could start downloads, and widen what Java code may read
  };

  /// Sentences. It lists sources, once each, and reads none.
  std::vector<std::string> find(Mutator& mutator, std::string_view className, Scope scope = Scope::AllLocations);

 private:
  /// The class files and Java sources of one element, sorted by their simple names in lower case.
  using Index = std::vector<std::pair<std::size_t, std::string>>;

  std::shared_ptr<const Index> indexOf(const SearchPath& path, const PathElementPtr& element);

  std::mutex mutex_;
  std::map<std::weak_ptr<const PathElement>, std::shared_ptr<const Index>, std::owner_less<>> indexes_;
};

}  // namespace classload::vm
