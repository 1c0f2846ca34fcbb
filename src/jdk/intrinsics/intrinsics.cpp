#include "jdk/intrinsics/intrinsics.hpp"

#include "jdk/jdk.hpp"

namespace classload::vm {
namespace {

std::optional<Ref> knownClass(Thread& /*thread*/, Ref self) {
  return unlessNull(self != nullptr ? self->type().mirror.load(std::memory_order_acquire) : nullptr);
}

std::optional<std::int32_t> identityHash(Thread& thread, Ref object) {
  return object != nullptr ? std::optional(thread.identityHash(object)) : std::nullopt;
}

std::optional<Ref> knownThread(Thread& thread) { return unlessNull(thread.object); }

std::optional<std::int32_t> checkIndex(Thread& /*thread*/, std::int32_t index, std::int32_t length) {
  return index >= 0 && index < length ? std::optional(index) : std::nullopt;
}

std::optional<std::int32_t> checkRange(Thread& /*thread*/, std::int32_t from, std::int32_t to, std::int32_t length) {
  return from >= 0 && from <= to && to <= length ? std::optional(from) : std::nullopt;
}

std::optional<std::int32_t> checkStartAndSize(Thread& /*thread*/, std::int32_t from, std::int32_t size,
                                              std::int32_t length) {
  return from >= 0 && size >= 0 && std::int64_t{from} + size <= length ? std::optional(from) : std::nullopt;
}

}  // namespace

void addIntrinsics(NativeTable& natives) {
  natives.add("java/lang/Object", {{"getClass", shortcut<knownClass>}, {"hashCode", shortcut<identityHash>}});
  natives.add("java/lang/System", {{"identityHashCode", shortcut<identityHash>}});
  natives.add("java/lang/Thread",
              {{"currentThread", shortcut<knownThread>}, {"currentCarrierThread", shortcut<knownThread>, since(21)}});
  natives.add("java/util/Objects", {{"checkIndex", shortcut<checkIndex>},
                                    {"checkFromToIndex", shortcut<checkRange>},
                                    {"checkFromIndexSize", shortcut<checkStartAndSize>}});
  // The last parameter only makes the exception.
  natives.add("jdk/internal/util/Preconditions",
              {{"checkIndex(IILjava/util/function/BiFunction;)I", shortcut<checkIndex>},
               {"checkFromToIndex(IIILjava/util/function/BiFunction;)I", shortcut<checkRange>},
               {"checkFromIndexSize(IIILjava/util/function/BiFunction;)I", shortcut<checkStartAndSize>}});
  addArrayIntrinsics(natives);
  addCharacterIntrinsics(natives);
  addStringIntrinsics(natives);
  addNumberIntrinsics(natives);
}

}  // namespace classload::vm
