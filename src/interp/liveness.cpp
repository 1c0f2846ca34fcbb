#include "interp/liveness.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/opcodes.hpp"

namespace classload::vm {
namespace {

/// A method that would take more work than this for one pass keeps all its slots alive.
constexpr std::size_t kMostWork = std::size_t{1} << 20;

void addSlot(std::size_t slot, Liveness::SlotSet live) { live[slot / 64] |= std::uint64_t{1} << (slot % 64); }
void removeSlot(std::size_t slot, Liveness::SlotSet live) { live[slot / 64] &= ~(std::uint64_t{1} << (slot % 64)); }

}  // namespace

bool Liveness::isFeasible() const {
  return !translation_.hasSubroutines && resultWords() * (1 + translation_.handlers.size()) <= kMostWork;
}

void Liveness::solve(SlotSet rows) {
  rows_ = rows;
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

void Liveness::liveAcross(std::size_t index, SlotSet live) const {
  Instruction& instruction = translation_.code[index];
  const Site& site = translation_.sites[index];
  const Op op = translation_.opOf(&instruction);
  std::fill(live.begin(), live.end(), 0);
  if ((site.uses & use::kNeverFallsThrough) == 0) addRow(&instruction + 1, live);
  if ((site.uses & use::kBranches) != 0) addRow(instruction.after(instruction.operand.pair.distance), live);
  if (op == Op::TableSwitch || op == Op::LookupSwitch) {
    for (const std::int32_t distance : instruction.operand.table->distances) addRow(instruction.after(distance), live);
  }
  if ((site.uses & use::kWritesA) != 0) {
    for (std::size_t i = 0; i < slotsWrittenBy(op); ++i) removeSlot(instruction.a + i, live);
  }
  const bool wantedOperand = contains(translation_.firstOperand, live);
  for (std::size_t i = 0; i < translation_.handlers.size(); ++i) {
    const ExceptionHandler& handler = translation_.handlers[i];
    if (site.offset >= handler.start && site.offset < handler.end) {
      addRow(&translation_.code[translation_.handlerStarts[i]], live);
    }
  }
  if (!wantedOperand) removeSlot(translation_.firstOperand, live);  // a handler finds its exception there
}

void Liveness::addReads(std::size_t index, SlotSet live) const {
  const Instruction& instruction = translation_.code[index];
  const Site& site = translation_.sites[index];
  if ((site.uses & use::kReadsA) != 0) addSlot(instruction.a, live);
  if ((site.uses & use::kReadsB) != 0) addSlot(instruction.b, live);
  if ((site.uses & use::kReadsC) != 0) addSlot(instruction.c, live);
  if (site.argumentSlots > 1) addLaterArguments(instruction, site, live);
  for (std::size_t i = 2; i < slotsWrittenBy(translation_.opOf(&instruction)); ++i) {
    addSlot(instruction.operand.moreSources[i - 2], live);
  }
}

/// The first argument is read through `c`.
void Liveness::addLaterArguments(const Instruction& call, const Site& site, SlotSet live) const {
  if (site.opcode == Opcode::Multianewarray) {
    for (std::size_t place = 1; arguments_ == Arguments::All && place < site.argumentSlots; ++place) {
      addSlot(call.b + place, live);
    }
    return;
  }
  const ConstantPool& pool = method_.owner->file.keepWhole().pool;
  const std::string_view descriptor = pool.nameAndType(pool.second(site.index)).descriptor;
  std::size_t place = site.argumentSlots - parameterSlots(descriptor);
  for (const std::string_view type : parameterTypes(descriptor)) {
    if (place != 0 && (arguments_ == Arguments::All || isReference(type[0]))) addSlot(call.b + place, live);
    place += slotsOf(type[0]);
  }
}

void Liveness::addRow(const Instruction* successor, SlotSet live) const {
  const std::span<const std::uint64_t> row = liveAt(successor - translation_.code.data());
  for (std::size_t word = 0; word < words_; ++word) live[word] |= row[word];
}

void Translation::forEachLiveSlot(const Frame& frame, bool isCalling, FunctionRef<void(Slot)> visit) {
  const Executable& executable = *frame.code;
  Liveness liveness(executable, Liveness::Arguments::References, liveSlots);
  if (!liveness.isFeasible()) {
    std::for_each_n(frame.slots, isCalling ? instructionAt(frame)->b : executable.frameSlots, visit);
    return;
  }
  if (liveSlots.empty()) {
    const auto rows = executable.method->owner->space->arena().makeArray<std::uint64_t>(liveness.resultWords());
    liveness.solve(rows);
    liveSlots = rows;
  }
  const auto index = static_cast<std::size_t>(instructionAt(frame) - code.data());
  std::vector<std::uint64_t> across(isCalling ? liveness.words() : 0);
  if (isCalling) liveness.liveAcross(index, across);
  const std::span<const std::uint64_t> live = isCalling ? across : liveness.liveAt(index);
  for (std::size_t slot = 0; slot < executable.frameSlots; ++slot) {
    if (Liveness::contains(slot, live)) visit(frame.slots[slot]);
  }
}

}  // namespace classload::vm
