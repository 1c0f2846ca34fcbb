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

HostSide::HostSide(ClassSpace& home, const std::shared_ptr<Gate>& gate) : space(home) {
  for (auto& anchor : anchors) anchor = std::make_shared<PaddedAnchor>(PaddedAnchor{{gate}});
}

bool HostSide::hasHandles() const {
  return std::any_of(anchors.begin(), anchors.end(), [](const auto& anchor) { return anchor.use_count() > 1; });
}

HostSide& HostSides::add(ClassSpace& space) {
  const std::lock_guard guard(mutex_);
  if (HostSide* side = space.hostSide.load(std::memory_order_relaxed)) return *side;
  HostSide& side = space.arena().make<HostSide>(space, gate_);
  sides_.push_back(&side);
  space.hostSide.store(&side, std::memory_order_release);
  return side;
}

std::shared_ptr<ClassLoader> HostSides::loaderOf(ClassSpace& space) {
  const HostSide& side = of(space);
  const std::lock_guard guard(mutex_);
  return side.loader;
}

std::shared_ptr<ClassLoader> HostSides::adopt(ClassSpace& space, const std::shared_ptr<ClassLoader>& candidate) {
  HostSide& side = of(space);
  const std::lock_guard guard(mutex_);
  if (!side.loader) side.loader = candidate;
  return side.loader;
}

std::size_t HostSides::size() const {
  const std::lock_guard guard(mutex_);
  return sides_.size();
}

// Threads outside the Runtime may copy and drop pointers meanwhile. Only a weak_ptr can bring a count up from one, and
// dropUnreached() sees to those.
void HostSides::traceRoots(Tracer& tracer) {
  for (const HostSide* side : sides_) {
    if (side->hasHandles()) {
      if (tracer.wantsNames()) tracer.nameRoots("a Class or Method handle held by the host");
      tracer.mark(side->space);
    } else if (side->loader.use_count() > 1 && !(tracer.wantsNames() && side->askers > 0)) {
      if (tracer.wantsNames()) tracer.nameRoots(describeHeldLoader(*side->loader));
      tracer.mark(side->space);
    }
  }
}

void HostSides::dropUnreached(const Tracer& tracer) {
  dropped_ += std::erase_if(sides_, [&](const HostSide* side) {
    if (side->space.isPermanent() || tracer.isLive(side->space)) return false;
    if (side->loader) Access::stateOf(*side->loader).markUnloaded();
    return true;
  });
}

}  // namespace classload::vm
