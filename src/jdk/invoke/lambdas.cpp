// LambdaMetafactory.metafactory and altMetafactory.

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "jdk/invoke/invoke_state.hpp"
#include "jdk/invoke/known_bootstraps.hpp"
#include "jdk/invoke/lambda_class.hpp"
#include "jdk/invoke/lambda_factory.hpp"
#include "jdk/invoke/member_names.hpp"
#include "jdk/jdk.hpp"
#include "jdk/reflect/boxing.hpp"
#include "link/initialization.hpp"
#include "loader/class_access.hpp"
#include "loader/definition.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

// The static arguments that both bootstrap methods have, and the flags that follow them in altMetafactory.
enum Argument : std::uint8_t { kErasedType, kTarget, kInstantiatedType, kCommonArguments };
constexpr std::uint32_t kIsSerializable = 1;
constexpr std::uint32_t kHasMarkers = 2;
constexpr std::uint32_t kHasBridges = 4;

constexpr unsigned kMaxCapturedSlots = 250;

LambdaSignature signatureAt(Thread& thread, const DynamicSite& site, std::size_t at) {
  const std::string_view descriptor = site.pool().methodType(site.arguments[at]);
  return {descriptor, resolveShape(thread, site.caller, descriptor)};
}

// Whether an ordinary instruction in a nestmate of the caller does what the handle would.
bool isCallableFromNestmate(const LambdaPlan& plan) {
  const RuntimeMethod& target = *plan.target;
  if (plan.targetClass->isArray() || isSignaturePolymorphic(target)) return false;
  if (target.flags().isProtected() && !inSameRuntimePackage(*target.owner, *plan.caller)) return false;
  return plan.targetKind != ReferenceKind::InvokeSpecial || (target.flags().isPrivate() && target.owner == plan.caller);
}

bool planTarget(Thread& thread, const DynamicSite& site, LambdaPlan& plan) {
  const auto [kind, memberIndex] = site.pool().methodHandle(site.arguments[kTarget]);
  if (isFieldKind(kind)) return false;
  const MemberRef member = site.pool().member(memberIndex);
  RuntimeClass& named = resolveClass(thread, site.caller, member.classIndex);
  if ((site.pool().tag(memberIndex) == Tag::InterfaceMethodref) != named.isInterface()) return false;
  plan.target = &resolveForHandle(thread, kind, {named, member.name, member.descriptor, &site.caller});
  plan.targetShape = resolveShape(thread, site.caller, member.descriptor);
  plan.targetClass = &named;
  plan.targetKind = kind;
  if (kind == ReferenceKind::NewInvokeSpecial) {
    plan.targetShape.result = &named;
  } else if (kind != ReferenceKind::InvokeStatic) {
    plan.targetShape.parameters.insert(plan.targetShape.parameters.begin(), &named);
  }
  return isCallableFromNestmate(plan);
}

std::optional<LambdaPlan> planLambda(Thread& thread, const DynamicSite& site) {
  // The new class names the caller, which a hidden one does not allow.
  if (site.caller.isHidden || !site.hasArgument(kErasedType, Tag::MethodType) ||
      !site.hasArgument(kTarget, Tag::MethodHandle) || !site.hasArgument(kInstantiatedType, Tag::MethodType) ||
      site.name.starts_with('<') || parameterSlots(site.descriptor) > kMaxCapturedSlots) {
    return std::nullopt;
  }
  LambdaPlan plan{.caller = &site.caller, .factory = resolveShape(thread, site.caller, site.descriptor)};
  plan.interfaces.push_back(plan.factory.result);
  plan.methodName = site.name;
  plan.methods.push_back(signatureAt(thread, site, kErasedType));
  if (!planTarget(thread, site, plan)) return std::nullopt;
  plan.instantiated = signatureAt(thread, site, kInstantiatedType);
  return plan;
}

void addInterface(LambdaPlan& plan, const RuntimeClass& interface) {
  if (std::find(plan.interfaces.begin(), plan.interfaces.end(), &interface) == plan.interfaces.end()) {
    plan.interfaces.push_back(&interface);
  }
}

// Reads a count at `at`, and then as many static arguments with that tag.
bool readList(const DynamicSite& site, std::size_t& at, Tag tag, FunctionRef<void(std::size_t)> read) {
  if (!site.hasArgument(at, Tag::Integer)) return false;
  for (std::uint32_t left = site.pool().bits32(site.arguments[at++]); left > 0; --left) {
    if (!site.hasArgument(at, tag)) return false;
    read(at++);
  }
  return true;
}

bool planOptions(Thread& thread, const DynamicSite& site, LambdaPlan& plan) {
  std::size_t at = kCommonArguments;
  if (!site.hasArgument(at, Tag::Integer)) return false;
  const std::uint32_t flags = site.pool().bits32(site.arguments[at++]);
  const auto addMarker = [&](std::size_t marker) {
    addInterface(plan, resolveClass(thread, site.caller, site.arguments[marker]));
  };
  const auto addBridge = [&](std::size_t bridge) { plan.methods.push_back(signatureAt(thread, site, bridge)); };
  if ((flags & kHasMarkers) != 0 && !readList(site, at, Tag::Class, addMarker)) return false;
  if ((flags & kHasBridges) != 0 && !readList(site, at, Tag::MethodType, addBridge)) return false;
  plan.isSerializable = (flags & kIsSerializable) != 0;
  return at == site.arguments.size();
}

// A conversion that cannot fail, but for unboxing null.
bool convertsSafely(Thread& thread, const RuntimeClass& from, const RuntimeClass& to) {
  if (from.type == 'V' || to.type == 'V') return &from == &to;
  if (to.isPrimitive()) return widens(from.isPrimitive() ? from.type : unboxedType(from), to.type);
  return (from.isPrimitive() ? bootClass(thread, boxName(from.type)) : from).isSubtypeOf(to);
}

