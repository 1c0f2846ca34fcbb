#include "api/invocation.hpp"

#include "api/access.hpp"
#include "api/from_java.hpp"
#include "api/members.hpp"
#include "api/to_java.hpp"
#include "classfile/descriptor.hpp"
#include "interp/calls.hpp"
#include "interp/class_library.hpp"
#include "link/initialization.hpp"

namespace classload::vm {
namespace {

/// JVMS 4.3.3.
constexpr std::size_t kMostArgumentSlots = 256;

Ref instantiate(Thread& thread, RuntimeClass& type) {
  initializeClass(thread, type, kHostTrigger);
  return thread.newObject(type);
}

void* addressOf(Thread& thread, RuntimeField& field, Ref object, bool isWrite) {
  if (field.owner->isTrusted && field.owner->isInitialized()) {
    thread.world().library->beforeFieldAccess(thread, field, isWrite);
  }
  return object != nullptr ? object->addressAt(field.offset) : field.staticAddress();
}

}  // namespace

void invokeForHost(Thread& thread, const RuntimeClass& target, const Invocation& call, detail::Output result) {
  RuntimeMethod& method = call.method;
  RuntimeClass& owner = *method.owner;
  const ContextLoaderScope context(thread, contextLoaderFor(thread, target.loader()));
  const bool isStatic = method.flags().isStatic();
  const bool constructs = !isStatic && call.receiver == nullptr;

  std::array<Slot, kMostArgumentSlots> slots;
  std::size_t used = isStatic ? 0 : 1;
  auto parameter = parameterTypes(method.descriptor()).begin();
  for (std::size_t index = 0; index < call.arguments.size(); ++index, ++parameter) {
    const JavaType type{*parameter, owner, call.parameterClasses != nullptr ? &call.parameterClasses[index] : nullptr};
    slots[used++] = toJava(thread, call.arguments[index], type,
                           [&] { return concat("argument ", index + 1, " of ", method.describe()); });
    if (slotsOf(type.descriptor[0]) == 2) slots[used++] = {};
  }
  const std::string_view returned = constructs ? "Ljava/lang/Object;" : parameter.rest().substr(1);
  const auto describeResult = [&] { return "the result of " + method.describe(); };
  if (!mayReceive(*result.type, returned)) {
    throw Error(concat(describeOutput(*result.type), " cannot hold ", describeResult()));
  }

  Slot value{};
  if (isStatic) {
    initializeClass(thread, owner, kHostTrigger);
    value = invoke(thread, method, {slots.data(), used});
  } else if (constructs) {
    if (owner.flags.isAbstract()) throw InstantiationError(owner.binaryName());
    value = slots[0] = Slot::of(instantiate(thread, owner));
    invoke(thread, method, {slots.data(), used});
  } else {
    slots[0] = Slot::of(call.receiver);
    value = invoke(thread, dispatch(call.receiver->type(), method), {slots.data(), used});
  }
  fromJava(thread, value, returned[0], result, describeResult);
}

void readForHost(Thread& thread, RuntimeField& field, Ref object, detail::Output result) {
  const Slot value = loadSlot(addressOf(thread, field, object, false), field.type);
  if (field.type == 'L') thread.keep(value.as<Ref>());
  fromJava(thread, value, field.type, result, [&] { return describeField(field); });
}

void writeForHost(Thread& thread, RuntimeField& field, Ref object, const detail::Input& value) {
  if (field.flags().isFinal()) throw IllegalAccessError(describeField(field) + " is final");
  const Slot converted =
      toJava(thread, value, {field.descriptor(), *field.owner}, [&] { return describeField(field); });
  storeSlot(addressOf(thread, field, object, true), field.type, converted);
}

}  // namespace classload::vm
