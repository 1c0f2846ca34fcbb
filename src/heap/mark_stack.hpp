#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "heap/object_memory.hpp"

namespace classload::vm {

/// Holds objects back for as long as a prefetch takes.
class ShortQueue {
 public:
  bool isEmpty() const { return pushed_ == popped_; }
  bool isFull() const { return pushed_ - popped_ == kLength; }
  void push(Ref object) { objects_[pushed_++ % kLength] = object; }
  Ref pop() { return objects_[popped_++ % kLength]; }

 private:
  static constexpr std::size_t kLength = 16;

  std::array<Ref, kLength> objects_{};
  std::size_t pushed_ = 0;
  std::size_t popped_ = 0;
};

/// The references that a trace has met and not followed yet. Their objects may be marked already.
///
/// Marking mostly waits for memory. So nothing here touches an object: a reference leaves the stack through a short
/// queue, and its object is prefetched while it waits there.
class MarkStack {
 public:
  void pushFields(Ref object, std::span<const std::uint32_t> offsets) {
    Ref* top = makeRoom(offsets.size());
    for (const std::uint32_t offset : offsets) top = pushIfSet(top, object->load<Ref>(offset));
    top_ = top;
  }

  /// A long array is taken a slice at a time, so that the stack stays small.
  void pushElements(std::span<const Ref> elements) {
    if (elements.size() > kSlice) {
      remainders_.push_back(elements.subspan(kSlice));
      elements = elements.first(kSlice);
    }
    Ref* top = makeRoom(elements.size());
    for (Ref element : elements) top = pushIfSet(top, element);
    top_ = top;
  }

  /// Null once nothing is left.
  Ref pop() {
    while (!queue_.isFull()) {
      if (top_ != stack_.data()) {
        Ref object = *--top_;
        ObjectMemory::prefetch(object);
        queue_.push(object);
      } else if (!remainders_.empty()) {
        const std::span<const Ref> elements = remainders_.back();
        remainders_.pop_back();
        pushElements(elements);
      } else if (queue_.isEmpty()) {
        return nullptr;
      } else {
        break;
      }
    }
    return queue_.pop();
  }

 private:
  static constexpr std::size_t kSlice = 128;

  /// It has no branch, as null is hard to predict.
  static Ref* pushIfSet(Ref* top, Ref object) {
    *top = object;
    return top + (object != nullptr ? 1 : 0);
  }

  Ref* makeRoom(std::size_t count) {
    if (static_cast<std::size_t>(stack_.data() + stack_.size() - top_) < count) [[unlikely]] {
      grow(count);
    }
    return top_;
  }

  [[gnu::noinline]] void grow(std::size_t count) {
    const std::ptrdiff_t depth = top_ - stack_.data();
    stack_.resize(std::max(2 * stack_.size(), stack_.size() + count));
    top_ = stack_.data() + depth;
  }

  std::vector<Ref> stack_;
  Ref* top_ = nullptr;
  std::vector<std::span<const Ref>> remainders_;
  ShortQueue queue_;
};

}  // namespace classload::vm
