#include "link/selection.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/member_lookup.hpp"
#include "link/member_names.hpp"
#include "loader/class_access.hpp"

namespace classload::vm {
namespace {

constexpr unsigned kNotVirtual = acc::kPrivate | acc::kStatic;
constexpr unsigned kVisibleToSubclasses = acc::kPublic | acc::kProtected;

std::vector<RuntimeMethod*> defaultMethodsFor(const RuntimeClass& type, const RuntimeMethod& resolved) {
  std::vector<RuntimeMethod*> methods = maximallySpecificMethods(type, resolved.name(), resolved.descriptor());
  std::erase_if(methods, [](const RuntimeMethod* method) { return method->flags().isAbstract(); });
  return methods;
}

std::string withModifier(const RuntimeMethod& method, std::string quoted) {
  return method.flags().isAbstract() ? quoted.insert(1, "abstract ") : quoted;
}

[[noreturn]] void throwUnimplemented(const RuntimeClass& receiver, const RuntimeMethod& resolved,
                                     const RuntimeMethod* selected) {
  std::string message = concat("Receiver class ", receiver.binaryName(),
                               " does not define or inherit an implementation of the resolved method ",
                               withModifier(resolved, quoteMethod("", resolved.name(), resolved.descriptor())), " of ",
                               kindOf(*resolved.owner), ' ', resolved.owner->binaryName(), '.');
  if (selected != nullptr && selected != &resolved) {
    message += concat(" Selected method is ", withModifier(*selected, quoteMethod(*selected)), '.');
  }
  throw AbstractMethodError(message, concat("  receiver  ", describeWithOrigin(receiver), "\n  declarer  ",
                                            describeWithOrigin(*resolved.owner)));
}

}  // namespace

bool canOverride(const RuntimeMethod& method, const RuntimeMethod& inherited) {
  if (method.flags().has(kNotVirtual) || inherited.flags().has(kNotVirtual)) return false;
  const RuntimeClass& ancestor = *inherited.owner;
  if (inherited.flags().has(kVisibleToSubclasses) || inSameRuntimePackage(*method.owner, ancestor)) return true;
  // A package-private method can be overridden from another package only through an override in a class in between.
  for (const RuntimeClass* between = method.owner->superclass; between != nullptr && between != &ancestor;
       between = between->superclass) {
    if (!inSameRuntimePackage(*between, ancestor)) continue;
    const RuntimeMethod* widened = between->findMethod(inherited.name(), inherited.descriptor());
    if (widened != nullptr && !widened->flags().isStatic() && widened->flags().has(kVisibleToSubclasses)) return true;
  }
  return false;
}

RuntimeMethod* trySelectMethod(const RuntimeClass& receiver, RuntimeMethod& resolved) {
  if (resolved.flags().isPrivate()) return &resolved;
  for (const RuntimeClass* type = &receiver; type != nullptr; type = type->superclass) {
    if (type == resolved.owner) return &resolved;
    RuntimeMethod* method = type->findMethod(resolved.name(), resolved.descriptor());
    if (method != nullptr && canOverride(*method, resolved)) return method;
  }
  const std::vector<RuntimeMethod*> defaults = defaultMethodsFor(receiver, resolved);
  return defaults.size() == 1 ? defaults.front() : nullptr;
}

void refuseConflictingDefaults(const RuntimeClass& type, const RuntimeMethod& resolved) {
  const std::vector<RuntimeMethod*> defaults = defaultMethodsFor(type, resolved);
  if (defaults.size() < 2) return;
  std::string message = "Conflicting default methods:";
  for (const RuntimeMethod* method : defaults) {
    message += concat(' ', modifiedToUtf8(method->owner->name), '.', modifiedToUtf8(method->name()));
  }
  throw IncompatibleClassChangeError(message, "inherited by " + describeWithOrigin(type));
}

RuntimeMethod& selectMethod(const RuntimeClass& receiver, RuntimeMethod& resolved) {
  RuntimeMethod* selected = trySelectMethod(receiver, resolved);
  if (selected == nullptr) {
    refuseConflictingDefaults(receiver, resolved);
    throwUnimplemented(receiver, resolved, nullptr);
  }
  if (selected->flags().isAbstract()) throwUnimplemented(receiver, resolved, selected);
  return *selected;
}

void checkImplementation(const RuntimeClass& receiver, RuntimeMethod& resolved) {
  const RuntimeMethod* selected = trySelectMethod(receiver, resolved);
  if (selected == nullptr || selected == &resolved || selected->flags().isPublic()) return;
  throw IllegalAccessError(
      quoteMethod(receiver, *selected),
      concat("it implements a method of ", describeWithOrigin(*resolved.owner), " but is not public"));
}

void checkSpecialReceiver(const RuntimeClass& receiver, const RuntimeClass& user) {
  if (receiver.isSubtypeOf(user)) return;
  throw IllegalAccessError(concat("Receiver class ", receiver.binaryName(),
                                  " must be the current class or a subtype of interface ", user.binaryName()));
}

}  // namespace classload::vm
