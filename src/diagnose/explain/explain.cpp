#include <classload/explain.hpp>

#include "api/access.hpp"
#include "api/runtime_parts.hpp"
#include "diagnose/explain/copies.hpp"
#include "diagnose/own_events.hpp"
#include "loader/definition.hpp"
#include "loader/error_facts.hpp"

namespace classload {
namespace {

/// Finds the class file that a search found but could not define. It is the first copy of the last loader that was
/// asked and did not report a miss.
std::optional<vm::Copy> failedCopy(vm::Thread& thread, vm::Loader& asked, std::string_view className,
                                   const std::vector<Event>& steps) {
  std::vector<std::uint64_t> searching;
  for (const Event& step : steps) {
    if (step.kind == EventKind::Requested) searching.push_back(step.loaderId);
    if (step.kind == EventKind::NotFound) std::erase(searching, step.loaderId);
  }
  for (vm::Loader* loader = &asked; loader != nullptr && !searching.empty(); loader = loader->parent()) {
    if (loader->id() != searching.back()) continue;
    const std::vector<vm::Copy> copies = vm::copiesOf(thread, *loader, className);
    if (!copies.empty() && copies.front().place.loaderName == loader->name()) return copies.front();
  }
  return std::nullopt;
}

}  // namespace

Explanation explain(ClassLoader& loader, std::string_view className) {
  return vm::enterWith(loader, [&](vm::Thread& thread, vm::Loader& asked) {
    Explanation result;
    std::optional<vm::Copy> winner;
    const vm::OwnEvents events(thread.world().events);
    try {
      const vm::RuntimeClass& found = vm::targetOf(thread, loader.loadClass(className));
      winner = {vm::placeOf(found), found.file.exists() ? found.file.keepWhole().bytes : Bytes(),
                found.origin->element};
    } catch (const JavaException& error) {
      result.error = error;
    }
    for (const Event& event : events.all()) {
      if (event.kind == EventKind::Refused) continue;  // its class is the one that asked, and is no step of a search
      if (event.className == className || event.kind == EventKind::LocationSkipped) result.steps.push_back(event);
    }
    if (const std::string missing = result.error ? vm::missingClassOf(*result.error) : ""; !missing.empty()) {
      result.nearMisses = vm::RuntimeParts::of(thread).nearMisses().find(thread, missing);
      // The error lists near misses only from locations that were already open, so replace them with the full list.
      try {
        vm::raiseWithNearMisses(*result.error, result.nearMisses);
      } catch (const JavaException& complete) {
        result.error = complete;
      }
    }
    if (!winner) winner = failedCopy(thread, asked, className, result.steps);
    if (!winner) return result;
    result.winner = winner->place;
    for (const vm::Copy& copy : vm::copiesOf(thread, asked, className)) {
      if (copy.element == winner->element) continue;
      result.shadowed.push_back(
          {copy.place, copy.bytes != winner->bytes, vm::dependsOnOrder(thread, asked, *winner, copy)});
    }
    return result;
  });
}

}  // namespace classload
