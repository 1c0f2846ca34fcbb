#include <algorithm>
#include <cstring>

#include "base/errors.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

using Int = std::int32_t;

/// How many bytes a bulk operation gets through in the time of one instruction.
constexpr std::size_t kBytesPerInstruction = 16;

// One at a time, as memmove may tear a reference that another thread reads.
void moveReferences(Ref source, Int from, Ref target, Int to, Int length) {
  if (source == target && from < to) {
    for (Int i = length; i-- > 0;) storeElement(target, to + i, source->element<Ref>(from + i));
  } else {
    for (Int i = 0; i < length; ++i) storeElement(target, to + i, source->element<Ref>(from + i));
  }
}

std::optional<Done> copyUnchecked(Thread& thread, Ref source, Int from, Ref target, Int to, Int length) {
  if (source == nullptr || target == nullptr || !target->type().isArray()) return std::nullopt;
  const RuntimeClass& type = target->type();
  if ((&source->type() != &type && !source->type().isSubtypeOf(type)) || !hasRange(source, from, length) ||
      !hasRange(target, to, length)) {
    return std::nullopt;
  }
  const std::size_t size = type.elementSize;
  thread.countWork(size * length / kBytesPerInstruction);
  if (type.kind == ObjectKind::ReferenceArray) {
    moveReferences(source, from, target, to, length);
  } else {
    std::memmove(target->addressAt(kArrayDataOffset + size * to), source->addressAt(kArrayDataOffset + size * from),
                 size * length);
  }
  return Done{};
}

std::string elementsOf(Ref array) {
  const RuntimeClass& component = *array->type().component;
  return component.isPrimitive() ? component.binaryName() : "object array";
}

[[noreturn]] void refuseStore(const std::string& why) {
  throwJava("java.lang.ArrayStoreException", "arraycopy: " + why);
}

void checkKinds(Ref source, Ref target) {
  for (const auto& [role, object] : {std::pair{"source", source}, {"destination", target}}) {
    if (!object->type().isArray()) refuseStore(concat(role, " type ", object->type().binaryName(), " is not an array"));
  }
  if (source->type().component->type != target->type().component->type) {
    refuseStore(concat("type mismatch: can not copy ", elementsOf(source), "[] into ", elementsOf(target), "[]"));
  }
}

void checkBounds(Ref source, Int from, Ref target, Int to, Int length) {
  const auto refuse = [](std::string_view index, std::int64_t value, Ref array) {
    throwJava("java.lang.ArrayIndexOutOfBoundsException",
              concat("arraycopy: ", index, " index ", value, " out of bounds for ", elementsOf(array), '[',
                     array->length(), ']'));
  };
  if (from < 0) refuse("source", from, source);
  if (to < 0) refuse("destination", to, target);
  if (length < 0)
    throwJava("java.lang.ArrayIndexOutOfBoundsException", concat("arraycopy: length ", length, " is negative"));
  if (!hasRange(source, from, length)) refuse("last source", std::int64_t{from} + length, source);
  if (!hasRange(target, to, length)) refuse("last destination", std::int64_t{to} + length, target);
}

/// What copyUnchecked() has left: errors, and arrays of references whose elements each need a check.
void copyChecked(Thread& thread, Ref source, Int from, Ref target, Int to, Int length) {
  requireNonNull(source);
  checkKinds(source, requireNonNull(target));
  checkBounds(source, from, target, to, length);
  thread.charge(length);
  const RuntimeClass& had = *source->type().component;
  const RuntimeClass& wanted = *target->type().component;
  for (Int i = 0; i < length; ++i) {
    Ref element = source->element<Ref>(from + i);
    if (element != nullptr && !element->type().isSubtypeOf(wanted)) {
      refuseStore(
          wanted.isSubtypeOf(had)
              ? concat("element type mismatch: can not cast one of the elements of ", had.binaryName(),
                       "[] to the type of the destination array, ", wanted.binaryName())
              : concat("type mismatch: can not copy ", had.binaryName(), "[] into ", wanted.binaryName(), "[]"));
    }
    storeElement(target, to + i, element);
  }
}

template <class T>
std::optional<Done> fillRange(Thread& thread, Ref array, Int from, Int to, T value) {
  if (!hasRange(array, from, std::int64_t{to} - from)) return std::nullopt;
  if constexpr (std::is_same_v<T, Ref>) {
    if (value != nullptr && !value->type().isSubtypeOf(*array->type().component)) return std::nullopt;
    for (Int i = from; i < to; ++i) storeElement(array, i, value);
  } else {
    std::fill_n(array->elements<T>().begin() + from, to - from, value);
  }
  thread.countWork(std::size_t{array->type().elementSize} * (to - from) / kBytesPerInstruction);
  return Done{};
}

template <class T>
std::optional<Done> fill(Thread& thread, Ref array, T value) {
  return fillRange(thread, array, 0, array != nullptr ? array->length() : 0, value);
}

/// For arrays of any integer type, which are equal when their bytes are.
std::optional<Int> mismatchFrom(Thread& thread, Ref left, Int leftStart, Ref right, Int rightStart, Int length) {
  if (!hasRange(left, leftStart, length) || !hasRange(right, rightStart, length)) return std::nullopt;
  const RuntimeClass& component = *left->type().component;
  if (!component.isPrimitive() || component.type == 'F' || component.type == 'D') return std::nullopt;
  const std::size_t size = left->type().elementSize;
  const std::byte* first = left->addressAt(kArrayDataOffset + size * leftStart);
  const std::byte* second = right->addressAt(kArrayDataOffset + size * rightStart);
  thread.countWork(size * length / kBytesPerInstruction);
  if (std::memcmp(first, second, size * length) == 0) return -1;
  const auto at = static_cast<Int>((std::mismatch(first, first + size * length, second).first - first) / size);
  return at < length ? at : -1;
}

std::optional<Int> mismatch(Thread& thread, Ref left, Ref right, Int length) {
  return mismatchFrom(thread, left, 0, right, 0, length);
}

}  // namespace

void addArrayIntrinsics(NativeTable& natives) {
  natives.add("java/lang/System", {{"arraycopy", shortcut<copyUnchecked>}, {"arraycopy", native<copyChecked>}});
  natives.add("java/util/Arrays", {{"fill([BB)V", shortcut<fill<std::int8_t>>},
                                   {"fill([BIIB)V", shortcut<fillRange<std::int8_t>>},
                                   {"fill([CC)V", shortcut<fill<char16_t>>},
                                   {"fill([CIIC)V", shortcut<fillRange<char16_t>>},
                                   {"fill([II)V", shortcut<fill<Int>>},
                                   {"fill([IIII)V", shortcut<fillRange<Int>>},
                                   {"fill([Ljava/lang/Object;Ljava/lang/Object;)V", shortcut<fill<Ref>>},
                                   {"fill([Ljava/lang/Object;IILjava/lang/Object;)V", shortcut<fillRange<Ref>>}});
  natives.add("jdk/internal/util/ArraysSupport",
              {{"mismatch", shortcut<mismatch>}, {"mismatch", shortcut<mismatchFrom>}});
}

}  // namespace classload::vm
