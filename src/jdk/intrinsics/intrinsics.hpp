#pragma once

#include <optional>

#include "jdk/natives.hpp"

// C++ versions of the JDK's hottest methods. Each does the common case and leaves the rest, errors above all, to the
// method's own bytecode, so results and messages stay the JDK's.
namespace classload::vm {

/// What a shortcut for a void method returns when it has done the work.
struct Done {};

namespace native_detail {

template <auto kFunction, class Pointer = decltype(kFunction)>
struct ShortcutAdapter;

template <auto kFunction, class Result, class... Parameters>
struct ShortcutAdapter<kFunction, std::optional<Result> (*)(Thread&, Parameters...)>
    : Signature<std::conditional_t<std::is_same_v<Result, Done>, void, Result>, Parameters...> {
  template <std::size_t... kIndexes>
  static std::optional<Result> attempt(Thread& thread, [[maybe_unused]] const Slot* slots,
                                       std::index_sequence<kIndexes...> /*indexes*/) {
    return kFunction(thread, slots[ShortcutAdapter::slotOf(kIndexes)].template as<Parameters>()...);
  }

  // An optional that is returned from a real call goes through memory, which costs more than most shortcuts do.
  [[gnu::flatten]] static bool run(Thread& thread, const Slot* slots, Slot& result, const void* /*data*/) {
    const std::optional<Result> made = attempt(thread, slots, std::index_sequence_for<Parameters...>{});
    if constexpr (!std::is_same_v<Result, Done>) {
      if (made) result = Slot::of(*made);
    }
    return made.has_value();
  }
};

template <auto kFunction>
bool runLeaf(Thread& thread, const Slot* slots, Slot& result, const void* /*data*/) {
  using Function = Adapter<kFunction>;
  if (Function::kShape[1] == 'L' && slots[0].as<Ref>() == nullptr) return false;
  const Slot made =
      Function::template apply<kFunction>(slots, std::make_index_sequence<Function::kShape.size() - 2>(), thread);
  if (Function::kShape[0] != 'V') result = made;
  return true;
}

}  // namespace native_detail

/// Wraps `std::optional<Result> function(Thread&, [Ref self,] parameters...)` as a Shortcut. `self` may be null.
template <auto kFunction>
inline constexpr Native shortcut{// NOLINT(readability-identifier-naming)
                                 nullptr, native_detail::ShortcutAdapter<kFunction>::kShape.data(),
                                 native_detail::ShortcutAdapter<kFunction>::run, Native::Role::Shortcut};

/// A native that is its own Shortcut, since it keeps a Shortcut's rules whenever its first parameter is not null.
/// The function for an instance method must take `self`.
template <auto kFunction>
inline constexpr Native leaf{// NOLINT(readability-identifier-naming)
                             native<kFunction>.function, native<kFunction>.shape, native_detail::runLeaf<kFunction>};

/// The same entry for a method that has bytecode; see `patch`.
constexpr Native asPatch(Native entry) {
  entry.role = Native::Role::Patch;
  return entry;
}

/// How a Shortcut may allocate: it takes a cell that the thread has at hand, and so never collects. Null if there is
/// none.
inline Ref tryAllocate(Thread& thread, RuntimeClass& type, std::size_t bytes) {
  auto* object = reinterpret_cast<Ref>(bytes <= kLargestCell ? thread.freeRuns()[sizeClassOf(bytes)].take() : nullptr);
  if (object != nullptr) object->becomeInstanceOf(type);
  return object;
}

/// The same for an array. A negative length gives null.
inline Ref tryAllocateArray(Thread& thread, RuntimeClass& type, std::int32_t length) {
  const std::size_t bytes = kArrayDataOffset + std::size_t{type.elementSize} * static_cast<std::uint32_t>(length);
  Ref array = tryAllocate(thread, type, bytes);
  if (array != nullptr) storeField(array, kArrayLengthOffset, length);
  return array;
}

/// The result of a shortcut that gives up where it has no object.
inline std::optional<Ref> unlessNull(Ref object) { return object != nullptr ? std::optional(object) : std::nullopt; }

/// Whether `array` is not null and has `length` elements from `start` on.
inline bool hasRange(Ref array, std::int64_t start, std::int64_t length) {
  return array != nullptr && start >= 0 && length >= 0 && start + length <= array->length();
}

void addArrayIntrinsics(NativeTable& natives);
void addCharacterIntrinsics(NativeTable& natives);
void addStringIntrinsics(NativeTable& natives);
void addNumberIntrinsics(NativeTable& natives);

}  // namespace classload::vm
