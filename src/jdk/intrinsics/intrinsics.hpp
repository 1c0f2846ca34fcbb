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
  static std::optional<Result> attempt(Thread& thread, const Slot* slots,
                                       std::index_sequence<kIndexes...> /*indexes*/) {
    return kFunction(thread, slots[ShortcutAdapter::slotOf(kIndexes)].template as<Parameters>()...);
  }

  static bool run(Thread& thread, const Slot* slots, Slot& result, const void* /*data*/) {
    const std::optional<Result> made = attempt(thread, slots, std::index_sequence_for<Parameters...>{});
    if constexpr (!std::is_same_v<Result, Done>) {
      if (made) result = Slot::of(*made);
    }
    return made.has_value();
  }
};

}  // namespace native_detail

/// Wraps `std::optional<Result> function(Thread&, [Ref self,] parameters...)` as a Shortcut. `self` may be null.
template <auto kFunction>
inline constexpr Native shortcut{// NOLINT(readability-identifier-naming)
                                 nullptr, native_detail::ShortcutAdapter<kFunction>::kShape.data(),
                                 native_detail::ShortcutAdapter<kFunction>::run, Native::Role::Shortcut};

/// Whether `array` is not null and has `length` elements from `start` on.
inline bool hasRange(Ref array, std::int64_t start, std::int64_t length) {
  return array != nullptr && start >= 0 && length >= 0 && start + length <= array->length();
}

void addArrayIntrinsics(NativeTable& natives);
void addCharacterIntrinsics(NativeTable& natives);
void addStringIntrinsics(NativeTable& natives);
void addNumberIntrinsics(NativeTable& natives);

}  // namespace classload::vm
