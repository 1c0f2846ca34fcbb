#pragma once

#include <mutex>
#include <vector>

#include "heap/tracer.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The buffers of NewDirectByteBuffer. Each has a block in NativeMemory for as long as it lives. Thread-safe.
class DirectBuffers {
 public:
  Ref wrap(Thread& thread, void* data, std::int64_t capacity);

  void dropUnreached(const Tracer& tracer);
  void releaseDead(Thread& thread);

 private:
  struct Wrapped {
    /// Null once it is dead.
    Ref buffer;
    std::int64_t address;
  };

  std::mutex mutex_;
  std::vector<Wrapped> wrapped_;
};

/// -1 unless `object` is a direct buffer.
std::int64_t directCapacityOf(Thread& thread, Ref object);
/// Null unless `object` is a direct buffer whose bytes are in memory, which those of a mapped file are not.
void* directAddressOf(Thread& thread, Ref object);

}  // namespace classload::vm
