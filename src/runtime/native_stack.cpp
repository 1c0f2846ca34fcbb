#include "runtime/native_stack.hpp"

#include <utility>

#include "base/errors.hpp"
#include "base/scope_exit.hpp"
#include "os/stack/stack.hpp"

namespace classload::vm {
namespace {

/// What the library, or a host's callback, can count on between two checks.
constexpr std::size_t kRoomBytes = std::size_t{192} << 10;
constexpr std::size_t kSegmentBytes = std::size_t{1} << 20;
constexpr std::size_t kSpareSegments = 1;

std::byte* allocateSegment() {
  const std::span<std::byte> segment = os::allocateStack(kSegmentBytes);
  if (segment.empty()) throwJava("java.lang.StackOverflowError");
  return segment.data();
}

}  // namespace

NativeStack::~NativeStack() {
  for (std::byte* segment : segments_) os::freeStack({segment, kSegmentBytes});
}

void NativeStack::run(FunctionRef<void()> work) {
  if (!std::exchange(searched_, true)) findThreadStack();
  if (hasRoom()) {
    work();
  } else {
    runOnSegment(work);
  }
}

void NativeStack::findThreadStack() {
  // Asking can be slow, so each thread asks once for all Runtimes.
  thread_local const std::span<std::byte> stack = os::stackOfThisThread();
  const auto low = reinterpret_cast<std::uintptr_t>(stack.data());
  usable_ = {low + kRoomBytes, low + stack.size()};
}

void NativeStack::runOnSegment(FunctionRef<void()> work) {
  if (segmentsInUse_ == segments_.size()) {
    segments_.reserve(segmentsInUse_ + 1);  // so that the new segment cannot be lost
    segments_.push_back(allocateSegment());
  }
  std::byte* segment = segments_[segmentsInUse_++];
  const auto low = reinterpret_cast<std::uintptr_t>(segment);
  const ScopeExit leaving([this, outer = std::exchange(usable_, {low + kRoomBytes, low + kSegmentBytes})] {
    usable_ = outer;
    for (--segmentsInUse_; segments_.size() > segmentsInUse_ + kSpareSegments; segments_.pop_back()) {
      os::freeStack({segments_.back(), kSegmentBytes});
    }
  });
  os::runOnStack({segment, kSegmentBytes}, work);
}

}  // namespace classload::vm
