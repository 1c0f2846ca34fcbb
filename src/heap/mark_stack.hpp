#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "model/object.hpp"

namespace classload::vm {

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
    while (queued_ - taken_ < kQueueLength) {
      if (top_ != stack_.data()) {
        Ref object = *--top_;
        __builtin_prefetch(object);
        __builtin_prefetch(object->addressAt(kFieldsPrefetched));
        queue_[queued_++ % kQueueLength] = object;
      } else if (!remainders_.empty()) {
        const std::span<const Ref> elements = remainders_.back();
        remainders_.pop_back();
        pushElements(elements);
      } else if (queued_ == taken_) {
        return nullptr;
      } else {
        break;
      }
    }
    return queue_[taken_++ % kQueueLength];
  }

 private:
  static constexpr std::size_t kSlice = 128;
  static constexpr std::size_t kQueueLength = 16;
  /// An object's first fields may lie in the cache line after its header's.
  static constexpr std::size_t kFieldsPrefetched = 32;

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
  std::array<Ref, kQueueLength> queue_{};
  std::size_t queued_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace classload::vm
