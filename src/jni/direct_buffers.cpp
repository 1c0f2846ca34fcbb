#include "jni/direct_buffers.hpp"

#include "base/errors.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/loan.hpp"
#include "loader/loading.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {

Ref DirectBuffers::wrap(Thread& thread, void* data, std::int64_t capacity) {
  if (capacity < 0 || capacity > INT32_MAX || (data == nullptr && capacity != 0)) {
    throwJava("java.lang.IllegalArgumentException",
              concat("JNI NewDirectByteBuffer cannot wrap ", capacity, " bytes", data == nullptr ? " at NULL" : ""));
  }
  const auto size = static_cast<std::size_t>(capacity);
  NativeMemory& memory = Jdk::of(thread).nativeMemory();
  // A block with no data would be one in storage, so an empty one points anywhere.
  const std::int64_t address =
      memory.add({.data = static_cast<std::byte*>(data != nullptr ? data : this), .size = size});
  try {
    Ref buffer = newDirectBuffer(thread, address, size);
    const std::lock_guard guard(mutex_);
    wrapped_.push_back({buffer, address});
    return buffer;
  } catch (...) {
    memory.remove(thread, address);
    throw;
  }
}

void DirectBuffers::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  for (Wrapped& each : wrapped_) {
    if (each.buffer != nullptr && !tracer.isLive(each.buffer)) each.buffer = nullptr;
  }
}

void DirectBuffers::releaseDead(Thread& thread) {
  std::vector<std::int64_t> dead;
  {
    const std::lock_guard guard(mutex_);
    for (const Wrapped& each : wrapped_) {
      if (each.buffer == nullptr) dead.push_back(each.address);
    }
    std::erase_if(wrapped_, [](const Wrapped& each) { return each.buffer == nullptr; });
  }
  for (const std::int64_t address : dead) {
    try {
      Jdk::of(thread).nativeMemory().remove(thread, address);
    } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): Java code has freed the block through Unsafe
    }
  }
}

std::int64_t directCapacityOf(Thread& thread, Ref object) {
  if (object == nullptr || !object->type().isSubtypeOf(bootClass(thread, "sun/nio/ch/DirectBuffer")) ||
      !object->type().isSubclassOf(bootClass(thread, "java/nio/Buffer"))) {
    return -1;
  }
  return getField<std::int32_t>(thread, object, "capacity");
}

void* directAddressOf(Thread& thread, Ref object) {
  if (directCapacityOf(thread, object) < 0) return nullptr;
  const auto address = getField<std::int64_t>(thread, object, "address");
  if (address == 0) return nullptr;
  std::byte* start = Jdk::of(thread).nativeMemory().find(address, 0, Use::Read).data;
  return start == nullptr ? nullptr : start + NativeMemory::offsetOf(address);
}

}  // namespace classload::vm