// A result may be dropped, or be cast to what is wanted.
bool convertsAsResult(Thread& thread, const RuntimeClass& from, const RuntimeClass& to) {
  if (to.type == 'V') return true;
  const bool isCast = !from.isPrimitive() && (!to.isPrimitive() || unboxedType(from) == 'L');
  return isCast || convertsSafely(thread, from, to);
}

bool targetFits(Thread& thread, const LambdaPlan& plan) {
  const std::vector<RuntimeClass*>& captured = plan.factory.parameters;
  const std::vector<RuntimeClass*>& passed = plan.instantiated.shape.parameters;
  const std::vector<RuntimeClass*>& wanted = plan.targetShape.parameters;
  if (wanted.size() != captured.size() + passed.size()) return false;
  const bool hasReceiver = !plan.target->flags().isStatic() && !plan.target->isConstructor();
  for (std::size_t index = 0; index < wanted.size(); ++index) {
    const bool isCaptured = index < captured.size();
    const RuntimeClass& given = isCaptured ? *captured[index] : *passed[index - captured.size()];
    if (index == 0 && hasReceiver) {
      if (!given.isSubtypeOf(*wanted[index])) return false;
    } else if (isCaptured ? &given != wanted[index] : !convertsSafely(thread, given, *wanted[index])) {
      return false;
    }
  }
  return convertsAsResult(thread, *plan.targetShape.result, *plan.instantiated.shape.result);
}

bool isErasureOf(const MethodShape& erased, const MethodShape& instantiated) {
  return instantiated.result->isSubtypeOf(*erased.result) &&
         std::equal(instantiated.parameters.begin(), instantiated.parameters.end(), erased.parameters.begin(),
                    erased.parameters.end(), [](const RuntimeClass* exact, const RuntimeClass* general) {
                      return exact->isSubtypeOf(*general);
                    });
}

bool methodsFit(const LambdaPlan& plan) {
  for (auto method = plan.methods.begin(); method != plan.methods.end(); ++method) {
    const auto isSame = [&](const LambdaSignature& other) { return other.descriptor == method->descriptor; };
    if (!isErasureOf(method->shape, plan.instantiated.shape) || std::any_of(plan.methods.begin(), method, isSame)) {
      return false;
    }
  }
  return !plan.isSerializable || plan.methodName != "writeReplace";
}

// A lambda that is Serializable only through its interface must refuse to be written: the JDK sees to that.
bool settleInterfaces(Thread& thread, LambdaPlan& plan) {
  const RuntimeClass& serializable = bootClass(thread, "java/io/Serializable");
  bool inheritsSerializable = false;
  for (const RuntimeClass* interface : plan.interfaces) {
    if (!interface->isInterface() || interface->file.keepWhole().permittedSubclasses()) return false;
    inheritsSerializable = inheritsSerializable || interface->isSubtypeOf(serializable);
  }
  if (plan.isSerializable && !inheritsSerializable) addInterface(plan, serializable);
  return plan.isSerializable || !inheritsSerializable;
}

RuntimeClass& defineLambdaClass(Thread& thread, RuntimeClass& caller, const LambdaPlan& plan) {
  Jdk& jdk = Jdk::of(thread);
  std::string name = concat(caller.name, "$$Lambda");
  if (jdk.version() < 21) name += concat('$', ++jdk.invokeState().lambdaCount);
  Definition definition{.name = name, .bytes = writeLambdaClass(name, plan), .origin = *caller.origin};
  definition.origin.nestmate = &caller;
  definition.visibility = Visibility::HiddenStrong;
  definition.isJdkCode = true;
  RuntimeClass& type = defineClass(thread, caller.loader(), std::move(definition));
  initializeClass(thread, type, "a lambda");
  return type;
}

Slot capture(Thread& thread, const Executable& self, Slot* arguments) {
  RuntimeClass& type = *self.method->owner;
  Ref lambda = thread.newObject(type);
  for (const RuntimeField& field : type.fields) {
    if (field.type == 'L') {
      storeField(lambda, field.offset, arguments->as<Ref>());
    } else {
      storeSlot(lambda->addressAt(field.offset), field.type, *arguments);
    }
    arguments += slotsOf(field.type);
  }
  return Slot::of(lambda);
}

Slot soleInstance(Thread& /*thread*/, const Executable& self, Slot* /*arguments*/) {
  return Slot::of(soleInstanceOf(self));
}

std::optional<CallTarget> linkPlan(Thread& thread, const DynamicSite& site, LambdaPlan& plan) {
  if (!settleInterfaces(thread, plan) || !methodsFit(plan) || !targetFits(thread, plan)) return std::nullopt;
  RuntimeClass& type = defineLambdaClass(thread, site.caller, plan);
  if (!type.fields.empty()) return nativeTarget(type, kLambdaFactoryName, site.descriptor, capture, nullptr);
  return nativeTarget(type, kLambdaFactoryName, site.descriptor, soleInstance,
                      type.space->retain(thread.newObject(type)));
}

}  // namespace

std::optional<CallTarget> linkLambda(Thread& thread, const DynamicSite& site) {
  std::optional<LambdaPlan> plan = site.arguments.size() == kCommonArguments ? planLambda(thread, site) : std::nullopt;
  return plan ? linkPlan(thread, site, *plan) : std::nullopt;
}

std::optional<CallTarget> linkLambdaWithOptions(Thread& thread, const DynamicSite& site) {
  std::optional<LambdaPlan> plan = planLambda(thread, site);
  return plan && planOptions(thread, site, *plan) ? linkPlan(thread, site, *plan) : std::nullopt;
}

}  // namespace classload::vm
