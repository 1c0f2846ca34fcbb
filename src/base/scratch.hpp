#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>

namespace classload::vm {

#ifndef NDEBUG
inline constexpr bool kPoolsScratch = false;  // so that sanitizers see where each container ends
#else
inline constexpr bool kPoolsScratch = true;
#endif

/// Memory for the working containers of one job, on the stack until `Size` bytes are used up. Nothing is freed
/// before the end.
template <std::size_t Size>
class Scratch {
 public:
  // NOLINTNEXTLINE(modernize-use-equals-default): that would let `Scratch{}` clear the buffer
  Scratch() {}

  std::pmr::memory_resource* memory() { return kPoolsScratch ? &resource_ : std::pmr::new_delete_resource(); }

 private:
  alignas(std::max_align_t) std::array<std::byte, Size> buffer_;
  std::pmr::monotonic_buffer_resource resource_{buffer_.data(), Size, std::pmr::new_delete_resource()};
};

}  // namespace classload::vm
