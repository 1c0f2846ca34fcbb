#pragma once

#include <classload/bytes.hpp>
#include <classload/errors.hpp>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "heap/mutator.hpp"
#include "model/loader.hpp"
#include "source/file_stream.hpp"

namespace classload::vm {

class SearchPath;

/// What one request for a class has met so far. It becomes the account of a not-found error.
struct SearchTrail {
  /// The loaders that looked for the class themselves and missed, in order. Their places are put into words only
  /// when an error is made, so that a miss on the way to a hit costs nothing.
  std::vector<Loader*> searched;
  /// What a loader threw in place of a miss: a Java loader's ClassNotFoundException, say.
  std::shared_ptr<const JavaException> cause;
};

struct FoundResource {
  /// Empty while `open` is set: take the content with readResource() or openResource().
  Bytes bytes;
  std::string location;
  /// A URL that the JDK can open by itself ("file:", "jar:", "jrt:"); empty if there is none.
  std::string url;
  /// As in FoundFile. Most callers want only the URL.
  std::function<std::unique_ptr<FileStream>()> open{};
  bool isReadWhole = false;
};

/// A loader's behaviour: the JDK's, that of a host's subclass of ClassLoader, or that of Java code.
/// It is called on a running Mutator, and enters a SafeRegion itself for host code. Class names are internal.
class LoaderDelegate {
 public:
  virtual ~LoaderDelegate() = default;

  /// The whole of loadClass: delegation and the loader's own search. Null is a miss.
  virtual RuntimeClass* load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) = 0;
  /// In the order of delegation, the parents' too unless `ownOnly`.
  virtual std::vector<FoundResource> findResources(Mutator& mutator, Loader& self, std::string_view path,
                                                   bool firstOnly, bool ownOnly) = 0;
  /// For a not-found error: "not in cart.jar, not in lib/money.jar; skipped old.jar (no such file)".
  virtual std::string describeMiss(Mutator& mutator, std::string_view name) = 0;
  /// The locations that the host gave this loader, which Java code may read; null if it has none.
  virtual const SearchPath* ownPath() const { return nullptr; }
};

LoaderDelegate& delegateOf(const Loader& loader);

}  // namespace classload::vm
