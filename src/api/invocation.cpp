#include "api/invocation.hpp"

#include "api/access.hpp"
#include "api/overloads.hpp"
#include "api/values/from_java.hpp"
#include "api/values/to_java.hpp"
#include "api/values/type_fit.hpp"
#include "classfile/descriptor.hpp"
#include "link/initialization.hpp"
#include "runtime/calls.hpp"
#include "runtime/class_library.hpp"

namespace classload::vm {
namespace {

/// JVMS 4.3.3.
constexpr std::size_t kMostArgumentSlots = 256;

Slot convertArgument(Thread& thread, const Invocation& call, std::size_t index, const JavaType& type) {
  return toJava(thread, call.arguments[index], type,
                [&] { return concat(call.method.describe(), ", argument ", index + 1); });
}

Slot convertFixedArgument(Thread& thread, const RuntimeClass& target, const Invocation& call, std::size_t index,
                          std::string_view descriptor) {
  JavaType type{descriptor, *call.method.owner,
                call.parameterClasses != nullptr ? &call.parameterClasses[index] : nullptr};
  if (call.types == nullptr && !needsGenericType(call.arguments[index], descriptor))
    return convertArgument(thread, call, index, type);
  Parameters parameters(call.method, target, false, call.types);
  type.generic = parameters.typeFor(index, call.arguments[index]).generic;
  return convertArgument(thread, call, index, type);
}

/// The array for a last parameter of variable arity, with the arguments from `first` on.
Ref gatherArguments(Thread& thread, const RuntimeClass& target, const Invocation& call, std::size_t first,
                    std::string_view descriptor) {
  Parameters parameters(call.method, target, true, call.types);
  RuntimeClass& arrayType = JavaType{descriptor, *call.method.owner}.resolve(thread);
  Ref array = thread.newArray(arrayType, static_cast<std::int32_t>(call.arguments.size() - first));
  for (std::size_t index = first; index < call.arguments.size(); ++index) {
    storeSlot(array->addressAt(kArrayDataOffset + (index - first) * arrayType.elementSize), arrayType.component->type,
              convertArgument(thread, call, index, parameters.typeFor(index, call.arguments[index])));
  }
  return array;
}

/// Fills `slots` from `used` on. Returns the descriptor of the method's result.
std::string_view layOutArguments(Thread& thread, const RuntimeClass& target, const Invocation& call, Slot* slots,
                                 std::size_t& used) {
  const bool spreads =
      call.method.flags().has(acc::kVarargs) && spreadsArguments(thread, target, call.method, call.arguments);
  const std::size_t fixed = spreads ? parameterTypes(call.method.descriptor()).size() - 1 : call.arguments.size();
  std::string_view rest = call.method.descriptor();
  rest.remove_prefix(1);
  for (std::size_t index = 0; index < fixed; ++index) {
    const detail::Input& argument = call.arguments[index];
    const char letter = rest[0];
    if (crossesAsItIs(*argument.type, letter)) {
      slots[used++] = slotOfNumber(argument.data, argument.type->size);
      rest.remove_prefix(1);
    } else {
      const std::string_view descriptor = leadingType(rest);
      slots[used++] = convertFixedArgument(thread, target, call, index, descriptor);
      rest.remove_prefix(descriptor.size());
    }
    if (slotsOf(letter) == 2) slots[used++] = {};
  }
  if (!spreads) return rest.substr(1);
  slots[used++] = Slot::of(gatherArguments(thread, target, call, fixed, leadingType(rest)));
  return returnType(call.method.descriptor());
}

[[gnu::noinline]] void convertResult(Thread& thread, const RuntimeClass& target, const Invocation& call,
                                     JavaValue value, detail::Output result) {
  std::optional<Parameters> generic;
  if (needsGenericType(*result.type))
    value.declared = &generic.emplace(call.method, target, false, call.types).genericTypes().result;
  fromJava(thread, value, result, [&] { return call.method.describe() + ", result"; });
}

Ref instantiate(Thread& thread, RuntimeClass& type) {
  if (type.flags.isAbstract()) throw InstantiationError(type.binaryName());
  initializeClass(thread, type, kHostTrigger);
  return thread.newObject(type);
}

void* addressOf(Thread& thread, RuntimeField& field, Ref object, bool isWrite) {
  if (field.owner->isJdkCode && field.owner->isInitialized()) {
    thread.world().get<ClassLibrary>().beforeFieldAccess(thread, field, isWrite);
  }
  return object != nullptr ? object->addressAt(field.offset) : field.staticAddress();
}

}  // namespace

void invokeForHost(Thread& thread, const RuntimeClass& target, const Invocation& call, detail::Output result) {
  RuntimeMethod& method = call.method;
  RuntimeClass& owner = *method.owner;
  const CalledCode called(thread, contextLoaderFor(thread, target.loader()));
  const bool isStatic = method.flags().isStatic();
  const bool constructs = !isStatic && call.receiver == nullptr;

  std::array<Slot, kMostArgumentSlots> slots;
  std::size_t used = isStatic ? 0 : 1;
  std::string_view returned = layOutArguments(thread, target, call, slots.data(), used);
  if (constructs) returned = "Ljava/lang/Object;";
  const bool returnsAsItIs = crossesAsItIs(*result.type, returned[0]);
  if (!returnsAsItIs && !mayReceive(*result.type, returned)) {
    throw Error(concat(describeOutput(*result.type), " cannot hold the result of ", method.describe()));
  }

  Slot value{};
  if (isStatic) {
    initializeClass(thread, owner, kHostTrigger);
    value = invoke(thread, method, {slots.data(), used});
  } else if (constructs) {
    value = slots[0] = Slot::of(instantiate(thread, owner));
    invoke(thread, method, {slots.data(), used});
  } else {
    slots[0] = Slot::of(call.receiver);
    value =
        invoke(thread, method.isConstructor() ? method : dispatch(call.receiver->type(), method), {slots.data(), used});
  }
  if (returnsAsItIs) {
    storeNumber(result.value, result.type->size, value);
  } else if (result.type->kind != detail::Kind::Void) {
    convertResult(thread, target, call, {value, returned[0]}, result);
  }
}

void readForHost(Thread& thread, RuntimeField& field, Ref object, detail::Output result) {
  const Slot value = loadSlot(addressOf(thread, field, object, false), field.type);
  if (field.type == 'L') thread.keep(value.as<Ref>());
  std::optional<GenericType> generic;
  if (needsGenericType(*result.type)) generic = genericTypeOf(field, object != nullptr ? object->type() : *field.owner);
  fromJava(thread, {value, field.type, generic ? &*generic : nullptr}, result, [&] { return describeField(field); });
}

void writeForHost(Thread& thread, RuntimeField& field, Ref object, const detail::Input& value) {
  if (field.flags().isFinal()) throw IllegalAccessError(describeField(field) + " is final");
  std::optional<GenericType> generic;
  if (needsGenericType(value, field.descriptor()))
    generic = genericTypeOf(field, object != nullptr ? object->type() : *field.owner);
  const JavaType type{field.descriptor(), *field.owner, nullptr, generic ? &*generic : nullptr};
  const Slot converted = toJava(thread, value, type, [&] { return describeField(field); });
  storeSlot(addressOf(thread, field, object, true), field.type, converted);
}

}  // namespace classload::vm
