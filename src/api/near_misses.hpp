#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "heap/mutator.hpp"
#include "source/search_path.hpp"

namespace classload::vm {

/// The binary name of the class that a not-found error is about; empty for any other error.
std::string missingClassOf(const JavaException& error);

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
