// Unsafe's reads, writes and atomic updates of one value.

#include <cstring>

#include "base/errors.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/memory_natives.hpp"
#include "jdk/memory/native_memory.hpp"
#include "jdk/memory/object_access.hpp"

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
constexpr Native kPutVolatile = native<put<T, Write::Volatile>>;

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

void fence(Thread& /*thread*/) { std::atomic_thread_fence(std::memory_order_seq_cst); }

void addPlainAccess(NativeTable& natives) {
  natives.add(kInternalUnsafe, {
                                   {"getReference", native<get<Ref>>},
                                   {"putReference", native<put<Ref>>},
                                   {"getBoolean", native<getBoolean>},
                                   {"putBoolean", native<put<bool>>},
                                   {"getByte", native<get<std::int8_t>>},
                                   {"putByte", native<put<std::int8_t>>},
                                   {"getShort", native<get<std::int16_t>>},
                                   {"putShort", native<put<std::int16_t>>},
                                   {"getChar", native<get<char16_t>>},
                                   {"putChar", native<put<char16_t>>},
                                   {"getInt", native<get<std::int32_t>>},
                                   {"putInt", native<put<std::int32_t>>},
                                   {"getLong", native<get<std::int64_t>>},
                                   {"putLong", native<put<std::int64_t>>},
                                   {"getFloat", native<get<float>>},
                                   {"putFloat", native<put<float>>},
                                   {"getDouble", native<get<double>>},
                                   {"putDouble", native<put<double>>},
                                   // The JDK's own versions of these take a value apart byte by byte.
                                   {"getShortUnaligned(Ljava/lang/Object;J)S", patch<get<std::int16_t>>},
                                   {"getCharUnaligned(Ljava/lang/Object;J)C", patch<get<char16_t>>},
                                   {"getIntUnaligned(Ljava/lang/Object;J)I", patch<get<std::int32_t>>},
                                   {"getLongUnaligned(Ljava/lang/Object;J)J", patch<get<std::int64_t>>},
                                   {"putShortUnaligned(Ljava/lang/Object;JS)V", patch<put<std::int16_t>>},
                                   {"putIntUnaligned(Ljava/lang/Object;JI)V", patch<put<std::int32_t>>},
                                   {"putLongUnaligned(Ljava/lang/Object;JJ)V", patch<put<std::int64_t>>},
                               });
}

void addOrderedAccess(NativeTable& natives) {
  natives.add(kInternalUnsafe, {
                                   {"getReferenceVolatile", native<get<Ref>>},
                                   {"putReferenceVolatile", kPutVolatile<Ref>},
                                   {"getReferenceAcquire", patch<get<Ref>>},
                                   {"putReferenceRelease", patch<put<Ref>>},
                                   {"getBooleanVolatile", native<getBoolean>},
                                   {"putBooleanVolatile", kPutVolatile<bool>},
                                   {"getByteVolatile", native<get<std::int8_t>>},
                                   {"putByteVolatile", kPutVolatile<std::int8_t>},
                                   {"getShortVolatile", native<get<std::int16_t>>},
                                   {"putShortVolatile", kPutVolatile<std::int16_t>},
                                   {"getCharVolatile", native<get<char16_t>>},
                                   {"putCharVolatile", kPutVolatile<char16_t>},
                                   {"getIntVolatile", native<get<std::int32_t>>},
                                   {"putIntVolatile", kPutVolatile<std::int32_t>},
                                   {"getLongVolatile", native<get<std::int64_t>>},
                                   {"putLongVolatile", kPutVolatile<std::int64_t>},
                                   {"getFloatVolatile", native<get<float>>},
                                   {"putFloatVolatile", kPutVolatile<float>},
                                   {"getDoubleVolatile", native<get<double>>},
                                   {"putDoubleVolatile", kPutVolatile<double>},
                                   {"loadFence", native<fence>, upTo(17)},
                                   {"loadFence", patch<fence>, since(21)},
                                   {"storeFence", native<fence>, upTo(17)},
                                   {"storeFence", patch<fence>, since(21)},
                                   {"fullFence", native<fence>},
                               });
}

void addAtomicUpdates(NativeTable& natives) {
  natives.add(kInternalUnsafe,
              {
                  {"compareAndSetReference", native<compareAndSet<Ref>>},
                  {"compareAndSetInt", native<compareAndSet<std::int32_t>>},
                  {"compareAndSetLong", native<compareAndSet<std::int64_t>>},
                  {"weakCompareAndSetReference", patch<compareAndSet<Ref>>},
                  {"weakCompareAndSetInt", patch<compareAndSet<std::int32_t>>},
                  {"weakCompareAndSetLong", patch<compareAndSet<std::int64_t>>},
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
