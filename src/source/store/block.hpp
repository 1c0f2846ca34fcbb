#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "base/memory_pool.hpp"

namespace classload::vm {

/// Holds copies of several arrays in one allocation of just their size. An Arena would round that up to kilobytes.
class Block {
 public:
  /// Copies each array, and points the span at its copy.
  template <class... Elements>
  explicit Block(std::span<Elements>&... arrays) : memory_(makePooledBytes((roomFor(arrays) + ...))) {
    std::byte* next = memory_.get();
    ((arrays = copyTo(next, arrays), next += roomFor(arrays)), ...);
  }

 private:
  static constexpr std::size_t kAlignment = 8;

  template <class Element>
  static std::size_t roomFor(std::span<Element> array) {
    return (array.size_bytes() + kAlignment - 1) & ~(kAlignment - 1);
  }

  template <class Element>
  static std::span<Element> copyTo(std::byte* place, std::span<Element> array) {
    static_assert(std::is_trivially_destructible_v<Element> && alignof(Element) <= kAlignment);
    auto* first = reinterpret_cast<std::remove_const_t<Element>*>(place);
    std::uninitialized_copy(array.begin(), array.end(), first);
    return {first, array.size()};
  }

  PooledBytes memory_;
};

}  // namespace classload::vm
