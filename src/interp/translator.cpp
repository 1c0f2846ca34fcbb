#include <algorithm>
#include <utility>

#include "base/errors.hpp"
#include "base/scratch.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/opcodes.hpp"
#include "interp/code_builder.hpp"
#include "interp/plain_bytecodes.hpp"
#include "interp/shared_code.hpp"

// Walks a method's control flow, block by block. What stays inside a block is in plain_bytecodes.cpp.
namespace classload::vm {
namespace {

using Value = CodeBuilder::Value;

constexpr std::uint8_t kJump = use::kBranches | use::kNeverFallsThrough;
constexpr std::size_t kMostFrameSlots = UINT16_MAX - 2;
constexpr std::size_t kScratchBytes = 8 << 10;

/// Whether the bytecode may branch, return or throw. `wide` may, as a prefix of `ret`.
constexpr bool mayLeaveBlock(Opcode opcode) {
  return isBetween(opcode, Opcode::Ifeq, Opcode::Return) || opcode >= Opcode::Wide || opcode == Opcode::Athrow;
}

class Translator {
 public:
  explicit Translator(const RuntimeMethod& method)
      : method_(method),
        file_(method.owner->file.keepWhole()),
        source_(file_.code(*method.info)),
        labels_(source_.bytecode.size(), scratch_.memory()),
        // swap is done as dup_x1 and pop, which takes one more position.
        builder_(source_.maxLocals, source_.maxStack + 1, source_.bytecode.size() / 2 + 2, scratch_.memory()),
        resultType_(returnType(method.descriptor())[0]),
        unlocksOnReturn_(method.flags().isSynchronized()) {}

  std::unique_ptr<SharedCode> run() {
    findLabels();
    if (method_.flags().isSynchronized())
      builder_.emit({Op::LockMethod}, method_.flags().isStatic() ? 0 : use::kReadsB);
    reach(0, 0);
    translatePending();
    // These may be unreachable, and then unverified: they come last so that they cannot mislead the rest.
    for (std::size_t i = 0; i < source_.handlerCount(); ++i) reachLater_.emplace_back(source_.handler(i).handler, 1);
    for (std::size_t i = 0; i < reachLater_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows meanwhile
      reach(reachLater_[i].first, reachLater_[i].second);
      translatePending();
    }
    return finish();
  }

 private:
  struct Label {
    std::int32_t instruction = -1;
    std::uint16_t depth = 0;
    bool isTarget = false;
    bool isReached = false;
  };

  struct Fixup {
    std::size_t instruction;
    std::size_t target;
    std::int32_t* distance;  // null for the instruction's own
  };

  template <class Visit>
  void forEachTarget(std::size_t offset, const Visit& visit) const {
    const std::uint8_t* at = &source_.bytecode[offset];
    const OperandFormat format = opcodeInfo(Opcode{*at}).format;
    if (format == OperandFormat::Branch) visit(offset + readS2(at + 1));
    if (format == OperandFormat::WideBranch) visit(offset + readS4(at + 1));
    if (format == OperandFormat::TableSwitch || format == OperandFormat::LookupSwitch) {
      const SwitchView view(source_.bytecode, offset);
      for (std::size_t i = 0; i < view.size(); ++i) visit(offset + view.distance(i));
      visit(offset + view.defaultDistance());
    }
  }

  void findLabels() {
    const auto mark = [&](std::size_t target) {
      if (target < labels_.size()) labels_[target].isTarget = true;
    };
    for (std::size_t offset = 0, length = 0; offset < labels_.size(); offset += length) {
      length = instructionLength(source_.bytecode, offset);
      if (length == 0) break;
      const Opcode opcode{source_.bytecode[offset]};
      unlocksOnReturn_ |= opcode == Opcode::Monitorenter;
      if (!mayLeaveBlock(opcode)) continue;
      forEachTarget(offset, mark);
      if (opcode == Opcode::Jsr || opcode == Opcode::JsrW) mark(offset + length);
    }
    for (std::size_t i = 0; i < source_.handlerCount(); ++i) mark(source_.handler(i).handler);
  }

