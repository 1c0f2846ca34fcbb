#pragma once

#include "api/host_references.hpp"
#include "loader/loader_delegate.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// A request that a host's loader is working on. The public virtuals have no parameter for the search's trail or for
/// a resource's URL, so these travel with the thread.
struct HostRequest {
  HostRequest(Thread& worker, Loader& asked, std::string_view wanted, SearchTrail* searchTrail)
      : thread(worker),
        outer(std::exchange(worker.hostRequest, this)),
        loader(asked),
        name(wanted),
        trail(searchTrail) {}
  HostRequest(const HostRequest&) = delete;
  HostRequest& operator=(const HostRequest&) = delete;
  ~HostRequest() { thread.hostRequest = outer; }

  /// The innermost request of `thread` if it is for the class of this binary name; else null.
  static HostRequest* forClass(const Thread& thread, std::string_view className) {
    HostRequest* request = thread.hostRequest;
    return request != nullptr && request->trail != nullptr && request->name == className ? request : nullptr;
  }

  /// One step of delegation to `asked`. Null is a miss.
  RuntimeClass* delegateTo(Loader& asked, std::string_view internalName);
  /// Notes that the loader's own search has missed.
  void noteOwnMiss() const;

  Thread& thread;
  HostRequest* outer;
  Loader& loader;
  /// A binary name, or a resource's path.
  std::string_view name;
  /// Null if a resource is wanted.
  SearchTrail* trail;
  /// Keeps the loaders on the trail while host code runs.
  std::vector<std::shared_ptr<const Anchor>> anchors;
  /// The resources that a UrlClassLoader has read meanwhile.
  std::vector<FoundResource> resources;
};

/// A second base for our own subclasses of UrlClassLoader that override neither findResource() nor findResources().
/// Java code can then find their resources without reading them.
class ServesPathResources {
 protected:
  ~ServesPathResources() = default;
};

/// The behaviour of a host's loader: it calls the virtuals of `host`, which must live as long as the Loader.
std::unique_ptr<LoaderDelegate> makeHostDelegate(ClassLoader& host);

/// Whom `loader` asks besides itself.
Loader& upstreamOf(const Mutator& mutator, const Loader& loader, Delegation delegation);

}  // namespace classload::vm
