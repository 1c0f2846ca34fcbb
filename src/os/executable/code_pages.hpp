#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

// Memory for machine code, and its names for a profiler.
namespace classload::os {

/// Whether the system lets this process run code that it has written.
bool allowsGeneratedCode();

/// Owns pages that can be executed and read. No page is ever writable while it is executable.
class CodePages {
 public:
  /// Empty if the system has no memory. A page costs nothing until code is added to it.
  static CodePages reserve(std::size_t bytes);

  CodePages() = default;
  CodePages(CodePages&& other) noexcept
      : pages_(std::exchange(other.pages_, {})), used_(std::exchange(other.used_, 0)) {}
  CodePages& operator=(CodePages other) noexcept {
    std::swap(pages_, other.pages_);
    std::swap(used_, other.used_);
    return *this;
  }
  ~CodePages();

  std::size_t bytesLeft() const { return pages_.size() - used_; }
  /// Where `code` now is, at a multiple of 32. Null if it does not fit, or the system refuses. Other threads may be
  /// running the earlier code meanwhile.
  const std::byte* add(std::span<const std::byte> code);

 private:
  std::span<std::byte> pages_;
  std::size_t used_ = 0;
};

/// Adds a line to the file in which Linux's perf looks for the names of this process's code. A failure is ignored.
void nameCodeForPerf(std::span<const std::byte> code, std::string_view name);

}  // namespace classload::os
