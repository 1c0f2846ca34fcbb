#include "api/host_references.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

/// Keeps the counts of two anchors out of one cache line.
struct PaddedAnchor : Anchor {
  std::array<std::byte, 48> padding{};
};

}  // namespace

HostReferences::HostReferences(ClassSpace& home, const std::shared_ptr<ThreadRegistry>& threadRegistry) : space(home) {
  for (auto& anchor : anchors) anchor = std::make_shared<PaddedAnchor>(PaddedAnchor{{threadRegistry}});
}

bool HostReferences::hasHandles() const {
  return std::any_of(anchors.begin(), anchors.end(), [](const auto& anchor) { return anchor.use_count() > 1; });
}

HostReferences& HostReferenceTable::add(ClassSpace& space) {
  const std::lock_guard guard(mutex_);
  if (auto* references = space.hostReferences.get<HostReferences>()) return *references;
  HostReferences& references = space.arena().make<HostReferences>(space, threadRegistry_);
  entries_.push_back(&references);
  space.hostReferences.set(&references);
  return references;
}

std::shared_ptr<ClassLoader> HostReferenceTable::loaderOf(ClassSpace& space) {
  const HostReferences& references = of(space);
  const std::lock_guard guard(mutex_);
  return references.loader;
}

std::shared_ptr<ClassLoader> HostReferenceTable::adopt(ClassSpace& space,
                                                       const std::shared_ptr<ClassLoader>& candidate) {
  HostReferences& references = of(space);
  const std::lock_guard guard(mutex_);
  if (!references.loader) references.loader = candidate;
  return references.loader;
}

void HostReferenceTable::withdraw(const HostReferences* references) {
  const std::lock_guard guard(mutex_);
  std::erase(entries_, references);
}

std::size_t HostReferenceTable::size() const {
  const std::lock_guard guard(mutex_);
  return entries_.size();
}

// Host threads may copy and drop pointers during a collection. That is safe: only locking a weak_ptr can raise a count
// from one, and dropUnreached() marks such a loader as unloaded.
void HostReferenceTable::traceRoots(Tracer& tracer) {
  for (const HostReferences* references : entries_) {
    if (references->hasHandles()) {
      if (tracer.wantsNames()) tracer.nameRoots("a Class or Method handle held by the host");
      tracer.mark(references->space);
    } else if (references->loader.use_count() > 1 && !(tracer.wantsNames() && references->askers > 0)) {
      if (tracer.wantsNames()) tracer.nameRoots(describeHeldLoader(*references->loader));
      tracer.mark(references->space);
    }
  }
}

void HostReferenceTable::dropUnreached(const Tracer& tracer) {
  dropped_ += std::erase_if(entries_, [&](const HostReferences* references) {
    if (references->space.isPermanent() || tracer.isLive(references->space)) return false;
    if (references->loader) Access::stateOf(*references->loader).markUnloaded();
    return true;
  });
}

}  // namespace classload::vm
