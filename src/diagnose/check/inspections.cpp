#include "diagnose/check/inspections.hpp"

#include "diagnose/check/declared_classes.hpp"

namespace classload::vm {

void Inspections::inspectMethod(Mutator&, RuntimeMethod&, std::vector<Problem>&) {}

void Inspections::inspectClass(Mutator&, RuntimeClass&, std::vector<Problem>&) {}

std::vector<Problem> Inspections::inspectLoader(Mutator& mutator, Loader& loader) {
  return findAbsentDeclaredClasses(mutator, loader);
}

}  // namespace classload::vm
