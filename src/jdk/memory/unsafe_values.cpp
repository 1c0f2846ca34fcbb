// Unsafe's reads, writes and atomic updates of one value.

#include <cstring>

#include "base/errors.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/memory_natives.hpp"
#include "jdk/memory/native_memory.hpp"
#include "jdk/memory/object_access.hpp"
#include "runtime/calls.hpp"

namespace classload::vm {
namespace {

template <class T>
constexpr std::size_t kSize = sizeof(T);  // NOLINT(bugprone-sizeof-expression)

/// Null if the value is in a mapped file.
template <class T>
std::byte* locate(Thread& thread, Ref base, std::int64_t offset, Use use) {
  if constexpr (std::is_same_v<T, Ref>) {
    return referenceAddress(base, offset);
  } else {
    if (base != nullptr) return primitiveAddress(base, offset, kSize<T>);
    std::byte* data = Jdk::of(thread).nativeMemory().find(offset, kSize<T>, use).data;
    return data == nullptr ? nullptr : data + NativeMemory::offsetOf(offset);
  }
}

template <class T>
bool isAlignedMemory(const std::byte* address) {
  return address != nullptr && reinterpret_cast<std::uintptr_t>(address) % kSize<T> == 0;
}

[[noreturn]] void throwUnmapped() {
  throwJava("java.lang.InternalError", "bad unsafe memory access: the file was unmapped");
}

InUse<const BlockStorage> writableStorageAt(Thread& thread, std::int64_t offset, std::size_t size) {
  const MemoryBlock& block = Jdk::of(thread).nativeMemory().find(offset, size, Use::Write);
  if (block.storage == nullptr) throwUnmapped();
  return {thread, block.storage};
}

/// For a value that is unaligned, or in a mapped file.
void copyValue(Thread& thread, std::byte* address, std::int64_t offset, void* value, std::size_t size, Use use) {
  if (address != nullptr) {
    std::memcpy(use == Use::Read ? value : address, use == Use::Read ? address : value, size);
    return;
  }
  const std::span bytes(static_cast<std::byte*>(value), size);
  if (use == Use::Read) {
    if (!readFromStorage(thread, offset, bytes)) throwUnmapped();
    return;
  }
  const InUse<const BlockStorage> storage = writableStorageAt(thread, offset, size);
  systemCall(thread, [&] { storage->write(NativeMemory::offsetOf(offset), bytes); });
}

template <class T>
T exchangeInStorage(Thread& thread, std::int64_t offset, T expected, T value) {
  const InUse<const BlockStorage> storage = writableStorageAt(thread, offset, kSize<T>);
  std::mutex& mutex = Jdk::of(thread).nativeMemory().storageMutex();
  const SafeRegion safe(thread);
  const std::lock_guard lock(mutex);
  T found{};
  storage->read(NativeMemory::offsetOf(offset), std::as_writable_bytes(std::span(&found, 1)));
  if (found == expected) storage->write(NativeMemory::offsetOf(offset), std::as_bytes(std::span(&value, 1)));
  return found;
}

/// Every read is a volatile one: on common processors that is an ordinary move.
template <class T>
T get(Thread& thread, Ref /*unsafe*/, Ref base, std::int64_t offset) {
  std::byte* address = locate<T>(thread, base, offset, Use::Read);
  if (isAlignedMemory<T>(address)) return loadVolatile<T>(address);
  T value{};
  copyValue(thread, address, offset, &value, kSize<T>, Use::Read);
  return value;
}

bool getBoolean(Thread& thread, Ref unsafe, Ref base, std::int64_t offset) {
  return get<std::int8_t>(thread, unsafe, base, offset) != 0;
}

template <class T, Write kWrite = Write::Release>
void put(Thread& thread, Ref /*unsafe*/, Ref base, std::int64_t offset, T value) {
  std::byte* address = locate<T>(thread, base, offset, Use::Write);
  if (isAlignedMemory<T>(address)) {
    storeAs<kWrite>(address, value);
  } else {
    copyValue(thread, address, offset, &value, kSize<T>, Use::Write);
  }
}

template <class T>
T compareAndExchange(Thread& thread, Ref /*unsafe*/, Ref base, std::int64_t offset, T expected, T value) {
  std::byte* address = locate<T>(thread, base, offset, Use::Write);
  if (isAlignedMemory<T>(address)) return storeAs<Write::CompareAndExchange>(address, value, expected);
  if (address == nullptr) return exchangeInStorage(thread, offset, expected, value);
  const std::lock_guard lock(Jdk::of(thread).nativeMemory().unalignedMutex());
  T found{};
  copyValue(thread, address, offset, &found, kSize<T>, Use::Read);
  if (found == expected) copyValue(thread, address, offset, &value, kSize<T>, Use::Write);
  return found;
}

template <class T>
bool compareAndSet(Thread& thread, Ref unsafe, Ref base, std::int64_t offset, T expected, T value) {
  return compareAndExchange(thread, unsafe, base, offset, expected, value) == expected;
}

void fence(Thread& /*thread*/, Ref /*unsafe*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

// The shortcuts make the same checks, and leave statics, mapped files and every miss to the functions above.
// Their arguments are the Unsafe, a base, an offset, and then the values.

constexpr std::size_t kFirstValue = 4;

/// Null where a shortcut gives up.
template <class T>
[[gnu::flatten]] std::byte* tryLocate(Thread& thread, const Slot* arguments, Use use) {
  Ref base = arguments[1].as<Ref>();
  const auto offset = arguments[2].as<std::int64_t>();
  if (arguments[0].as<Ref>() == nullptr) return nullptr;
  if constexpr (std::is_same_v<T, Ref>) {
    return base != nullptr && holdsReference(base, offset) ? base->addressAt(offset) : nullptr;
  } else {
    if (base == nullptr) return Jdk::of(thread).nativeMemory().tryLocate(offset, kSize<T>, use);
    return holdsOnlyPrimitives(base, offset, kSize<T>) ? base->addressAt(offset) : nullptr;
  }
}

template <class T>
bool tryGet(Thread& thread, const Slot* arguments, Slot& result, const void* /*data*/) {
  const std::byte* address = tryLocate<T>(thread, arguments, Use::Read);
  if (address == nullptr) return false;
  T value{};
  if (isAlignedMemory<T>(address)) {
    value = loadVolatile<T>(address);
  } else {
    std::memcpy(&value, address, kSize<T>);
  }
  result = Slot::of(value);
  return true;
}

template <class T, Write kWrite>
bool tryPut(Thread& thread, const Slot* arguments, Slot& /*result*/, const void* /*data*/) {
  std::byte* address = tryLocate<T>(thread, arguments, Use::Write);
  if (address == nullptr) return false;
  const T value = arguments[kFirstValue].as<T>();
  if (isAlignedMemory<T>(address)) {
    storeAs<kWrite>(address, value);
  } else {
    std::memcpy(address, &value, kSize<T>);
  }
  return true;
}

template <class T>
bool tryCompareAndSet(Thread& thread, const Slot* arguments, Slot& result, const void* /*data*/) {
  std::byte* address = tryLocate<T>(thread, arguments, Use::Write);
  if (!isAlignedMemory<T>(address)) return false;
  const T expected = arguments[kFirstValue].as<T>();
  const T value = arguments[kFirstValue + kSlotWidth<T>].template as<T>();
  result = Slot::of(storeAs<Write::CompareAndExchange>(address, value, expected) == expected);
  return true;
}

template <class T>
constexpr Native kGet{native<get<T>>.function, native<get<T>>.shape, tryGet<T>};
template <class T, Write kWrite = Write::Release>
constexpr Native kPut{native<put<T, kWrite>>.function, native<put<T, kWrite>>.shape, tryPut<T, kWrite>};
template <class T>
constexpr Native kPutVolatile = kPut<T, Write::Volatile>;
template <class T>
constexpr Native kCompareAndSet{native<compareAndSet<T>>.function, native<compareAndSet<T>>.shape, tryCompareAndSet<T>};

void addPlainAccess(NativeTable& natives) {
  natives.add(kInternalUnsafe, {
                                   {"getReference", kGet<Ref>},
                                   {"putReference", kPut<Ref>},
                                   {"getBoolean", native<getBoolean>},
                                   {"putBoolean", kPut<bool>},
                                   {"getByte", kGet<std::int8_t>},
                                   {"putByte", kPut<std::int8_t>},
                                   {"getShort", kGet<std::int16_t>},
                                   {"putShort", kPut<std::int16_t>},
                                   {"getChar", kGet<char16_t>},
                                   {"putChar", kPut<char16_t>},
                                   {"getInt", kGet<std::int32_t>},
                                   {"putInt", kPut<std::int32_t>},
                                   {"getLong", kGet<std::int64_t>},
                                   {"putLong", kPut<std::int64_t>},
                                   {"getFloat", kGet<float>},
                                   {"putFloat", kPut<float>},
                                   {"getDouble", kGet<double>},
                                   {"putDouble", kPut<double>},
                                   // The JDK's own versions of these take a value apart byte by byte.
                                   {"getShortUnaligned(Ljava/lang/Object;J)S", asPatch(kGet<std::int16_t>)},
                                   {"getCharUnaligned(Ljava/lang/Object;J)C", asPatch(kGet<char16_t>)},
                                   {"getIntUnaligned(Ljava/lang/Object;J)I", asPatch(kGet<std::int32_t>)},
                                   {"getLongUnaligned(Ljava/lang/Object;J)J", asPatch(kGet<std::int64_t>)},
                                   {"putShortUnaligned(Ljava/lang/Object;JS)V", asPatch(kPut<std::int16_t>)},
                                   {"putIntUnaligned(Ljava/lang/Object;JI)V", asPatch(kPut<std::int32_t>)},
                                   {"putLongUnaligned(Ljava/lang/Object;JJ)V", asPatch(kPut<std::int64_t>)},
                               });
}

void addOrderedAccess(NativeTable& natives) {
  natives.add(kInternalUnsafe, {
                                   {"getReferenceVolatile", kGet<Ref>},
                                   {"putReferenceVolatile", kPutVolatile<Ref>},
                                   {"getReferenceAcquire", asPatch(kGet<Ref>)},
                                   {"putReferenceRelease", asPatch(kPut<Ref>)},
                                   {"getBooleanVolatile", native<getBoolean>},
                                   {"putBooleanVolatile", kPutVolatile<bool>},
                                   {"getByteVolatile", kGet<std::int8_t>},
                                   {"putByteVolatile", kPutVolatile<std::int8_t>},
                                   {"getShortVolatile", kGet<std::int16_t>},
                                   {"putShortVolatile", kPutVolatile<std::int16_t>},
                                   {"getCharVolatile", kGet<char16_t>},
                                   {"putCharVolatile", kPutVolatile<char16_t>},
                                   {"getIntVolatile", kGet<std::int32_t>},
                                   {"putIntVolatile", kPutVolatile<std::int32_t>},
                                   {"getLongVolatile", kGet<std::int64_t>},
                                   {"putLongVolatile", kPutVolatile<std::int64_t>},
                                   {"getFloatVolatile", kGet<float>},
                                   {"putFloatVolatile", kPutVolatile<float>},
                                   {"getDoubleVolatile", kGet<double>},
                                   {"putDoubleVolatile", kPutVolatile<double>},
                                   {"loadFence", leaf<fence>, upTo(17)},
                                   {"loadFence", asPatch(leaf<fence>), since(21)},
                                   {"storeFence", leaf<fence>, upTo(17)},
                                   {"storeFence", asPatch(leaf<fence>), since(21)},
                                   {"fullFence", leaf<fence>},
                               });
}

void addAtomicUpdates(NativeTable& natives) {
  natives.add(kInternalUnsafe,
              {
                  {"compareAndSetReference", kCompareAndSet<Ref>},
                  {"compareAndSetInt", kCompareAndSet<std::int32_t>},
                  {"compareAndSetLong", kCompareAndSet<std::int64_t>},
                  {"weakCompareAndSetReference", asPatch(kCompareAndSet<Ref>)},
                  {"weakCompareAndSetInt", asPatch(kCompareAndSet<std::int32_t>)},
                  {"weakCompareAndSetLong", asPatch(kCompareAndSet<std::int64_t>)},
                  {"compareAndExchangeReference", native<compareAndExchange<Ref>>},
                  {"compareAndExchangeInt", native<compareAndExchange<std::int32_t>>},
                  {"compareAndExchangeLong", native<compareAndExchange<std::int64_t>>},
                  // The JDK's own versions update the surrounding int, which may reach past the end of an array.
                  {"compareAndExchangeByte", patch<compareAndExchange<std::int8_t>>},
                  {"compareAndExchangeShort", patch<compareAndExchange<std::int16_t>>},
              });
}

}  // namespace

void addUnsafeValueNatives(NativeTable& natives) {
  addPlainAccess(natives);
  addOrderedAccess(natives);
  addAtomicUpdates(natives);
}

}  // namespace classload::vm
