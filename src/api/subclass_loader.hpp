#pragma once

#include "api/host_references.hpp"
#include "loader/stock_loader.hpp"

// Loaders whose class the host has derived from ClassLoader. Only they are run through the public virtuals.
namespace classload::vm {

/// A loader that calls the virtuals of `host`. Both arguments must live as long as the Loader.
std::unique_ptr<StockLoader> makeSubclassLoader(ClassLoader& host, const DelegationRules& rules);

/// A call of a subclass's lookupClass() that has not returned yet.
///
/// An override delegates by calling another loader's public tryLoadClass(), which has no parameter for the search that
/// it continues. That call finds the search here, so that events and not-found errors show the delegation.
class LookupCall {
 public:
  LookupCall(Mutator& mutator, Loader& loader, std::string_view className, SearchTrail& trail);
  LookupCall(const LookupCall&) = delete;
  LookupCall& operator=(const LookupCall&) = delete;
  ~LookupCall();

  /// The innermost call of this thread, if it is looking for the class of this binary name. Otherwise null.
  static LookupCall* lookingFor(const Mutator& mutator, std::string_view className);

  /// One step of delegation to `asked`. Returns null if it does not find the class.
  RuntimeClass* delegateTo(Loader& asked, std::string_view internalName);
  void noteOwnMiss() const { trail_.noteMiss(loader_); }
  SearchTrail& trail() const { return trail_; }

 private:
  Mutator& mutator_;
  Loader& loader_;
  std::string_view className_;
  SearchTrail& trail_;
  LookupCall* outer_;
  /// Keeps the loaders on the trail from being unloaded while host code runs.
  std::vector<std::shared_ptr<const Anchor>> anchors_;
};

/// Reads a resource for the host, whose loader may be about to rewrite it and define it as a class.
Bytes readForHost(Mutator& mutator, std::string_view path, const FoundResource& found);

/// Reads a resource for UrlClassLoader::findResource(). The result remembers where it came from, so the resource keeps
/// its `file:` or `jar:` URL if a subclass passes it on unchanged.
Bytes readWithOrigin(Mutator& mutator, std::string_view path, const FoundResource& found);

}  // namespace classload::vm
