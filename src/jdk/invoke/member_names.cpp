#include "jdk/invoke/member_names.hpp"

#include "jdk/boot/class_context.hpp"
#include "jdk/invoke/linkers.hpp"
#include "jdk/invoke/method_types.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/field_offsets.hpp"
#include "jdk/reflect/boxing.hpp"
#include "jdk/reflect/java_arrays.hpp"
#include "jdk/reflect/members.hpp"
#include "link/engine.hpp"
#include "link/linking.hpp"
#include "loader/loading.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

// The bits of MemberName.flags above the modifiers.
constexpr std::int32_t kIsMethod = 0x10000;
constexpr std::int32_t kIsConstructor = 0x20000;
constexpr std::int32_t kIsField = 0x40000;
constexpr std::int32_t kIsCallerSensitive = 0x100000;
constexpr std::int32_t kIsTrustedFinal = 0x200000;
constexpr int kKindShift = 24;
constexpr std::int32_t kKindMask = 0xF;

// Lookup.UNCONDITIONAL: the public lookup, which speaks for no loader.
constexpr std::int32_t kUnconditionalMode = 0x20;

std::int32_t flagsOf(Thread& thread, Ref self) { return getField<std::int32_t>(thread, self, "flags"); }

void fill(Thread& thread, Ref self, void* member, RuntimeClass& holder, ReferenceKind kind, std::int32_t flags) {
  setField(self, "clazz", mirrorOf(thread, holder));
  setField(self, "flags", flags | static_cast<std::int32_t>(kind) << kKindShift);
  self->setPeer(member);
}

void fillWithField(Thread& thread, Ref self, RuntimeField& field, bool isSetter) {
  prepareField(thread, field, nullptr);
  const ReferenceKind getter = field.flags().isStatic() ? ReferenceKind::GetStatic : ReferenceKind::GetField;
  const ReferenceKind setter = field.flags().isStatic() ? ReferenceKind::PutStatic : ReferenceKind::PutField;
  fill(thread, self, &field, *field.owner, isSetter ? setter : getter,
       kIsField | modifiersOf(field) | (isTrustedFinal(field) ? kIsTrustedFinal : 0));
}

// The kind says how the method is called: InvokeSpecial stands for every instance method that needs no selection.
void fillWithMethod(Thread& thread, Ref self, RuntimeMethod& method, RuntimeClass& named, bool isSpecial) {
  const AccessFlags flags = method.flags();
  RuntimeClass* holder = method.owner;
  ReferenceKind kind = ReferenceKind::InvokeVirtual;
  if (flags.isStatic()) {
    kind = ReferenceKind::InvokeStatic;
  } else if (isSpecial || method.isConstructor() || flags.isPrivate() || flags.isFinal() || holder->flags.isFinal()) {
    kind = ReferenceKind::InvokeSpecial;
  } else if (holder->isInterface() && named.isInterface()) {
    kind = ReferenceKind::InvokeInterface;
  } else if (holder->isInterface()) {
    holder = &named;
  }
  fill(thread, self, &method, *holder, kind,
       (method.isConstructor() ? kIsConstructor : kIsMethod) | modifiersOf(method) |
           (isCallerSensitive(method) ? kIsCallerSensitive : 0));
}

void initFromReflection(Thread& thread, Ref self, Ref reflected) {
  requireNonNull(self);
  if (requireNonNull(reflected)->type().name == "java/lang/reflect/Field") {
    fillWithField(thread, self, reflectedField(thread, reflected), false);
    return;
  }
  // The JDK deals with a signature-polymorphic method itself when it finds the MemberName still empty.
  RuntimeMethod& method = reflectedMethod(thread, reflected);
  if (!isSignaturePolymorphic(method)) fillWithMethod(thread, self, method, *method.owner, false);
}

template <class Member>
void expandFrom(Thread& thread, Ref self, const Member& member) {
  if (getField(thread, self, "clazz") == nullptr) setField(self, "clazz", mirrorOf(thread, *member.owner));
  if (getField(thread, self, "name") == nullptr) setField(self, "name", internedString(thread, member.name()));
  if (getField(thread, self, "type") == nullptr) setField(self, "type", internedString(thread, member.descriptor()));
}

void expand(Thread& thread, Ref self) {
  if ((flagsOf(thread, requireNonNull(self)) & kIsField) != 0) {
    expandFrom(thread, self, memberOf<RuntimeField>(self));
  } else {
    expandFrom(thread, self, memberOf<RuntimeMethod>(self));
  }
}

