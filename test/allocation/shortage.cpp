#include "allocation/shortage.hpp"

#include <sys/mman.h>

#include <cerrno>
#include <new>

namespace classload::test {
namespace {

thread_local Shortage* currentShortage = nullptr;  // NOLINT(cppcoreguidelines-avoid-non-const-global-variables)

bool isRefused(bool isForHeap = false) {
  if (currentShortage == nullptr || !currentShortage->refuses(isForHeap)) return false;
  errno = ENOMEM;
  return true;
}

}  // namespace

Shortage::Shortage(Kind kind, std::size_t allowed) : kind_(kind), allowed_(allowed) { currentShortage = this; }

Shortage::~Shortage() { currentShortage = nullptr; }

bool Shortage::refuses(bool isForHeap) {
  if (kind_ == Kind::HeapPages && !isForHeap) return false;
  ++asked_;
  return kind_ == Kind::Once ? asked_ == allowed_ + 1 : hasStruck();
}

// These are the names that the linker's --wrap gives; _Znwm is operator new. test/CMakeLists.txt lists them.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)
extern "C" {

void* __real__Znwm(std::size_t bytes);
void* __real_malloc(std::size_t bytes);
void* __real_calloc(std::size_t count, std::size_t size);
void* __real_mmap(void* address, std::size_t bytes, int protection, int flags, int file, off_t offset);

void* __wrap__Znwm(std::size_t bytes) { return isRefused() ? throw std::bad_alloc() : __real__Znwm(bytes); }

void* __wrap_malloc(std::size_t bytes) { return isRefused() ? nullptr : __real_malloc(bytes); }

// The heap takes large objects from calloc, and the blocks of small ones from mmap.
void* __wrap_calloc(std::size_t count, std::size_t size) {
  return isRefused(true) ? nullptr : __real_calloc(count, size);
}

void* __wrap_mmap(void* address, std::size_t bytes, int protection, int flags, int file, off_t offset) {
  if ((flags & MAP_ANONYMOUS) != 0 && isRefused(true)) return MAP_FAILED;
  return __real_mmap(address, bytes, protection, flags, file, offset);
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,performance-no-int-to-ptr)

}  // namespace classload::test
