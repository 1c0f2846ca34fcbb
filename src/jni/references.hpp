#pragma once

#include <jni.h>

#include <deque>
#include <mutex>
#include <vector>

#include "heap/tracer.hpp"
#include "model/loader.hpp"

// The references that native code holds. A jobject points at a ReferenceCell. Only running threads change a cell, so
// the collector can read them while native code goes on.
namespace classload::vm {

struct ReferenceCell {
  Ref object = nullptr;
  /// JNIInvalidRefType once the reference has been deleted.
  jobjectRefType type = JNIInvalidRefType;
};

inline ReferenceCell* cellOf(jobject reference) { return reinterpret_cast<ReferenceCell*>(reference); }

/// One thread's local references, in nested frames.
class LocalReferences {
 public:
  /// Null for null.
  jobject add(Ref object);
  void remove(jobject reference);

  void pushFrame() { frames_.push_back({cells_.size(), free_.size()}); }
  std::size_t depth() const { return frames_.size(); }
  /// Ends frames until there are `depth`.
  void popTo(std::size_t depth);

  void trace(Tracer& tracer) const;

 private:
  struct Cell : ReferenceCell {
    std::size_t index;
  };
  /// Where a frame begins in `cells_` and in `free_`.
  struct FrameStart {
    std::size_t cells = 0;
    std::size_t free = 0;
  };

  FrameStart innermost() const { return frames_.empty() ? FrameStart{} : frames_.back(); }

  std::deque<Cell> cells_;
  std::vector<Cell*> free_;
  std::vector<FrameStart> frames_;
};

/// The global and weak global references of one Runtime. Thread-safe.
class GlobalReferences {
 public:
  /// `maker` is the loader whose native code asks, or null. Gives null for null.
  jobject add(Ref object, jobjectRefType type, Loader* maker);
  void remove(jobject reference);

  /// What a stopped plug-in has left is no root, and lasts only as long as the loader that has made it.
  void trace(Tracer& tracer);
  void dropUnreached(const Tracer& tracer);

 private:
  struct Cell : ReferenceCell {
    Loader* maker = nullptr;
    bool isRoot = false;
  };

  std::mutex mutex_;
  std::deque<Cell> cells_;
  std::vector<Cell*> free_;
};

}  // namespace classload::vm
