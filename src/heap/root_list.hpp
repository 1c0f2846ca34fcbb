#pragma once

#include <mutex>

#include "heap/heap.hpp"
#include "os/fork.hpp"

namespace classload::vm {

/// The GlobalRoots of one Heap. They share it, so that they can outlive the Heap. Thread-safe.
class RootList {
 public:
  void add(GlobalRoot& root);
  void remove(GlobalRoot& root);
  void trace(Tracer& tracer);

 private:
  os::ProcessStamp madeIn_;
  std::mutex mutex_;
  GlobalRoot* first_ = nullptr;
};

}  // namespace classload::vm