  /// Returns false if `target` is outside the code, or was already reached with another stack depth.
  bool reach(std::size_t target, std::size_t depth) {
    if (target >= labels_.size()) return false;
    Label& label = labels_[target];
    if (!std::exchange(label.isReached, true)) {
      label.depth = static_cast<std::uint16_t>(depth);
      pending_.push_back(target);
      std::push_heap(pending_.begin(), pending_.end(), std::greater{});
    }
    return label.depth == depth;
  }

  void translatePending() {
    while (!pending_.empty()) {
      std::pop_heap(pending_.begin(), pending_.end(), std::greater{});
      const std::size_t start = pending_.back();
      pending_.pop_back();
      if (labels_[start].instruction >= 0) continue;
      try {
        translateFrom(start);
      } catch (const CodeBuilder::Inconsistent&) {
        emitFailure();
      }
    }
  }

  void emitFailure() { builder_.emit({Op::Fail, 0, 0, 0, {.failure = nullptr}}, use::kNeverFallsThrough); }

  void beginBlock(std::size_t offset) {
    labels_[offset].instruction = static_cast<std::int32_t>(builder_.code().size());
    builder_.beginBlock(labels_[offset].depth);
  }

  void translateFrom(std::size_t offset) {
    beginBlock(offset);
    for (;;) {
      builder_.setOffset(offset);
      const std::size_t length = instructionLength(source_.bytecode, offset);
      if (length == 0) throw CodeBuilder::Inconsistent();
      const std::uint8_t* at = &source_.bytecode[offset];
      if (!mayLeaveBlock(Opcode{*at})) {
        translatePlain(builder_, method_, file_.pool, at);
      } else if (!translateOne(offset, offset + length)) {
        return;
      }
      offset += length;
      if (offset >= labels_.size()) throw CodeBuilder::Inconsistent();
      if (labels_[offset].instruction >= 0) return emitGoto(offset);
      if (labels_[offset].isTarget) {
        arriveAt(offset);
        beginBlock(offset);
      }
    }
  }

  /// Returns whether control goes on to the next bytecode.
  bool translateOne(std::size_t offset, std::size_t next) {
    const std::uint8_t* at = &source_.bytecode[offset];
    const Opcode opcode{Opcode{*at} == Opcode::Wide ? at[1] : at[0]};
    std::size_t target = 0;
    forEachTarget(offset, [&](std::size_t each) { target = each; });
    switch (opcode) {
      case Opcode::Goto:
      case Opcode::GotoW: emitGoto(target); return false;
      case Opcode::Jsr:
      case Opcode::JsrW: emitJsr(target, next); return false;
      case Opcode::Ret: emitRet(localOperand(at)); return false;
      case Opcode::Tableswitch:
      case Opcode::Lookupswitch: emitSwitch(offset); return false;
      case Opcode::Athrow:
        builder_.emit({Op::Throw, 0, builder_.slotOf(builder_.pop(1))}, use::kReadsB | use::kNeverFallsThrough);
        return false;
      default: break;
    }
    if (opcode >= Opcode::Ireturn && opcode <= Opcode::Return) {
      emitReturn();
      return false;
    }
    if (opcodeInfo(opcode).format == OperandFormat::Branch) {
      emitCondition(opcode, target);
    } else {
      translatePlain(builder_, method_, file_.pool, at);
    }
    return true;
  }

  void arriveAt(std::size_t target) {
    builder_.settle();
    if (!reach(target, builder_.depth())) throw CodeBuilder::Inconsistent();
  }

  void emitBranch(const Instruction& branch, std::uint8_t uses, std::size_t target) {
    arriveAt(target);
    builder_.emit(branch, uses | use::kBranches);
    fixups_.push_back({builder_.code().size() - 1, target, nullptr});
  }

  /// Takes back the latest instruction, to make it part of the next.
  Instruction retract() {
    const Instruction latest = builder_.code().back();
    builder_.code().pop_back();
    builder_.sites().pop_back();
    return latest;
  }

