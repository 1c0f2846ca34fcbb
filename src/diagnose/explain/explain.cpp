#include <classload/explain.hpp>

#include "api/access.hpp"
#include "diagnose/explain/inventory.hpp"
#include "diagnose/explain/module_visibility.hpp"
#include "diagnose/own_events.hpp"
#include "loader/error_facts.hpp"
#include "loader/near_misses.hpp"

namespace classload::vm {
namespace {

bool failsAlike(ClassLoader& loader, std::string_view className, const JavaException& error) {
  try {
    loader.tryLoadClass(className);
    return false;
  } catch (const JavaException& other) {
    return other.javaType() == error.javaType() && other.message() == error.message();
  }
}

/// The loader that found a class but could not define it: the last that was asked and did not report a miss.
Loader* failedLoader(Thread& thread, std::string_view className, const Explanation& search) {
  std::vector<std::uint64_t> searching;
  for (const Event& step : search.steps) {
    if (step.kind == EventKind::Requested) searching.push_back(step.loaderId);
    if (step.kind == EventKind::NotFound) std::erase(searching, step.loaderId);
  }
  Loader* loader = searching.empty() ? nullptr : loaderWithId(thread, searching.back());
  // One Java loader asks another without an event.
  while (loader != nullptr && loader->kind() == LoaderKind::Java && loader->parent()->kind() == LoaderKind::Java &&
         failsAlike(*handleOf(thread, *loader->parent()), className, *search.error)) {
    loader = loader->parent();
  }
  return loader;
}

void addNearMisses(Thread& thread, Inventory& inventory, Loader& asked, Explanation& result) {
  const std::string missing = missingClassOf(*result.error);
  if (missing.empty()) return;
  Loader* missedBy = loaderWithId(thread, factsOf(*result.error).askedLoader.value_or(asked.id()));
  result.nearMisses = inventory.nearMisses(thread, missedBy != nullptr ? *missedBy : asked, missing);
  // The error lists near misses only from locations that were already open, so replace them with the full list.
  try {
    raiseWithNearMisses(*result.error, result.nearMisses);
  } catch (const JavaException& complete) {
    result.error = complete;
  }
}

/// Loads the class, and fills in the steps and the error. Returns null if it does not load.
const RuntimeClass* watchSearch(Thread& thread, Inventory& inventory, ClassLoader& loader, std::string_view className,
                                Explanation& result) {
  const RuntimeClass* found = nullptr;
  const OwnEvents events(thread.world().events);
  try {
    // A Java loader skips its dead URLs in silence. Listing them gives the events.
    for (Loader* each = &targetOf(thread, loader); each != nullptr; each = each->parent()) {
      if (each->kind() == LoaderKind::Java) inventory.contentsOf(thread, *each);
    }
    found = &targetOf(thread, loader.loadClass(className));
  } catch (const JavaException& error) {
    result.error = error;
  }
  for (const Event& event : events.all()) {
    if (event.kind == EventKind::Refused) continue;  // its class is the one that asked, and is no step of a search
    if (event.className == className || event.kind == EventKind::LocationSkipped) result.steps.push_back(event);
  }
  return found;
}

Explanation explainSearch(Thread& thread, ClassLoader& loader, std::string_view className) {
  Loader& asked = targetOf(thread, loader);
  Inventory inventory;
  Explanation result;
  const RuntimeClass* found = watchSearch(thread, inventory, loader, className, result);
  if (result.error) addNearMisses(thread, inventory, asked, result);
  if (found != nullptr) result.visibility = describeVisibility(thread, asked, *found);

  Loader* definer = found != nullptr ? &found->loader() : failedLoader(thread, className, result);
  if (definer == nullptr) return result;
  const std::vector<Copy> own = inventory.ownCopiesOf(thread, *definer, className);
  if (found == nullptr && own.empty()) return result;
  const Copy winner = found != nullptr ? inventory.copyOf(thread, *found) : own.front();
  result.winner = winner.place;
  result.isTransformed = found != nullptr && found->file.exists() && winner.bytes != found->file.keepWhole().bytes;

  std::vector<Copy> copies = inventory.copiesOf(thread, asked, className);
  if (!asked.isAtOrBelow(*definer)) copies.insert(copies.end(), own.begin(), own.end());
  for (const Copy& copy : copies) {
    if (copy.element == winner.element) continue;
    result.shadowed.push_back({copy.place, copy.bytes != winner.bytes, dependsOnOrder(thread, asked, winner, copy)});
  }
  return result;
}

}  // namespace
}  // namespace classload::vm

classload::Explanation classload::explain(ClassLoader& loader, std::string_view className) {
  return vm::enter(vm::threadRegistryOf(loader),
                   [&](vm::Thread& thread) { return vm::explainSearch(thread, loader, className); });
}
