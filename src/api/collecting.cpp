#include "api/collecting.hpp"

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"

namespace classload::vm {
namespace {

/// While it lasts, the host's pointers to a loader are not named as what keeps it alive.
class Asking {
 public:
  explicit Asking(HostReferences& references) : side_(references) { ++side_.askers; }
  Asking(const Asking&) = delete;
  Asking& operator=(const Asking&) = delete;
  ~Asking() { --side_.askers; }

 private:
  HostReferences& side_;
};

std::string describeWhatKeeps(Thread& thread, const std::shared_ptr<ClassLoader>& asked) {
  ClassSpace& space = targetOf(thread, *asked).space();
  if (space.isPermanent()) return concat("the Runtime -> loader \"", asked->name(), '"');
  HostReferences& references = RuntimeParts::of(thread).hostReferences().of(space);
  const Asking asking(references);
  std::string path;
  for (const std::string& step : thread.world().get<Heap>().pathTo(thread, space)) path += step + " -> ";
  if (!path.empty()) return concat(path, "loader \"", asked->name(), '"');
  // One share is the Runtime's own.
  return asked.use_count() > 1 + references.askers ? describeHeldLoader(*asked) : std::string();
}

}  // namespace

void collectAll(Thread& thread) {
  // Destroying a loader or a host's function may drop the last handle on another one, so collect again until nothing
  // more is unloaded.
  const HostReferenceTable& sides = RuntimeParts::of(thread).hostReferences();
  const auto dropped = [&] { return sides.dropped() + HostObjects::of(thread).dropped(); };
  for (std::size_t rounds = sides.size() + 2; rounds > 0; --rounds) {
    const std::uint64_t droppedBefore = dropped();
    thread.world().get<Loaders>().collect(thread);
    if (dropped() == droppedBefore) break;
  }
}

std::string whyAlive(Thread& thread, const std::shared_ptr<ClassLoader>& asked) {
  return !asked || Access::stateOf(*asked).isUnloaded ? std::string() : describeWhatKeeps(thread, asked);
}

}  // namespace classload::vm