  void emitGoto(std::size_t target) {
    builder_.settle();
    if (builder_.latest() == nullptr || builder_.latest()->op != Op::IAddK)
      return emitBranch({Op::Goto}, kJump, target);
    Instruction add = retract();
    add.op = Op::AddAndGoto;
    add.operand.pair = {add.operand.constant.as<std::int32_t>(), 0};
    emitBranch(add, kJump | use::kWritesA | use::kReadsB, target);
  }

  void emitCondition(Opcode opcode, std::size_t target) {
    if (opcode >= Opcode::Ifnull) {
      const Op op = opAfter(Op::IfNull, opcode, Opcode::Ifnull);
      return emitBranch({op, 0, builder_.slotOf(builder_.pop(1))}, use::kReadsB, target);
    }
    const bool againstZero = opcode <= Opcode::Ifle;
    const Value right = againstZero ? Value{.kind = Value::Kind::Constant} : builder_.pop(1);
    const Value left = builder_.pop(1);
    const Opcode first = againstZero ? Opcode::Ifeq : Opcode::IfIcmpeq;
    if (const Instruction* made = builder_.producerOf(left); againstZero && made != nullptr && made->op == Op::LCmp) {
      const Instruction compare = retract();
      emitBranch({opAfter(Op::IfLongEq, opcode, first), 0, compare.b, compare.c}, use::kReadsB | use::kReadsC, target);
    } else if (opcode <= Opcode::IfIcmple && right.isConstant()) {
      const Operand constant{.pair = {right.constant.as<std::int32_t>(), 0}};
      emitBranch({opAfter(Op::IfEqK, opcode, first), 0, builder_.slotOf(left), 0, constant}, use::kReadsB, target);
    } else {
      const Op op = opcode <= Opcode::IfIcmple ? opAfter(Op::IfEq, opcode, first)
                                               : opAfter(Op::IfLongEq, opcode, Opcode::IfAcmpeq);
      emitBranch({op, 0, builder_.slotOf(left), builder_.slotOf(right)}, use::kReadsB | use::kReadsC, target);
    }
  }

  void emitSwitch(std::size_t offset) {
    const std::uint16_t selector = builder_.slotOf(builder_.pop(1));
    forEachTarget(offset, [&](std::size_t target) { arriveAt(target); });
    const SwitchView view(source_.bytecode, offset);
    const std::size_t keyCount = view.isTable() ? 1 : view.size();
    OwnedSwitchTable& table = switchTables_.emplace_front();
    table.numbers.resize(keyCount + view.size() + 1);
    for (std::size_t i = 0; i < keyCount; ++i) table.numbers[i] = view.key(i);
    table.keys = std::span(table.numbers).first(keyCount);
    table.distances = std::span(table.numbers).subspan(keyCount);
    builder_.emit({view.isTable() ? Op::TableSwitch : Op::LookupSwitch, 0, selector, 0, {.table = &table}},
                  use::kReadsB | use::kNeverFallsThrough);
    std::int32_t* distance = table.distances.data();
    forEachTarget(offset, [&](std::size_t target) {
      fixups_.push_back({builder_.code().size() - 1, target, distance++});
    });
  }

  // This assumes that a subroutine leaves the stack depth unchanged, as all compilers' code does. Ret checks that.
  void emitJsr(std::size_t target, std::size_t next) {
    hasSubroutines_ = true;
    const std::size_t depth = builder_.depth();
    builder_.settle();
    const std::uint16_t address = builder_.nextHome();
    builder_.beginBlock(depth + 1);
    emitBranch({Op::Jsr, address}, kJump, target);
    if (next >= labels_.size()) return emitFailure();
    reachLater_.emplace_back(next, depth);
    resumptions_.emplace_back(builder_.code().size(), next);
    builder_.emit({Op::Goto}, kJump);
    fixups_.push_back({builder_.code().size() - 1, next, nullptr});
  }

  void emitRet(std::uint16_t local) {
    builder_.settle();
    builder_.emit({Op::Ret, 0, local, static_cast<std::uint16_t>(builder_.depth())}, use::kNeverFallsThrough);
  }

