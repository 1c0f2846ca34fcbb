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

  /// From now on `root` keeps no loader alive. It becomes null when its object needs a loader that nothing else keeps.
  static void loosen(GlobalRoot& root);
  /// Calls `visit` with the object of each loose root that is not live yet.
  void forEachUnreachedLoose(const Tracer& tracer, FunctionRef<void(Ref)> visit);
  /// Clears the loose roots whose objects are dead. Marking is done.
  void dropUnreached(const Tracer& tracer);

 private:
  // These need the lock.
  static void link(GlobalRoot& root, GlobalRoot*& first);
  void unlink(GlobalRoot& root);

  os::ProcessStamp madeIn_;
  std::mutex mutex_;
  GlobalRoot* first_ = nullptr;
  GlobalRoot* firstLoose_ = nullptr;
};

}  // namespace classload::vm
