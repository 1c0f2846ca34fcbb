#pragma once

#include <memory>
#include <string>
#include <vector>

#include "source/path/open_element.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {

/// A location that no search has reached yet.
struct PathStep {
  Location location;
  std::size_t givenIndex = 0;
  PathElement::Origin origin = PathElement::Origin::Given;
  std::string addedBy{};
  /// The archive that holds it, if `location` is the name of an entry.
  std::shared_ptr<const OpenLocation> container{};
  /// If manifests led here from a URL that was given, that URL. Jars on its server get its credentials.
  std::optional<RemoteUrl> givenUrl{};

  /// What a location that is opened turns into.
  struct Outcome {
    std::vector<OpenElement> elements;  ///< to be searched first; their ordinals count from the one given
    std::vector<PathStep> next;         ///< then these, before the rest of the path
  };

  /// The same for all spellings of one place; empty if it is never taken for a repeat.
  std::string identity() const;
  /// Opens the location. One that is unusable becomes a skipped element; any other error passes.
  Outcome take(const std::vector<SourceHook>& hooks, const SearchPath::Options& options, std::size_t ordinal) const;
};

}  // namespace classload::vm
