#include "api/subclass_loader.hpp"

#include <classload/byte_source.hpp>

#include "api/access.hpp"
#include "api/runtime_parts.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/loading.hpp"
#include "loader/path_loading.hpp"
#include "source/class_file_watch.hpp"
#include "source/source_label.hpp"

namespace classload::vm {
namespace {

thread_local LookupCall* innermostLookup = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)
/// Whether this thread is in a subclass's findResource() or findResources() on the library's behalf.
thread_local bool isAskedForResource = false;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

/// Owns the memory of a Bytes from readWithOrigin(). It is the deleter of that Bytes' owner, because std::get_deleter()
/// is how a shared_ptr<const void> can be asked for the type of what it holds.
struct ResourceOrigin {
  std::string path;
  FoundResource resource;
  /// A subclass may cache the content and return it again after the file has changed, so the URL is given out once,
  /// and not at all for what the subclass has read ahead of any request.
  std::unique_ptr<std::atomic<bool>> isTaken = std::make_unique<std::atomic<bool>>(!isAskedForResource);

  void operator()(const void* /*nothing*/) const {}
};

FoundResource resourceOf(Bytes content, std::string_view path, const Loader& loader) {
  const Bytes unlabeled = SourceLabel::strip(content);
  const auto* origin = std::get_deleter<ResourceOrigin>(Access::ownerOf(unlabeled));
  const bool isUnchanged = origin != nullptr && origin->path == path && origin->resource.bytes.size() == content.size();
  if (isUnchanged && !origin->isTaken->exchange(true)) return origin->resource;
  return {std::move(content), loader.name(), {}};
}

class SubclassLoader final : public StockLoader {
 public:
  SubclassLoader(ClassLoader& host, const DelegationRules& rules) : StockLoader(rules), host_(host) {}

  RuntimeClass* load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) override {
    const std::string className = binaryName(name);
    const LookupCall call(mutator, self, className, trail);
    std::optional<Class> found;
    try {
      found = outside(mutator, [&] {
        const ClassFileWatch watch(classFilePath(className));
        return Access::lookupClass(host_, className);
      });
    } catch (const ClassNotFoundException& miss) {
      trail.cause = std::make_shared<ClassNotFoundException>(miss);
    }
    for (Loader* searched : trail.searched) mutator.keep(searched->space());
    if (found) return &targetOf(mutator, *found);
    call.noteOwnMiss();
    return nullptr;
  }

  std::optional<std::vector<std::string>> classNames(Mutator& mutator) const override {
    return outside(mutator, [&] { return Access::classNames(host_); });
  }

 private:
  Delegation delegationFor(Mutator& mutator, std::string_view path) const override {
    return outside(mutator, [&] { return Access::delegationFor(host_, path); });
  }

  std::vector<std::string> otherLocations(Mutator& mutator) const override {
    return outside(mutator, [&] { return host_.locations(); });
  }

  std::vector<FoundResource> searchOwnResources(Mutator& mutator, Loader& self, std::string_view path,
                                                bool firstOnly) override {
    // A class that findResource() loads is a request of its own, even in the middle of a lookupClass().
    LookupCall* const outer = std::exchange(innermostLookup, nullptr);
    const bool wasAsked = std::exchange(isAskedForResource, true);
    const ScopeExit restore([&] {
      innermostLookup = outer;
      isAskedForResource = wasAsked;
    });
    return outside(mutator, [&] {
      std::vector<FoundResource> found;
      if (!firstOnly) {
        for (Bytes& content : Access::findResources(host_, path))
          found.push_back(resourceOf(std::move(content), path, self));
      } else if (std::optional<Bytes> first = Access::findResource(host_, path)) {
        found.push_back(resourceOf(std::move(*first), path, self));
      }
      return found;
    });
  }

  ClassLoader& host_;
};

}  // namespace

std::unique_ptr<StockLoader> makeSubclassLoader(ClassLoader& host, const DelegationRules& rules) {
  return std::make_unique<SubclassLoader>(host, rules);
}

LookupCall::LookupCall(Mutator& mutator, Loader& loader, std::string_view className, SearchTrail& trail)
    : mutator_(mutator),
      loader_(loader),
      className_(className),
      trail_(trail),
      outer_(std::exchange(innermostLookup, this)) {}

LookupCall::~LookupCall() { innermostLookup = outer_; }

LookupCall* LookupCall::lookingFor(const Mutator& mutator, std::string_view className) {
  LookupCall* call = innermostLookup;
  while (call != nullptr && &call->mutator_ != &mutator) call = call->outer_;  // those of other Runtimes
  return call != nullptr && call->className_ == className ? call : nullptr;
}

RuntimeClass* LookupCall::delegateTo(Loader& asked, std::string_view internalName) {
  const ClassFileWatch suspended;  // what `asked` reads is no original of the class that this loader may define
  const std::size_t before = trail_.searched.size();
  RuntimeClass* found = askLoader(mutator_, &loader_, asked, internalName, trail_);
  for (std::size_t index = before; index < trail_.searched.size(); ++index) {
    ClassSpace& space = trail_.searched[index]->space();
    if (!space.isPermanent())
      anchors_.push_back(RuntimeParts::of(mutator_).hostReferences().of(space).anchorFor(mutator_));
  }
  return found;
}

Bytes readForHost(Mutator& mutator, std::string_view path, const FoundResource& found) {
  Bytes content = readResource(mutator, found);
  const SafeRegion safe(mutator);  // the watch lets go of an earlier file, which may be the host's memory
  ClassFileWatch::noteRead(path, content);
  return content;
}

Bytes readWithOrigin(Mutator& mutator, std::string_view path, const FoundResource& found) {
  const Bytes content = readForHost(mutator, path, found);
  ResourceOrigin origin{std::string(path), {content, found.location, found.url}};
  return SourceLabel::carryOver(content, {std::shared_ptr<const void>(nullptr, std::move(origin)), content.span()});
}

}  // namespace classload::vm
