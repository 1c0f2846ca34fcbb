#include "runtime/native_stack.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <exception>
#include <utility>

#include "base/errors.hpp"

// AddressSanitizer must be told when the stack changes. These are null in any other build.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" __attribute__((weak, visibility("default"))) void __sanitizer_start_switch_fiber(void**, const void*,
                                                                                            std::size_t);
extern "C" __attribute__((weak, visibility("default"))) void __sanitizer_finish_switch_fiber(void*, const void**,
                                                                                             std::size_t*);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace classload::vm {
namespace {

/// What the library, or a host's callback, can count on between two checks.
constexpr std::size_t kRoomBytes = std::size_t{192} << 10;
constexpr std::size_t kSegmentBytes = std::size_t{1} << 20;
constexpr std::size_t kGuardBytes = std::size_t{64} << 10;
constexpr std::size_t kSpareSegments = 1;

struct Excursion {
  FunctionRef<void()> work;
  std::exception_ptr thrown{};
};

// makecontext passes only ints, so the pointer comes in halves.
void beginSegment(unsigned high, unsigned low) {
  auto& excursion =
      *reinterpret_cast<Excursion*>(std::uintptr_t{high} << 32U | low);  // NOLINT(performance-no-int-to-ptr)
  const void* outerStack = nullptr;
  std::size_t outerBytes = 0;
  if (__sanitizer_finish_switch_fiber != nullptr) __sanitizer_finish_switch_fiber(nullptr, &outerStack, &outerBytes);
  try {
    excursion.work();
  } catch (...) {
    excursion.thrown = std::current_exception();
  }
  if (__sanitizer_start_switch_fiber != nullptr) __sanitizer_start_switch_fiber(nullptr, outerStack, outerBytes);
}

void runOn(std::byte* segment, Excursion& excursion) {
  ucontext_t outer{};
  ucontext_t inner{};
  getcontext(&inner);
  inner.uc_stack = {.ss_sp = segment, .ss_flags = 0, .ss_size = kSegmentBytes};
  inner.uc_link = &outer;
  const auto address = reinterpret_cast<std::uintptr_t>(&excursion);
  makecontext(&inner, reinterpret_cast<void (*)()>(beginSegment), 2, static_cast<unsigned>(address >> 32U),
              static_cast<unsigned>(address));
  void* sanitizerState = nullptr;
  if (__sanitizer_start_switch_fiber != nullptr)
    __sanitizer_start_switch_fiber(&sanitizerState, segment, kSegmentBytes);
  swapcontext(&outer, &inner);
  if (__sanitizer_finish_switch_fiber != nullptr) __sanitizer_finish_switch_fiber(sanitizerState, nullptr, nullptr);
}

std::byte* mapSegment() {
  void* mapped = mmap(nullptr, kSegmentBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (mapped == MAP_FAILED) throwJava("java.lang.StackOverflowError");  // NOLINT(performance-no-int-to-ptr)
  mprotect(mapped, kGuardBytes, PROT_NONE);
  return static_cast<std::byte*>(mapped);
}

}  // namespace

NativeStack::~NativeStack() {
  for (std::byte* segment : segments_) munmap(segment, kSegmentBytes);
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
  // For the main thread the C library reads /proc to answer, so each thread asks once for all Runtimes.
  thread_local const Range usable = [] {
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return Range{};
    void* start = nullptr;
    std::size_t bytes = 0;
    pthread_attr_getstack(&attributes, &start, &bytes);
    pthread_attr_destroy(&attributes);
    const auto low = reinterpret_cast<std::uintptr_t>(start);
    return Range{low + kRoomBytes, low + bytes};
  }();
  usable_ = usable;
}

void NativeStack::runOnSegment(FunctionRef<void()> work) {
  if (segmentsInUse_ == segments_.size()) segments_.push_back(mapSegment());
  std::byte* segment = segments_[segmentsInUse_++];
  const auto low = reinterpret_cast<std::uintptr_t>(segment);
  const Range outer = std::exchange(usable_, {low + kGuardBytes + kRoomBytes, low + kSegmentBytes});
  Excursion excursion{work};
  runOn(segment, excursion);
  usable_ = outer;
  for (--segmentsInUse_; segments_.size() > segmentsInUse_ + kSpareSegments; segments_.pop_back()) {
    munmap(segments_.back(), kSegmentBytes);
  }
  if (excursion.thrown) std::rethrow_exception(excursion.thrown);
}

}  // namespace classload::vm
