#include "runtime/arrays.hpp"

#include "base/errors.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {
namespace {

Ref allocateLevels(Mutator& mutator, RuntimeClass& type, std::span<const Slot> lengths) {
  const LocalScope scope(mutator);
  Ref array = mutator.newArray(type, lengths.front().as<std::int32_t>());
  for (std::int32_t i = 0; lengths.size() > 1 && i < array->length(); ++i) {
    Thread::of(mutator).charge(4);
    storeElement(array, i, allocateLevels(mutator, *type.component, lengths.subspan(1)));
  }
  return array;
}

}  // namespace

Ref allocateMultiArray(Mutator& mutator, RuntimeClass& type, std::span<const Slot> lengths) {
  for (const Slot length : lengths) {
    if (length.as<std::int32_t>() < 0)
      throwJava("java.lang.NegativeArraySizeException", concat(length.as<std::int32_t>()));
  }
  return allocateLevels(mutator, type, lengths);
}

}  // namespace classload::vm
