// Finds the slots of a frame that may be read again, which are its roots.

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/opcodes.hpp"
#include "interp/translation.hpp"

namespace classload::vm {
namespace {

/// A method that would take more work than this for one pass keeps all its slots alive.
constexpr std::size_t kMostWork = std::size_t{1} << 20;

using SlotSet = std::span<std::uint64_t>;

/// A backward data flow over translated code. The result has one row of bits for each instruction.
class Liveness {
 public:
  explicit Liveness(const Executable& code)
      : method_(*code.method), translation_(translationOf(code)), words_((code.frameSlots + 63) / 64) {}

  std::size_t words() const { return words_; }
  bool isFeasible() const {
    return !translation_.hasSubroutines &&
           translation_.code.size() * words_ * (1 + translation_.handlers.size()) <= kMostWork;
  }

  void solve(Arena& arena) {
    const SlotSet rows = arena.makeArray<std::uint64_t>(translation_.code.size() * words_);
    translation_.liveSlots = rows;
    std::vector<std::uint64_t> live(words_);
    for (bool changed = true; changed;) {
      changed = false;
      for (std::size_t index = translation_.code.size(); index-- > 0;) {
        liveAcross(index, live);
        addReads(index, live);
        const SlotSet row = rows.subspan(index * words_, words_);
        changed |= !std::equal(live.begin(), live.end(), row.begin());
        std::copy(live.begin(), live.end(), row.begin());
      }
    }
  }

  /// The slots whose current values may be read after the instruction, whether it completes or throws.
  void liveAcross(std::size_t index, SlotSet live) const {
    Instruction& instruction = translation_.code[index];
    const Site& site = translation_.sites[index];
    const Op op = instruction.currentOp();
    std::fill(live.begin(), live.end(), 0);
    if ((site.uses & use::kNeverFallsThrough) == 0) addRow(&instruction + 1, live);
    if ((site.uses & use::kBranches) != 0) addRow(instruction.after(instruction.operand.pair.distance), live);
    if (op == Op::TableSwitch || op == Op::LookupSwitch) {
      for (const std::int32_t distance : instruction.operand.table->distances)
        addRow(instruction.after(distance), live);
    }
    if ((site.uses & use::kWritesA) != 0) {
      for (std::size_t i = 0; i < (op <= Op::Move4 ? movesOf(op) : 1); ++i) remove(instruction.a + i, live);
    }
    const bool wantedOperand = contains(translation_.firstOperand, live);
    for (std::size_t i = 0; i < translation_.handlers.size(); ++i) {
      const ExceptionHandler& handler = translation_.handlers[i];
      if (site.offset >= handler.start && site.offset < handler.end) {
        addRow(&translation_.code[translation_.handlerStarts[i]], live);
      }
    }
    if (!wantedOperand) remove(translation_.firstOperand, live);  // a handler finds its exception there
  }

  void addReads(std::size_t index, SlotSet live) const {
    const Instruction& instruction = translation_.code[index];
    const Site& site = translation_.sites[index];
    if ((site.uses & use::kReadsA) != 0) add(instruction.a, live);
    if ((site.uses & use::kReadsB) != 0) add(instruction.b, live);
    if ((site.uses & use::kReadsC) != 0) add(instruction.c, live);
    if (site.argumentSlots > 1) addLaterArguments(instruction, site, live);
    if (const Op op = instruction.currentOp(); op <= Op::Move4) {
      for (std::size_t i = 2; i < movesOf(op); ++i) add(instruction.operand.moreSources[i - 2], live);
    }
  }

  static bool contains(std::size_t slot, SlotSet live) { return (live[slot / 64] >> (slot % 64) & 1U) != 0; }

 private:
  static std::size_t movesOf(Op op) { return static_cast<std::size_t>(op) - static_cast<std::size_t>(Op::Move) + 1; }
  static void add(std::size_t slot, SlotSet live) { live[slot / 64] |= std::uint64_t{1} << (slot % 64); }
  static void remove(std::size_t slot, SlotSet live) { live[slot / 64] &= ~(std::uint64_t{1} << (slot % 64)); }

  /// The first argument is read through `c`.
  void addLaterArguments(const Instruction& call, const Site& site, SlotSet live) const {
    const ClassFile& file = method_.owner->file.keepWhole();
    const std::uint8_t* at = &file.code(*method_.info).bytecode[site.offset];
    if (Opcode{*at} == Opcode::Multianewarray) return;
    const NameAndType called = file.pool.nameAndType(file.pool.second(readU2(at + 1)));
    forEachReferenceArgument(called.descriptor, site.argumentSlots, [&](std::size_t place) {
      if (place != 0) add(call.b + place, live);
    });
  }

  void addRow(const Instruction* successor, SlotSet live) const {
    const std::size_t first = static_cast<std::size_t>(successor - translation_.code.data()) * words_;
    for (std::size_t word = 0; word < words_; ++word) live[word] |= translation_.liveSlots[first + word];
  }

  const RuntimeMethod& method_;
  Translation& translation_;
  std::size_t words_;
};

}  // namespace

void Translation::forEachLiveSlot(const Frame& frame, bool isCalling, FunctionRef<void(Slot)> visit) {
  const Executable& executable = *frame.code;
  Liveness liveness(executable);
  if (!liveness.isFeasible()) {
    std::for_each_n(frame.slots, isCalling ? instructionOf(frame)->b : executable.frameSlots, visit);
    return;
  }
  if (liveSlots.empty()) liveness.solve(executable.method->owner->space->arena());
  const auto index = static_cast<std::size_t>(instructionOf(frame) - code.data());
  std::vector<std::uint64_t> live(liveness.words());
  liveness.liveAcross(index, live);
  if (!isCalling) liveness.addReads(index, live);
  for (std::size_t slot = 0; slot < executable.frameSlots; ++slot) {
    if (Liveness::contains(slot, live)) visit(frame.slots[slot]);
  }
}

}  // namespace classload::vm
