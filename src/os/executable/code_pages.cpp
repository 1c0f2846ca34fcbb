#include "os/executable/code_pages.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <string>

#include "os/descriptor.hpp"
#include "os/descriptor_io.hpp"
#include "os/pages.hpp"

namespace classload::os {
namespace {

constexpr std::size_t kCodeAlignment = 32;

std::size_t roundedUp(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

std::byte* mapAnonymous(std::size_t bytes, int protection, int flags) {
  void* start = ::mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  return start != MAP_FAILED ? static_cast<std::byte*>(start) : nullptr;  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

bool allowsGeneratedCode() { return CodePages::reserve(1).add(std::array{std::byte{}}) != nullptr; }

CodePages CodePages::reserve(std::size_t bytes) {
  CodePages made;
  bytes = roundedUp(bytes, pageSize());
  // A profiler learns of executable memory from this call, and not from mremap().
  if (std::byte* start = mapAnonymous(bytes, PROT_READ | PROT_EXEC, 0)) made.pages_ = {start, bytes};
  return made;
}

CodePages::~CodePages() {
  if (!pages_.empty()) ::munmap(pages_.data(), pages_.size());
}

// A copy with the new code is made elsewhere, and then moved over the old pages. The kernel does that in one step for
// all threads. The copy has all the pages in use, so that they stay one mapping.
const std::byte* CodePages::add(std::span<const std::byte> code) {
  if (code.size() > bytesLeft()) return nullptr;
  const std::size_t bytes = roundedUp(used_ + code.size(), pageSize());
  std::byte* copy = mapAnonymous(bytes, PROT_READ | PROT_WRITE, MAP_POPULATE);
  if (copy == nullptr) return nullptr;
  std::ranges::copy(code, std::ranges::copy(pages_.first(used_), copy).out);
  if (::mprotect(copy, bytes, PROT_READ | PROT_EXEC) != 0 ||
      ::mremap(copy, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, pages_.data()) != pages_.data()) {
    ::munmap(copy, bytes);
    return nullptr;
  }
  return &pages_[std::exchange(used_, roundedUp(used_ + code.size(), kCodeAlignment))];
}

void nameCodeForPerf(std::span<const std::byte> code, std::string_view name) {
  const std::string path = "/tmp/perf-" + std::to_string(::getpid()) + ".map";
  constexpr int kFlags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
  const Descriptor map(::open(path.c_str(), kFlags, S_IRUSR | S_IWUSR));
  if (!map) return;
  std::array<char, 40> range{};
  std::snprintf(range.data(), range.size(), "%zx %zx ", reinterpret_cast<std::size_t>(code.data()), code.size());
  std::string line = range.data() + std::string(name);
  std::ranges::replace_if(
      line, [](unsigned char letter) { return letter < ' '; }, '?');
  line += '\n';
  writeSome(map.get(), std::as_bytes(std::span(line)));
}

}  // namespace classload::os
