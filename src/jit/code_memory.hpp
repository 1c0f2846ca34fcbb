#pragma once

#include <atomic>
#include <memory>
#include <unordered_set>
#include <vector>

#include "model/class_space.hpp"
#include "os/executable/code_pages.hpp"

namespace classload::vm::jit {

/// What all compiled code of a Runtime comes to. Class spaces outlive the compiler, so they share it.
struct CodeTotals {
  std::atomic<std::size_t> methods{0};
  std::atomic<std::size_t> bytes{0};
};

/// The machine code of one ClassSpace, which ends with that space. The compiler's lock guards it.
class CodeMemory {
 public:
  static CodeMemory& of(ClassSpace& space, const std::shared_ptr<CodeTotals>& totals);

  CodeMemory(ClassSpace& space, std::shared_ptr<CodeTotals> totals) : space_(space), totals_(std::move(totals)) {}
  CodeMemory(const CodeMemory&) = delete;
  CodeMemory& operator=(const CodeMemory&) = delete;
  ~CodeMemory();

  /// Where `code` now is; null if the system has no memory.
  const std::byte* add(std::span<const std::byte> code);
  void countMethod();
  void countBytes(std::size_t bytes);

  /// For the tables that go with the code.
  template <class T>
  T& make(T value) {
    countBytes(sizeof(T));
    return space_.arena().make<T>(value);
  }
  template <class T>
  T& make() {
    countBytes(sizeof(T));
    return space_.arena().make<T>();
  }
  template <class T>
  std::span<T> makeArray(std::size_t count) {
    countBytes(count * sizeof(T));
    return space_.arena().makeArray<T>(count);
  }

  /// The code has the address of `object` in it, or refers to `other`.
  void keep(Ref object);
  void keep(ClassSpace& other) { space_.dependOn(other); }

 private:
  ClassSpace& space_;
  std::shared_ptr<CodeTotals> totals_;
  std::vector<os::CodePages> pages_;
  std::unordered_set<Ref> kept_;
  std::size_t methods_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace classload::vm::jit
