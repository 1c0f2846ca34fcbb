#include "api/invocation.hpp"

#include <cstring>

#include "api/access.hpp"
#include "api/members.hpp"
#include "api/values/from_java.hpp"
#include "api/values/to_java.hpp"
#include "classfile/descriptor.hpp"
#include "link/initialization.hpp"
#include "runtime/calls.hpp"
#include "runtime/class_library.hpp"

namespace classload::vm {
namespace {

/// JVMS 4.3.3.
constexpr std::size_t kMostArgumentSlots = 256;

/// Whether a C++ number is an int, a long, a float or a double as `letter` is, so that it needs no conversion.
template <class Type>
bool crossesAsItIs(const Type& type, char letter) {
  if (type.kind == detail::Kind::Signed) return letter == (type.size == 4 ? 'I' : 'J') && type.size >= 4;
  return type.kind == detail::Kind::Floating && letter == (type.size == 4 ? 'F' : 'D');
}

template <class Bits>
Slot readBits(const void* address) {
  Bits bits;
  std::memcpy(&bits, address, sizeof bits);
  return Slot::of(bits);
}

template <class Bits>
void writeBits(void* address, Slot value) {
  const auto bits = value.as<Bits>();
  std::memcpy(address, &bits, sizeof bits);
}

Slot convertArgument(Thread& thread, const Invocation& call, std::size_t index, std::string_view descriptor) {
  const JavaType type{descriptor, *call.method.owner,
                      call.parameterClasses != nullptr ? &call.parameterClasses[index] : nullptr};
  return toJava(thread, call.arguments[index], type,
                [&] { return concat("argument ", index + 1, " of ", call.method.describe()); });
}

/// Fills `slots` from `used` on. Returns the descriptor of the method's result.
std::string_view layOutArguments(Thread& thread, const Invocation& call, Slot* slots, std::size_t& used) {
  std::string_view rest = call.method.descriptor();
  rest.remove_prefix(1);
  for (std::size_t index = 0; index < call.arguments.size(); ++index) {
    const detail::Input& argument = call.arguments[index];
    const char letter = rest[0];
    if (crossesAsItIs(*argument.type, letter)) {
      slots[used++] =
          argument.type->size == 4 ? readBits<std::uint32_t>(argument.data) : readBits<std::uint64_t>(argument.data);
      rest.remove_prefix(1);
    } else {
      const std::string_view descriptor = leadingType(rest);
      slots[used++] = convertArgument(thread, call, index, descriptor);
      rest.remove_prefix(descriptor.size());
    }
    if (slotsOf(letter) == 2) slots[used++] = {};
  }
  rest.remove_prefix(1);
  return rest;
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
  std::string_view returned = layOutArguments(thread, call, slots.data(), used);
  if (constructs) returned = "Ljava/lang/Object;";
  const bool returnsAsItIs = crossesAsItIs(*result.type, returned[0]);
  const auto describeResult = [&] { return "the result of " + method.describe(); };
  if (!returnsAsItIs && !mayReceive(*result.type, returned)) {
    throw Error(concat(describeOutput(*result.type), " cannot hold ", describeResult()));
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
    value = invoke(thread, dispatch(call.receiver->type(), method), {slots.data(), used});
  }
  if (!returnsAsItIs) {
    fromJava(thread, value, returned[0], result, describeResult);
  } else if (result.type->size == 4) {
    writeBits<std::uint32_t>(result.value, value);
  } else {
    writeBits<std::uint64_t>(result.value, value);
  }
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
