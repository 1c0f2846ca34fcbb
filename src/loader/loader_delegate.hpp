#pragma once

#include <classload/bytes.hpp>
#include <classload/errors.hpp>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "heap/mutator.hpp"
#include "model/loader.hpp"
#include "source/file_stream.hpp"
#include "source/signing/signer_list.hpp"

namespace classload::vm {

class SearchPath;
struct PathElement;

/// Where one request for a class has looked so far. A not-found error is explained from it.
struct SearchTrail {
  /// The loaders that searched their own locations and missed, in order. The text about them is built only when an
  /// error is thrown, so a miss on the way to a hit costs little.
  std::vector<Loader*> searched;
  /// What a loader threw in place of a miss: a Java loader's ClassNotFoundException, say.
  std::shared_ptr<const JavaException> cause;

  void noteMiss(Loader& loader) {
    if (std::find(searched.begin(), searched.end(), &loader) == searched.end()) searched.push_back(&loader);
  }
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
  /// For a class file on a SearchPath, which readResource() gives a SourceLabel: its element, and its signers if it has
  /// been read already.
  std::shared_ptr<const PathElement> element{};
  SignerList signers{};
};

/// How a loader finds things: as a built-in loader, a stock loader, a host's subclass of ClassLoader, or Java code.
/// It is called on a running Mutator, and enters a SafeRegion itself for host code. Class names are internal.
class LoaderDelegate {
 public:
  virtual ~LoaderDelegate() = default;

  /// The whole of loadClass: delegation and the loader's own search. Null is a miss.
  virtual RuntimeClass* load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) = 0;
  /// The same, when another loader delegates to this one.
  virtual RuntimeClass* loadForChild(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) {
    return load(mutator, self, name, trail);
  }
  /// In the order of delegation, the parents' too unless `ownOnly`.
  virtual std::vector<FoundResource> findResources(Mutator& mutator, Loader& self, std::string_view path,
                                                   bool firstOnly, bool ownOnly) = 0;
  /// For a not-found error: "not in cart.jar, not in lib/money.jar; skipped old.jar (no such file)".
  virtual std::string describeMiss(Mutator& mutator, std::string_view name) = 0;
  /// The locations that the host gave this loader, which Java code may read; null if it has none.
  /// Search it in a SafeRegion.
  virtual const SearchPath* ownPath() const { return nullptr; }
  /// What a host's subclass says it can define, as binary names in UTF-8. Nullopt for any other loader.
  virtual std::optional<std::vector<std::string>> classNames(Mutator& /*mutator*/) const { return std::nullopt; }
};

LoaderDelegate& delegateOf(const Loader& loader);

}  // namespace classload::vm
