#include <classload/explain.hpp>

#include "api/access.hpp"
#include "api/machine.hpp"
#include "diagnose/copies.hpp"
#include "diagnose/own_events.hpp"
#include "loader/definition.hpp"

namespace classload {

Explanation explain(ClassLoader& loader, std::string_view className) {
  return vm::enterWith(loader, [&](vm::Thread& thread, vm::Loader& asked) {
    Explanation result;
    const vm::RuntimeClass* found = nullptr;
    const vm::OwnEvents events(thread.world().events);
    try {
      found = &vm::targetOf(thread, loader.loadClass(className));
      result.winner = vm::placeOf(*found);
    } catch (const JavaException& error) {
      result.error = error;
    }
    for (const Event& event : events.all()) {
      if (event.className == className || event.kind == EventKind::LocationSkipped) result.steps.push_back(event);
    }
    if (const std::string missing = result.error ? vm::missingClassOf(*result.error) : ""; !missing.empty()) {
      result.nearMisses = vm::Machine::of(thread).nearMisses().find(thread, missing);
    }
    if (found == nullptr || found->file == nullptr) return result;
    for (const vm::Copy& copy : vm::copiesOf(thread, asked, className)) {
      if (copy.element != found->origin->element)
        result.shadowed.push_back({copy.place, copy.bytes != found->file->bytes});
    }
    return result;
  });
}

}  // namespace classload