  void emitReturn() {
    const char type = resultType_;
    // JVMS 6.5, ireturn: the value is narrowed to the method's return type.
    if (type == 'B' || type == 'S') {
      builder_.emitResult({type == 'B' ? Op::I2B : Op::I2S, 0, builder_.slotOf(builder_.pop(1))}, use::kReadsB, 1);
    }
    const std::int32_t mask = type == 'Z' ? 1 : (type == 'C' ? UINT16_MAX : -1);
    const std::uint16_t result = type == 'V' ? 0 : builder_.slotOf(builder_.pop(slotsOf(type)));
    if (unlocksOnReturn_) builder_.emit({Op::UnlockMethod}, 0);
    const Operand operand{.pair = {mask, static_cast<std::int32_t>(builder_.code().size() + 1) * kInstructionBytes}};
    builder_.emit({type == 'V' ? Op::ReturnVoid : Op::Return, 0, result, 0, operand},
                  use::kNeverFallsThrough | (type == 'V' ? 0 : use::kReadsB));
  }

  bool isGetter() const {
    const ByteSpan code = source_.bytecode;
    return code.size() == 5 && Opcode{code[0]} == Opcode::Aload0 && Opcode{code[1]} == Opcode::Getfield &&
           Opcode{code[4]} >= Opcode::Ireturn && Opcode{code[4]} <= Opcode::Areturn &&
           !method_.flags().isSynchronized();
  }

  std::unique_ptr<SharedCode> finish() {
    if (builder_.frameSlots() > kMostFrameSlots) {
      throwJava("java.lang.InternalError", concat(method_.describe(), " is over the limit of ", kMostFrameSlots,
                                                  " locals and operands for a method that runs"));
    }
    std::pmr::vector<Instruction>& code = builder_.code();
    for (const Fixup& fixup : fixups_) {
      (fixup.distance != nullptr ? *fixup.distance : code[fixup.instruction].operand.pair.distance) =
          (labels_[fixup.target].instruction - static_cast<std::int32_t>(fixup.instruction)) * kInstructionBytes;
    }
    for (const auto& [instruction, target] : resumptions_) code[instruction].c = labels_[target].depth;

    std::pmr::vector<ExceptionHandler> handlers(source_.handlerCount(), scratch_.memory());
    std::pmr::vector<std::uint32_t> handlerStarts(handlers.size(), scratch_.memory());
    for (std::size_t i = 0; i < handlers.size(); ++i) {
      handlers[i] = source_.handler(i);
      handlerStarts[i] = labels_[handlers[i].handler].instruction;
    }
    auto made = std::make_unique<SharedCode>(code, builder_.sites(), handlers, handlerStarts);
    made->switchTables = std::move(switchTables_);
    made->frameSlots = static_cast<std::uint16_t>(builder_.frameSlots());
    made->firstOperand = source_.maxLocals;
    made->hasSubroutines = hasSubroutines_;
    made->isGetter = isGetter();
    return made;
  }

  const RuntimeMethod& method_;
  const ClassFile& file_;
  Code source_;
  Scratch<kScratchBytes> scratch_;
  std::pmr::vector<Label> labels_;
  CodeBuilder builder_;
  char resultType_;
  std::pmr::vector<std::size_t> pending_{scratch_.memory()};  // a heap of offsets, the lowest first
  std::pmr::vector<std::pair<std::size_t, std::size_t>> reachLater_{scratch_.memory()};  // offset and depth
  std::vector<std::pair<std::size_t, std::size_t>> resumptions_;  // the instruction after a Jsr, and its target
  std::pmr::vector<Fixup> fixups_{scratch_.memory()};
  std::forward_list<OwnedSwitchTable> switchTables_;
  bool unlocksOnReturn_;
  bool hasSubroutines_ = false;
};

}  // namespace

std::unique_ptr<SharedCode> translateBytecode(const RuntimeMethod& method) { return Translator(method).run(); }

}  // namespace classload::vm
