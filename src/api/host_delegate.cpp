#include "api/host_delegate.hpp"

#include <classload/byte_source.hpp>
#include <classload/loaders.hpp>

#include <algorithm>
#include <typeinfo>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/loading.hpp"
#include "loader/path_loading.hpp"

namespace classload::vm {
namespace {

std::vector<FoundResource> ownResources(Thread& thread, Loader& self, ClassLoader& host, std::string_view path,
                                        bool firstOnly) {
  // The virtuals deal in content. Where none is overridden, nothing need be read to be listed.
  if (typeid(host) == typeid(UrlClassLoader) || dynamic_cast<const ServesPathResources*>(&host) != nullptr) {
    return findResourcesOnPath(thread, *Access::stateOf(host).searchPath, path, firstOnly);
  }
  const HostRequest request(thread, self, path, nullptr);
  return outside(thread, [&] {
    std::vector<Bytes> contents;
    if (!firstOnly) {
      contents = Access::findResources(host, path);
    } else if (std::optional<Bytes> first = Access::findResource(host, path)) {
      contents.push_back(std::move(*first));
    }
    // Bytes that a subclass has passed on untouched keep their place and their URL.
    std::vector<FoundResource> found;
    auto unmatched = request.resources.begin();
    for (Bytes& content : contents) {
      const auto read = std::find_if(unmatched, request.resources.end(), [&](const FoundResource& each) {
        return each.bytes.data() == content.data() && each.bytes.size() == content.size();
      });
      if (read == request.resources.end()) {
        found.push_back({std::move(content), self.name(), {}});
      } else {
        found.push_back(*read);
        unmatched = read + 1;
      }
    }
    return found;
  });
}

std::string describeOwnMiss(Mutator& mutator, const ClassLoader& host) {
  if (const SearchPath* path = Access::stateOf(host).searchPath.get()) return describeMissOnPath(mutator, *path);
  std::string places;
  for (const std::string& location : outside(mutator, [&] { return host.locations(); })) {
    places += concat(places.empty() ? "" : ", ", "not in ", location);
  }
  return places.empty() ? "has no such class of its own" : places;
}

class HostDelegate final : public LoaderDelegate {
 public:
  explicit HostDelegate(ClassLoader& host) : host_(host) {}

  RuntimeClass* load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override {
    const std::string className = binaryName(name);
    HostRequest request(Thread::of(mutator), self, className, &trail);
    std::optional<Class> found;
    try {
      found = outside(mutator, [&] { return Access::lookupClass(host_, className); });
    } catch (const ClassNotFoundException& miss) {
      trail.cause = std::make_shared<ClassNotFoundException>(miss);
    }
    for (Loader* searched : trail.searched) mutator.keep(searched->space());
    if (found) return &targetOf(mutator, *found);
    request.noteOwnMiss();
    return nullptr;
  }

  std::vector<FoundResource> findResources(Mutator& mutator, Loader& self, std::string_view path, bool firstOnly,
                                           bool ownOnly) override {
    if (ownOnly) return ownResources(Thread::of(mutator), self, host_, path, firstOnly);
    const Delegation delegation = outside(mutator, [&] { return Access::delegationFor(host_, path); });
    Loader& upstream = upstreamOf(mutator, self, delegation);
    const bool ownFirst = delegation == Delegation::ChildFirst;

    std::vector<FoundResource> found;
    for (const bool own : {ownFirst, !ownFirst}) {
      if (firstOnly && !found.empty()) break;
      mutator.recurse([&] {
        auto more = own ? ownResources(Thread::of(mutator), self, host_, path, firstOnly)
                        : delegateOf(upstream).findResources(mutator, upstream, path, firstOnly, false);
        std::move(more.begin(), more.end(), std::back_inserter(found));
      });
    }
    return found;
  }

  std::string describeMiss(Mutator& mutator, std::string_view name) override {
    std::string miss = describeOwnMiss(mutator, host_);
    const std::string path = classFilePath(binaryName(name));
    if (outside(mutator, [&] { return Access::delegationFor(host_, path); }) == Delegation::Isolated) {
      miss += "; it does not show this package of its parent";
    }
    return miss;
  }

  const SearchPath* ownPath() const override {
    const LoaderState& state = Access::stateOf(host_);
    return state.loader.load(std::memory_order_acquire) == nullptr ? nullptr : state.searchPath.get();
  }

 private:
  // The Loader's space owns it.
  ClassLoader& host_;
};

}  // namespace

RuntimeClass* HostRequest::delegateTo(Loader& asked, std::string_view internalName) {
  const std::size_t before = trail->searched.size();
  RuntimeClass* found = askLoader(thread, &loader, asked, internalName, *trail);
  for (std::size_t index = before; index < trail->searched.size(); ++index) {
    ClassSpace& space = trail->searched[index]->space();
    if (!space.isPermanent()) anchors.push_back(RuntimeParts::of(thread).hostReferences().of(space).anchorFor(thread));
  }
  return found;
}

void HostRequest::noteOwnMiss() const {
  std::vector<Loader*>& searched = trail->searched;
  if (std::find(searched.begin(), searched.end(), &loader) == searched.end()) searched.push_back(&loader);
}

std::unique_ptr<LoaderDelegate> makeHostDelegate(ClassLoader& host) { return std::make_unique<HostDelegate>(host); }

Loader& upstreamOf(const Mutator& mutator, const Loader& loader, Delegation delegation) {
  Loader& parent = *loader.parent();
  return delegation == Delegation::Isolated && !parent.isBootstrap() ? mutator.world().get<Loaders>().platform()
                                                                     : parent;
}

}  // namespace classload::vm
