#include "os/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

#include "os/pages.hpp"

// It is null unless the program is linked to a sanitizer that replaces malloc.
// NOLINTNEXTLINE(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" __attribute__((weak, visibility("default"))) int __sanitizer_get_ownership(const volatile void*);

namespace classload::os {

std::span<std::byte> reserveHugePages(std::size_t bytes) {
  std::size_t room = bytes + kHugePageBytes;
  void* start = ::mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) return {};  // NOLINT(performance-no-int-to-ptr)
  const std::span aligned(static_cast<std::byte*>(std::align(kHugePageBytes, bytes, start, room)), bytes);
  preferHugePages(aligned);
  return aligned;
}

bool isMallocChecked() { return __sanitizer_get_ownership != nullptr; }

}  // namespace classload::os
