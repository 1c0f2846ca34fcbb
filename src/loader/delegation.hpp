#pragma once

#include <classload/class_loader.hpp>

#include <boost/container/static_vector.hpp>

#include "loader/loader_delegate.hpp"

// The order of delegation, for classes and resources. Every loader that is not written in Java follows it.
namespace classload::vm {

/// The loaders that a request visits, in order. The asked loader itself stands for the search of its own locations.
using Route = boost::container::static_vector<Loader*, 3>;

/// The route that `delegation` means for `self`.
Route routeOf(const Mutator& mutator, Loader& self, Delegation delegation);

/// Calls `searchOwn()` or `ask(loader)` for each step of `route`, until one of them finds the class.
template <class SearchOwn, class Ask>
RuntimeClass* findAlong(const Route& route, const Loader& self, const SearchOwn& searchOwn, const Ask& ask) {
  for (Loader* step : route) {
    if (RuntimeClass* found = step == &self ? searchOwn() : ask(*step)) return found;
  }
  return nullptr;
}

/// A loader that follows a Route. A subclass chooses the route and searches its own locations.
class DelegatingLoader : public LoaderDelegate {
 public:
  RuntimeClass* load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override;
  std::vector<FoundResource> findResources(Mutator& mutator, Loader& self, std::string_view path, bool firstOnly,
                                           bool ownOnly) final;

  /// `name` is an internal name.
  virtual Route routeForClass(Mutator& mutator, Loader& self, std::string_view name) const = 0;

 protected:
  virtual Route routeForResource(Mutator& mutator, Loader& self, std::string_view path) const = 0;
  /// Defines the class from the loader's own locations. Returns null if they do not have it.
  virtual RuntimeClass* searchOwnClass(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) = 0;
  virtual std::vector<FoundResource> searchOwnResources(Mutator& mutator, Loader& self, std::string_view path,
                                                        bool firstOnly) = 0;
};

}  // namespace classload::vm
