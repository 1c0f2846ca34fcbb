#include "diagnose/check/inspect/call_severity.hpp"

#include <algorithm>

#include "diagnose/check/error_handlers.hpp"
#include "diagnose/check/references.hpp"
#include "link/engine.hpp"

namespace classload::vm {
namespace {

/// Whether its own class calls `method`, and only where it catches `error`.
bool isCaughtByOwnCallers(Mutator& mutator, const RuntimeMethod& method, const JavaException& error) {
  const ClassFile& file = method.owner->file.keepWhole();
  std::size_t calls = 0;
  std::size_t caught = 0;
  for (const RuntimeMethod& caller : method.owner->methods) {
    forEachReference(caller, [&](const Reference& reference) {
      if (!reference.isCall() || reference.className != file.name()) return;
      const MemberRef called = file.pool.member(reference.index);
      if (method.name() != called.name || method.descriptor() != called.descriptor) return;
      ++calls;
      if (recoversFrom(mutator, caller, reference.offset, error)) ++caught;
    });
  }
  return calls != 0 && caught == calls;
}

/// Whether `method` names the error in its `throws`, and so tells its callers to expect it. `throws Exception` does
/// not.
bool announces(Mutator& mutator, const RuntimeMethod& method, const JavaException& error) {
  const ClassFile& file = method.owner->file.keepWhole();
  return std::ranges::any_of(file.declaredExceptions(*method.info), [&](std::uint16_t index) {
    const std::string_view name = file.pool.className(index);
    return name != "java/lang/Exception" && name != "java/lang/Throwable" &&
           mutator.world().get<Engine>().isInstance(mutator, error, name);
  });
}

/// Its handlers stand around the call of doPrivileged, in another class.
bool isPrivilegedAction(const RuntimeMethod& method) {
  return method.name() == "run" && std::ranges::any_of(method.owner->interfaces, [](const RuntimeClass* type) {
           return std::string_view(type->name).starts_with("java/security/Privileged");
         });
}

std::string_view whyItMayPass(Mutator& mutator, const RuntimeMethod& method, const FlowStep& step,
                              const JavaException& error) {
  if (step.isGuarded) return "a test before it may keep the call from being made";
  if (method.name() == "main" || method.name() == "<clinit>") return {};
  if (announces(mutator, method, error) || isPrivilegedAction(method) || isCaughtByOwnCallers(mutator, method, error))
    return "the method's callers may catch it";
  return {};
}

}  // namespace

void weighFailedCall(Mutator& mutator, const RuntimeMethod& method, const FlowStep& step, Problem& problem) {
  problem.isHandled = recoversFrom(mutator, method, step.offset, problem.error);
  if (problem.isHandled) return;
  if (method.flags().isPrivate() && isCaughtByOwnCallers(mutator, method, problem.error)) {
    problem.isHandled = true;
  } else if (const std::string_view why = whyItMayPass(mutator, method, step, problem.error); !why.empty()) {
    problem.isReflective = true;
    problem.notes.push_back({"may pass", std::string(why)});
  }
}

}  // namespace classload::vm
