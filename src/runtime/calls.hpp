#pragma once

#include <array>
#include <span>

#include "runtime/thread.hpp"

// Calls from C++ into Java. Nothing here checks access or the types of arguments. A Java throwable comes back as a
// JavaException (see throwables.hpp), and a reference that is returned is kept.
namespace classload::vm {

/// Runs exactly `method`, whose class the caller has initialized. `arguments` are laid out as its locals are.
Slot invoke(Thread& thread, RuntimeMethod& method, std::span<const Slot> arguments);
/// The same, but what Java code throws is left as the pending exception, and no C++ exception is made for it.
Slot invokeLeavingException(Thread& thread, RuntimeMethod& method, std::span<const Slot> arguments);
/// For a binding that wraps its method: runs the method's own bytecode on the binding's arguments.
Slot invokeBytecode(Thread& thread, const Executable& self, const Slot* arguments);
Slot invokeBytecodeLeavingException(Thread& thread, const Executable& self, const Slot* arguments);
/// selectMethod(), cached. It takes any instance method, private and final ones too.
RuntimeMethod& dispatch(RuntimeClass& receiver, RuntimeMethod& resolved);

/// The bootstrap loader's class of that name, initialized.
RuntimeClass& initializedBootClass(Thread& thread, std::string_view name);
/// A method of `type` or a supertype; an empty descriptor matches any. Throws NoSuchMethodError.
RuntimeMethod& methodOf(const RuntimeClass& type, std::string_view name, std::string_view descriptor = {});

template <class T>
inline constexpr std::size_t kSlotWidth = std::is_arithmetic_v<T> && sizeof(T) == 8 ? 2 : 1;

/// The slots for C++ values: Ref, nullptr, bool, char16_t, float, double and signed integers.
template <class... Values>
auto slotsFor(Values... values) {
  std::array<Slot, (0 + ... + kSlotWidth<Values>)> slots{};
  [[maybe_unused]] std::size_t at = 0;
  ((slots[at] = Slot::of(values), at += kSlotWidth<Values>), ...);
  return slots;
}

template <class Result = void, class... Values>
Result call(Thread& thread, RuntimeMethod& method, Values... values) {
  const Slot result = invoke(thread, method, slotsFor(values...));
  if constexpr (!std::is_void_v<Result>) return result.as<Result>();
}

/// A static method of a bootstrap class, which is initialized first.
template <class Result = void, class... Values>
Result callStatic(Thread& thread, std::string_view className, std::string_view name, std::string_view descriptor,
                  Values... values) {
  return call<Result>(thread, methodOf(initializedBootClass(thread, className), name, descriptor), values...);
}

/// The nearest method of that name in the class of `receiver`, which must not be null.
template <class Result = void, class... Values>
Result callVirtual(Thread& thread, Ref receiver, std::string_view name, std::string_view descriptor, Values... values) {
  RuntimeClass& type = receiver->type();
  return call<Result>(thread, dispatch(type, methodOf(type, name, descriptor)), receiver, values...);
}

/// `new` for a bootstrap class.
template <class... Values>
Ref construct(Thread& thread, std::string_view className, std::string_view descriptor, Values... values) {
  RuntimeClass& type = initializedBootClass(thread, className);
  Ref object = thread.newObject(type);
  call(thread, methodOf(type, "<init>", descriptor), object, values...);
  return object;
}

}  // namespace classload::vm
