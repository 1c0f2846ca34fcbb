#pragma once

#include <span>

#include "interp/translation.hpp"

namespace classload::vm {

/// Finds the slots of a frame that may be read again, by a backward data flow over translated code. Its result has one
/// row of bits for each instruction.
class Liveness {
 public:
  using SlotSet = std::span<std::uint64_t>;
  /// Which of a call's arguments count as read. The collector has no use for numbers.
  enum class Arguments : bool { References, All };

  /// `rows` are the result of an earlier solve(), or empty.
  Liveness(const Executable& code, Arguments arguments, std::span<const std::uint64_t> rows = {})
      : method_(*code.method),
        translation_(translationOf(code)),
        words_((code.frameSlots + 63) / 64),
        arguments_(arguments),
        rows_(rows) {}

  /// The length of a SlotSet, and of the result.
  std::size_t words() const { return words_; }
  std::size_t resultWords() const { return translation_.code.size() * words_; }
  /// False if it would take too long, or the code has subroutines.
  bool isFeasible() const;
  /// `rows` are zeroed, and must outlive this object.
  void solve(SlotSet rows);

  /// The slots whose current values may be read by the instruction, or after it.
  std::span<const std::uint64_t> liveAt(std::size_t index) const { return rows_.subspan(index * words_, words_); }
  /// The slots whose current values may be read after the instruction, whether it completes or throws.
  void liveAcross(std::size_t index, SlotSet live) const;

  static bool contains(std::size_t slot, std::span<const std::uint64_t> live) {
    return (live[slot / 64] >> (slot % 64) & 1U) != 0;
  }

 private:
  void addReads(std::size_t index, SlotSet live) const;
  void addLaterArguments(const Instruction& call, const Site& site, SlotSet live) const;
  void addRow(const Instruction* successor, SlotSet live) const;

  const RuntimeMethod& method_;
  const Translation& translation_;
  std::size_t words_;
  Arguments arguments_;
  std::span<const std::uint64_t> rows_;
};

/// How many slots, from `a` on, an instruction writes if it writes any.
inline std::size_t slotsWrittenBy(Op op) {
  return op <= Op::Move4 ? static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::Move) + 1 : 1;
}

}  // namespace classload::vm
