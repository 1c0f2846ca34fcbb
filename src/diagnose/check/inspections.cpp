#include "diagnose/check/inspections.hpp"

#include <algorithm>

#include "diagnose/check/declared_classes.hpp"
#include "diagnose/check/inspect/declarations.hpp"
#include "diagnose/check/inspect/enum_switches.hpp"
#include "diagnose/check/inspect/jdk_limits.hpp"
#include "diagnose/check/inspect/lambdas.hpp"
#include "diagnose/check/inspect/misfits.hpp"
#include "diagnose/check/inspect/reflective_calls.hpp"
#include "diagnose/check/inspect/services.hpp"
#include "diagnose/check/inspect/web_xml.hpp"

namespace classload::vm {

void Inspections::inspectMethod(Mutator& mutator, RuntimeMethod& method, std::vector<Problem>& problems) {
  const Inspector inspector{mutator, lookup_, method.owner->loader(), problems};
  followValues(method, [&](const FlowStep& step) {
    inspectFit(inspector, method, step);
    if (step.opcode == Opcode::Invokedynamic) {
      inspectLambda(inspector, method, step);
    } else if (isBetween(step.opcode, Opcode::Invokevirtual, Opcode::Invokeinterface)) {
      inspectReflectiveCall(inspector, method, step);
      inspectJdkCall(inspector, method, step);
      inspectEnumSwitch(inspector, method, step);
    }
  });
  // If no class is named as the one to start, any that has a `main` may be.
  if (method.name() == "main" && options_.mainClass.empty() && !isStarted(*method.owner))
    inspectMainClass(inspector, *method.owner);
}

void Inspections::inspectClass(Mutator& mutator, RuntimeClass& type, std::vector<Problem>& problems) {
  const Inspector inspector{mutator, lookup_, type.loader(), problems};
  if (isStarted(type)) inspectMainClass(inspector, type);
  inspectDeclarations(inspector, type);
}

std::vector<Problem> Inspections::inspectLoader(Mutator& mutator, Loader& loader) {
  std::vector<Problem> problems = findAbsentDeclaredClasses(mutator, loader);
  if (options_.stage < CheckStage::Resolve) return problems;
  const Inspector inspector{mutator, lookup_, loader, problems};
  inspectServices(inspector, inventory_.contentsOf(mutator, loader));
  inspectWebXml(inspector, inventory_);
  return problems;
}

bool Inspections::isStarted(const RuntimeClass& type) const {
  if (!options_.mainClass.empty()) return type.binaryName() == options_.mainClass;
  return !options_.entryClasses.empty() && std::ranges::count(options_.entryClasses, type.binaryName()) != 0;
}

}  // namespace classload::vm
