#pragma once

#include <atomic>

namespace classload::vm {

/// What `cell` holds, or the pointer that `make()` gives if it holds null. Threads that race each make one, and all get
/// the first. So what `make` gives must need no freeing: it is in an arena, or on the Java heap.
template <class T, class Make>
T* publishOnce(std::atomic<T*>& cell, const Make& make) {
  T* present = cell.load(std::memory_order_acquire);
  if (present != nullptr) return present;
  T* made = make();
  return cell.compare_exchange_strong(present, made, std::memory_order_acq_rel) ? made : present;
}

}  // namespace classload::vm
