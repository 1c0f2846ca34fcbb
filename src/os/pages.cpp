#include "os/pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace classload::os {

std::size_t pageSize() { return static_cast<std::size_t>(::sysconf(_SC_PAGESIZE)); }

Pages Pages::allocate(std::size_t bytes) {
  void* start = ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  Pages pages;
  if (start != MAP_FAILED) pages.bytes_ = {static_cast<std::byte*>(start), bytes};  // NOLINT(performance-no-int-to-ptr)
  return pages;
}

Pages::~Pages() {
  if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
}

std::span<std::byte> discardWholePages(std::span<std::byte> range, std::size_t pageBytes) {
  void* start = range.data();
  std::size_t bytes = range.size();
  if (std::align(pageBytes, pageBytes, start, bytes) == nullptr) return {};
  // The system would round the length up, and zero what follows the range.
  bytes -= bytes % pageBytes;
  if (::madvise(start, bytes, MADV_DONTNEED) != 0) return {};
  return {static_cast<std::byte*>(start), bytes};
}

void preferHugePages(std::span<std::byte> range) { ::madvise(range.data(), range.size(), MADV_HUGEPAGE); }

}  // namespace classload::os
