#pragma once

#include <atomic>

#include "base/publish_once.hpp"

namespace classload::vm {

/// A place in an early part's object where a later part keeps a pointer of its own. The early part does not know the
/// type, so the later one wraps each such place in one typed function. Thread-safe.
class OpaquePointer {
 public:
  OpaquePointer() = default;
  OpaquePointer(void* target) : target_(target) {}  // NOLINT(google-explicit-constructor)

  template <class T>
  T* get() const {
    return static_cast<T*>(target_.load(std::memory_order_acquire));
  }
  void set(const void* target) { target_.store(const_cast<void*>(target), std::memory_order_release); }

  /// As publishOnce().
  template <class T, class Make>
  T& getOrMake(const Make& make) {
    return *static_cast<T*>(publishOnce(target_, [&] { return const_cast<void*>(static_cast<const void*>(&make())); }));
  }

 private:
  std::atomic<void*> target_{nullptr};
};

}  // namespace classload::vm