void resolveMember(Thread& thread, Ref self, RuntimeClass* user, bool addsConstraints) {
  Ref mirror = getField(thread, self, "clazz");
  Ref nameObject = getField(thread, self, "name");
  Ref type = getField(thread, self, "type");
  if (mirror == nullptr || nameObject == nullptr || type == nullptr) {
    throwJava("java.lang.IllegalArgumentException", "nothing to resolve");
  }
  const std::int32_t flags = flagsOf(thread, self);
  const bool isField = (flags & kIsField) != 0;
  const auto kind = static_cast<ReferenceKind>(flags >> kKindShift & kKindMask);
  const std::string name = toModifiedUtf8(nameObject);
  const std::string descriptor = descriptorFor(thread, type);
  RuntimeClass& named = classOf(mirror).isArray() ? *classOf(mirror).superclass : classOf(mirror);
  if (named.isPrimitive() || name == "<clinit>") {
    if (isField) throw NoSuchFieldError("field resolution failed");
    throw NoSuchMethodError("method resolution failed");
  }
  linkClass(thread, named);

  // The JDK checks access to a field itself.
  const MemberQuery query{named, name, descriptor, user, !isField, addsConstraints};
  if (isField) {
    const bool isSetter = kind == ReferenceKind::PutField || kind == ReferenceKind::PutStatic;
    fillWithField(thread, self, resolveField(thread, query), isSetter);
  } else if (RuntimeMethod* linker = findLinker(thread, named, name, descriptor)) {
    fillWithMethod(thread, self, *linker, named, false);
  } else {
    RuntimeMethod& method = resolveForHandle(thread, kind, query);
    if (isSignaturePolymorphic(method)) throw NoSuchMethodError("method resolution failed");
    fillWithMethod(thread, self, method, named, kind == ReferenceKind::InvokeSpecial);
  }
}

Ref resolve(Thread& thread, Ref self, Ref caller, std::int32_t lookupMode, bool isSpeculative) {
  if (requireNonNull(self)->peer<void>() != nullptr) return self;
  try {
    RuntimeClass* user = caller != nullptr && classOf(caller).file.exists() ? &classOf(caller) : nullptr;
    resolveMember(thread, self, user, (lookupMode & kUnconditionalMode) == 0);
    return self;
  } catch (const LinkageError&) {
    if (!isSpeculative) throw;
    return nullptr;
  }
}

const RuntimeField& resolvedField(Thread& thread, Ref self, bool isStatic) {
  if ((flagsOf(thread, requireNonNull(self)) & kIsField) == 0 ||
      memberOf<RuntimeField>(self).flags().isStatic() != isStatic) {
    throwJava("java.lang.InternalError", isStatic ? "static field required" : "non-static field required");
  }
  return memberOf<RuntimeField>(self);
}

std::int64_t objectFieldOffset(Thread& thread, Ref self) { return unsafeOffsetOf(resolvedField(thread, self, false)); }
std::int64_t staticFieldOffset(Thread& thread, Ref self) { return unsafeOffsetOf(resolvedField(thread, self, true)); }
Ref staticFieldBase(Thread& thread, Ref self) { return mirrorOf(thread, *resolvedField(thread, self, true).owner); }

// With assertions on, the JDK checks an index, which is negative unless the call selects a method, and a target.
Ref describeForAssertions(Thread& thread, Ref self) {
  const std::int32_t flags = flagsOf(thread, requireNonNull(self));
  const auto kind = static_cast<ReferenceKind>(flags >> kKindShift & kKindMask);
  std::int64_t index = -1;
  Ref target = self;
  if ((flags & kIsField) != 0) {
    index = unsafeOffsetOf(memberOf<RuntimeField>(self));
    target = getField(thread, self, "clazz");
  } else if (kind == ReferenceKind::InvokeVirtual || kind == ReferenceKind::InvokeInterface) {
    const RuntimeMethod& method = memberOf<RuntimeMethod>(self);
    index = &method - method.owner->methods.data();
  }
  return newArrayOf(thread, "java/lang/Object", std::vector{box(thread, 'J', Slot::of(index)), target});
}

}  // namespace

RuntimeMethod& resolveForHandle(Thread& thread, ReferenceKind kind, const MemberQuery& query) {
  const bool isInterfaceMethod =
      kind == ReferenceKind::InvokeInterface || (kind != ReferenceKind::InvokeVirtual && query.named.isInterface());
  RuntimeMethod& method = resolveMethod(thread, query, isInterfaceMethod);
  if (method.isConstructor() && method.owner != &query.named) {
    throw NoSuchMethodError(concat(query.named.binaryName(), ": method '", method.describe(), "' not found"));
  }
  const bool wantsStatic = kind == ReferenceKind::InvokeStatic;
  if (method.flags().isStatic() != wantsStatic) {
    throw IncompatibleClassChangeError(concat(
        wantsStatic ? "Expected static method '" : "Expected instance not static method '", method.describe(), '\''));
  }
  if (kind == ReferenceKind::InvokeSpecial && method.flags().isAbstract()) {
    throw AbstractMethodError(concat('\'', method.describe(), '\''));
  }
  return method;
}

void addMemberNameNatives(NativeTable& natives) {
  natives.add("java/lang/invoke/MethodHandleNatives", {{"init", native<initFromReflection>},
                                                       {"expand", native<expand>},
                                                       {"resolve", native<resolve>},
                                                       {"getMemberVMInfo", native<describeForAssertions>},
                                                       {"objectFieldOffset", native<objectFieldOffset>},
                                                       {"staticFieldOffset", native<staticFieldOffset>},
                                                       {"staticFieldBase", native<staticFieldBase>}});
}

}  // namespace classload::vm
