#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/function_ref.hpp"

namespace classload::vm {

/// Gives C++ code the stack it needs on a thread of any size: when little is left, the work goes on in a new segment.
class NativeStack {
 public:
  NativeStack() = default;
  NativeStack(const NativeStack&) = delete;
  NativeStack& operator=(const NativeStack&) = delete;
  ~NativeStack();

  /// Whether the caller may go on where it is.
  bool hasRoom() const {
    const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
    return here > usable_.low && here <= usable_.high;
  }
  /// Runs `work` with room, and passes on what it throws.
  void run(FunctionRef<void()> work);

 private:
  struct Range {
    std::uintptr_t low = 0;
    std::uintptr_t high = 0;
  };

  void findThreadStack();
  void runOnSegment(FunctionRef<void()> work);

  Range usable_;
  bool searched_ = false;
  std::vector<std::byte*> segments_;
  std::size_t segmentsInUse_ = 0;
};

}  // namespace classload::vm
