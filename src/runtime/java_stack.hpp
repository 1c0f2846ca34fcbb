#pragma once

#include <memory>
#include <span>

#include "runtime/frame.hpp"

namespace classload::vm {

/// One thread's frames, in one buffer: slots grow up from its start and frames down from its end.
/// A reserve stays free between them, so that there is room to report an overflow.
class JavaStack {
 public:
  static constexpr std::ptrdiff_t kReserveBytes = std::ptrdiff_t{256} << 10;

  explicit JavaStack(std::size_t bytes)
      : slotCount_((bytes + kReserveBytes) / sizeof(Slot)),
        memory_(std::make_unique_for_overwrite<Slot[]>(slotCount_)),
        bottom_(reinterpret_cast<Frame*>(&memory_[slotCount_]) - 1),
        top_(bottom_) {}

  /// The innermost first.
  std::span<Frame> frames() const { return {top_, bottom_}; }
  Frame* top() const { return top_; }
  void setTop(Frame* frame) { top_ = frame; }
  /// The first slot that no frame uses.
  Slot* freeSlots() const { return top_ == bottom_ ? memory_.get() : top_->slots + top_->code->frameSlots; }

  /// What would be left outside the reserve after one more frame that ends at `slotsEnd`. May be negative.
  std::ptrdiff_t roomAfter(const Slot* slotsEnd) const {
    return reinterpret_cast<const std::byte*>(top_ - 1) - reinterpret_cast<const std::byte*>(slotsEnd) - margin_;
  }
  bool hasRoomFor(const Slot* slotsEnd) const { return roomAfter(slotsEnd) >= 0; }
  /// Counts stack that is used elsewhere against this one's size, or with a negative number gives it back.
  void setAside(std::ptrdiff_t bytes) { margin_ += bytes; }

  Frame& push(const Executable& code, Slot* slots) { return *--top_ = {&code, code.entry, slots}; }
  void pop() { ++top_; }

 private:
  std::size_t slotCount_;
  std::unique_ptr<Slot[]> memory_;
  Frame* bottom_;
  Frame* top_;
  std::ptrdiff_t margin_ = kReserveBytes;
};

}  // namespace classload::vm
