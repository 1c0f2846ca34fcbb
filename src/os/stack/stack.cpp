#include "os/stack/stack.hpp"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <exception>

#include "os/pages.hpp"

// This folder is compiled without sanitizers; cmake/parts.cmake says why.

// AddressSanitizer must be told when the stack changes. These are null in any other build.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" __attribute__((weak, visibility("default"))) void __sanitizer_start_switch_fiber(void**, const void*,
                                                                                            std::size_t);
extern "C" __attribute__((weak, visibility("default"))) void __sanitizer_finish_switch_fiber(void*, const void**,
                                                                                             std::size_t*);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace classload::os {
namespace {

/// Whole pages, and enough of them that a large frame cannot step over.
std::size_t guardBytes() { return std::max(std::size_t{64} << 10, pageSize()); }

/// A stack allocator, as Boost.Context wants one, that lends the caller's stack.
struct BorrowedStack {
  std::span<std::byte> stack;

  boost::context::stack_context allocate() const {
    boost::context::stack_context context;
    context.size = stack.size();
    context.sp = stack.data() + stack.size();
    return context;
  }
  void deallocate(boost::context::stack_context& /*context*/) const noexcept {}
};

}  // namespace

std::span<std::byte> stackOfThisThread() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* start = nullptr;
  std::size_t bytes = 0;
  pthread_attr_getstack(&attributes, &start, &bytes);
  pthread_attr_destroy(&attributes);
  return {static_cast<std::byte*>(start), bytes};
}

std::span<std::byte> allocateStack(std::size_t bytes) {
  void* start =
      ::mmap(nullptr, guardBytes() + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
  if (start == MAP_FAILED) return {};  // NOLINT(performance-no-int-to-ptr)
  const std::span stack(static_cast<std::byte*>(start) + guardBytes(), bytes);
  if (::mprotect(start, guardBytes(), PROT_NONE) == 0) return stack;
  freeStack(stack);
  return {};
}

void freeStack(std::span<std::byte> stack) { ::munmap(stack.data() - guardBytes(), guardBytes() + stack.size()); }

void runOnStack(std::span<std::byte> stack, const std::function<void()>& work) {
  const bool isSanitized = __sanitizer_start_switch_fiber != nullptr;
  std::exception_ptr thrown;
  boost::context::fiber fiber(std::allocator_arg, BorrowedStack{stack}, [&](boost::context::fiber&& caller) {
    const void* callersStack = nullptr;
    std::size_t callersBytes = 0;
    if (isSanitized) __sanitizer_finish_switch_fiber(nullptr, &callersStack, &callersBytes);
    try {
      work();
    } catch (...) {
      thrown = std::current_exception();
    }
    if (isSanitized) __sanitizer_start_switch_fiber(nullptr, callersStack, callersBytes);
    return std::move(caller);
  });
  void* sanitizerState = nullptr;
  if (isSanitized) __sanitizer_start_switch_fiber(&sanitizerState, stack.data(), stack.size());
  std::move(fiber).resume();
  if (isSanitized) __sanitizer_finish_switch_fiber(sanitizerState, nullptr, nullptr);
  if (thrown) std::rethrow_exception(thrown);
}

}  // namespace classload::os
