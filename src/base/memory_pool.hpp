#pragma once

#include <cstddef>
#include <memory>

// Memory for what classes are made of: files, tables and translated code.
//
// A program's start fills megabytes of new memory. From malloc, that takes a page fault for every 4 KiB, which is a
// fifth of the time to a library's first answer. So the process's first kPoolBytes come from huge pages. What is freed
// there is used again, but does not go back to the system. Everything beyond comes from operator new. Thread-safe.
namespace classload::vm {

inline constexpr std::size_t kPoolBytes = std::size_t{16} << 20;

/// Uninitialized, and aligned to 16 bytes. Throws std::bad_alloc.
void* allocatePooled(std::size_t bytes);
/// `bytes` is what allocatePooled() was given.
void freePooled(void* memory, std::size_t bytes) noexcept;
/// How much of the pool is given out now. A count of malloc's bytes misses it.
std::size_t pooledBytesInUse();

/// For containers and std::allocate_shared.
template <class T>
struct PoolAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  PoolAllocator() = default;
  template <class Other>
  PoolAllocator(const PoolAllocator<Other>& /*other*/) noexcept {}  // NOLINT(google-explicit-constructor)

  // NOLINTBEGIN(bugprone-sizeof-expression): T may be a pointer
  T* allocate(std::size_t count) { return static_cast<T*>(allocatePooled(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { freePooled(memory, count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)
  bool operator==(const PoolAllocator&) const = default;
};

/// A base of classes whose `new` takes from the pool.
struct Pooled {
  static void* operator new(std::size_t bytes) { return allocatePooled(bytes); }
  static void operator delete(void* memory, std::size_t bytes) noexcept { freePooled(memory, bytes); }
};

/// The deleter of a PooledBytes.
struct FreePooled {
  std::size_t bytes = 0;
  void operator()(void* memory) const noexcept { freePooled(memory, bytes); }
};
using PooledBytes = std::unique_ptr<std::byte[], FreePooled>;

inline PooledBytes makePooledBytes(std::size_t bytes) {
  return {static_cast<std::byte*>(allocatePooled(bytes)), FreePooled{bytes}};
}

}  // namespace classload::vm
