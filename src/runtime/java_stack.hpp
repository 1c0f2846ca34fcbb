#pragma once

#include <algorithm>
#include <memory>
#include <span>

#include "runtime/frame.hpp"

namespace classload::vm {

/// One thread's frames, in one buffer: slots grow up from its start and frames down from its end.
/// A reserve stays free between them, so that there is room to report an overflow.
class JavaStack {
 public:
  static constexpr std::ptrdiff_t kReserveBytes = std::ptrdiff_t{256} << 10;
  static constexpr std::size_t kUsualBytes = std::size_t{1} << 20;

  /// With 0 `bytes`, it has the usual size.
  explicit JavaStack(std::size_t bytes) : allowed_(usable(bytes != 0 ? bytes : kUsualBytes)) { allocate(allowed_); }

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

  /// Gives the frames from now on `bytes`. A stack that has frames only shrinks. Returns what to give to lift().
  std::ptrdiff_t limitTo(std::size_t bytes) {
    std::ptrdiff_t wanted = usable(bytes);
    if (top_ != bottom_) {
      wanted = std::min(allowed_, wanted + capacity_ - (roomAfter(freeSlots()) + margin_ - kReserveBytes));
    } else if (wanted > capacity_) {
      const std::ptrdiff_t before = capacity_;
      allocate(wanted);
      margin_ += wanted - before;
    }
    const std::ptrdiff_t taken = allowed_ - wanted;
    lift(-taken);
    return taken;
  }
  void lift(std::ptrdiff_t bytes) {
    allowed_ += bytes;
    margin_ -= bytes;
  }

  Frame& push(const Executable& code, Slot* slots) {
    return push(code, code.entry.load(std::memory_order_relaxed), slots);
  }
  Frame& push(const Executable& code, void* position, Slot* slots) { return *--top_ = {&code, position, slots}; }
  void pop() { ++top_; }

 private:
  static constexpr std::size_t kSmallestBytes = std::size_t{64} << 10;

  static std::ptrdiff_t usable(std::size_t bytes) {
    return static_cast<std::ptrdiff_t>(std::clamp<std::size_t>(bytes, kSmallestBytes, PTRDIFF_MAX / 4));
  }
  void allocate(std::ptrdiff_t bytes) {
    const std::size_t slotCount = (bytes + kReserveBytes) / sizeof(Slot);
    memory_ = std::make_unique_for_overwrite<Slot[]>(slotCount);
    capacity_ = bytes;
    top_ = bottom_ = reinterpret_cast<Frame*>(&memory_[slotCount]) - 1;
  }

  std::ptrdiff_t allowed_;
  std::ptrdiff_t capacity_ = 0;
  std::unique_ptr<Slot[]> memory_;
  Frame* bottom_ = nullptr;
  Frame* top_ = nullptr;
  std::ptrdiff_t margin_ = kReserveBytes;
};

}  // namespace classload::vm
