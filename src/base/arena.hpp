#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/spin_lock.hpp"

namespace classload::vm {

/// Memory that is given out piece by piece and freed all at once. Thread-safe.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Uninitialized, and aligned to 8 bytes.
  void* allocate(std::size_t bytes);

  /// What it has taken from the system, less what it has yet to give out.
  std::size_t usedBytes();
  /// Whether it has grown so large that it asks the system for huge pages.
  bool usesHugePages() const;

  /// An object whose destructor runs with the arena's, the latest first.
  template <class T, class... Arguments>
  T& make(Arguments&&... arguments) {
    static_assert(alignof(T) <= kAlignment);
    T* made = new (allocate(sizeof(T))) T(std::forward<Arguments>(arguments)...);
    if constexpr (!std::is_trivially_destructible_v<T>) {
      destroyLater(made, [](void* object) { static_cast<T*>(object)->~T(); });
    }
    return *made;
  }

  /// `count` value-initialized elements.
  template <class T>
  std::span<T> makeArray(std::size_t count) {
    T* first = allocateArray<T>(count);
    std::uninitialized_value_construct_n(first, count);
    return {first, count};
  }

  template <class Range, class T = std::remove_cv_t<typename Range::value_type>>
  std::span<T> copy(const Range& elements) {
    T* first = allocateArray<T>(elements.size());
    std::uninitialized_copy(elements.begin(), elements.end(), first);
    return {first, elements.size()};
  }

  std::string_view copyText(std::string_view text) { return {copy(text).data(), text.size()}; }

 private:
  static constexpr std::size_t kAlignment = 8;

  struct Cleanup {
    void* object;
    void (*destroy)(void*);
    Cleanup* next;
  };

  template <class T>
  T* allocateArray(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= kAlignment);
    return count == 0 ? nullptr : static_cast<T*>(allocate(count * sizeof(T)));  // NOLINT(bugprone-sizeof-expression)
  }
  void destroyLater(void* object, void (*destroy)(void*));
  std::byte* addChunk(std::size_t bytes);

  SpinLock lock_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t chunkBytes_ = 2048;
  Cleanup* cleanups_ = nullptr;
  std::atomic<std::size_t> totalBytes_{0};
  std::vector<void*> chunks_;
};

}  // namespace classload::vm
