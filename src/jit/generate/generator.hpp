#pragma once

#include <functional>
#include <map>

#include "jit/generate/constant_fields.hpp"
#include "jit/generate/generate.hpp"
#include "jit/generate/method_shape.hpp"
#include "jit/generate/registers.hpp"

namespace classload::vm::jit {

/// Where an array has these, as displacements.
inline constexpr std::int32_t kLengthOffset = kArrayLengthOffset;
inline constexpr std::int32_t kElementsOffset = kArrayDataOffset;

/// Writes machine code in one pass over translated code, in the order of its instructions.
///
/// It does only the common case of each instruction. For all else it jumps to an *exit*, which has the interpreter do
/// that instruction from the start. So an instruction changes nothing before its last jump to an exit, and messages,
/// stack traces and handlers need no second implementation.
class Generator {
 public:
  Generator(const Job& job, Assembler& out) : job_(job), offsets_(job.offsets), out_(out), values_(out) {}

  std::optional<std::size_t> run();

 private:
  using enum Mnemonic;
  using enum Condition;
  using enum Reg;

  /// A jump whose target has no code yet.
  struct Edge {
    FrameState state;
    Label label;
  };
  struct LoopHead {
    FrameState state;
    std::uint32_t firstOwnId = 0;
    Label start;
    Label poll;
    unsigned timesWritten = 0;
  };
  /// The outermost method, or one that is being inlined.
  struct Scope {
    const InlinedMethod& method;
    Scope* caller;
    const Translation& translation;
    MethodShape shape;
    bool isInCallersLoop = false;
    std::map<std::size_t, std::vector<Edge>> pending{};
    std::map<std::size_t, LoopHead> loops{};

    std::size_t endOfSlots() const { return method.base + method.code->frameSlots; }
  };
  struct Place {
    Scope* scope;
    std::size_t index;
  };
  /// A jump to an exit or a slow path. One that has no `resumption` does not come back.
  struct SlowPath {
    Label label;
    const StatePoint* point;
    Label resumption;
  };
  /// The method that a call names, where the receiver's class selects the one that runs.
  struct Selection {
    const RuntimeMethod& resolved;
    /// If true, the runtime selects.
    bool isUnusual = false;
  };

  // The instruction that is being compiled
  Instruction& at() const { return scope_->translation.code[index_]; }
  const Site& site() const { return scope_->translation.sites[index_]; }
  std::size_t a() const { return scope_->method.base + at().a; }
  std::size_t b() const { return scope_->method.base + at().b; }
  std::size_t c() const { return scope_->method.base + at().c; }
  /// Of a call.
  std::size_t argument(std::size_t place) const { return place == 0 ? c() : b() + place; }

  // generator.cpp: the pass, results and exits
  void startFrame(const EntryPoint& entry);
  void writeScope(Scope& scope);
  void writeBlock();
  void writeInstruction(Op op);
  void writeMoves(Op op);
  void writeConstant();
  /// Ends the lives of the operands and of `a`'s old value. No exit may follow.
  void releaseOperands();
  /// Makes a register the instruction's result. It may be that of an operand, so write it with the last read of those.
  Reg result(RegisterKind kind = RegisterKind::General, Reg preferred = None);
  /// The same, with the value of `source` in it. It is no other operand's register.
  Reg resultFrom(Reg source);
  void resultIs(Slot constant);
  void resultIsObject(Ref object);
  /// Something else has to keep the object alive.
  void defineObject(std::size_t slot, Ref object);
  const StatePoint& statePoint(Reason reason, const FrameState& state);
  Label exit(Reason reason = Reason::Rare);
  void exitIf(Condition condition, Reason reason = Reason::Rare) { out_.jumpIf(condition, exit(reason)); }
  /// Ends the block.
  void exitAlways(Reason reason = Reason::Rare);
  Label slowPath(Reason reason, Label resumption);
  void payFuel();
  void writeColdCode();
  /// Calls a C++ function that does not throw, wait or look at the stack. `passArguments` runs with all values stored.
  void callLeaf(const void* function, FunctionRef<void()> passArguments);

  // control_flow.cpp
  Place follow(Place place);
  Place jumpBy(std::int32_t distance);
  void goTo(Place place);
  void branchIf(Condition condition, std::int32_t distance);
  Label labelOfJump(std::int32_t distance);
  Label addEdge(Place place);
  void endFallThrough();
  void continueAt(Label label, FrameState state);
  const LoopHead* fittingLoopHead(Place place) const;
  void writeBackEdge(const FrameState& from, const LoopHead& head);
  void beginBlock(Scope& scope, std::size_t index);
  void beginLoop();
  std::optional<bool> knownOutcome(const Scope& scope, const Instruction& branch, Op op) const;
  void writeBranch(Op op);
  void writeSwitch(Op op);
  void writeSearch(Reg key, std::span<const std::int32_t> keys, std::span<const Label> targets, Label otherwise);
  void writeReturn(Op op);
  Place returnToCaller(const Scope& scope, const Instruction& exit, Op op);

  // arithmetic.cpp
  void writeArithmetic(Op op);
  void writeInteger(Mnemonic mnemonic, unsigned bytes, std::optional<Slot> constant);
  void writeDivision(unsigned bytes, bool wantsRemainder);
  void writeFloating(Mnemonic mnemonic);
  void writeFloatingRemainder(bool isDouble);
  void writeConversion(Op op);
  void writeTruncation(bool fromDouble, unsigned bytes);
  void writeComparison(Op op);

  // memory_access.cpp
  /// False if it is known to be null, which ends the block.
  bool requireNonNull(std::size_t slot);
  /// `type` is the first letter of a descriptor.
  void resultIsLoaded(Address source, char type);
  Address requireElement(unsigned bytes);
  void writeElementAccess(Op op);
  void writeByteStore();
  void writeReferenceStore();
  void writeFieldRead(Op op);
  void writeFieldWrite(Op op);
  Address fieldAddress(Op op);
  void writeNew();
  void writeNewArray();
  void writeNewMultiArray();
  void takeCell(std::size_t bytes, Label slow);
  void finishAllocation(const RuntimeClass& type, Label done);
  void writeMonitor(Op op);

  // type_checks.cpp
  std::optional<bool> knownSubtype(std::size_t slot, const RuntimeClass& type) const;
  /// The object is not null.
  void jumpUnlessInstance(Reg object, const RuntimeClass& type, Label otherwise);
  void findInterface(Reg object, const RuntimeClass& type, Label absent, Label unsure);
  void requireInstance(std::size_t slot, const RuntimeClass& type);
  void writeInstanceTest(std::size_t slot, const RuntimeClass& type);
  void writeUnlinked();

  // calls.cpp
  void writeCall(Op op);
  void writeCachedCall();
  bool writeGuardedCalls(const CallSite& call);
  bool writeForwardedCall(const Executable& forwarder);
  void callKnown(const Executable& callee);
  void callDirectly(const Executable& callee);
  void callSelected(const Selection& selection);
  void lookUp(const RuntimeMethod& resolved, Reg receiver, Label unknown);
  /// Returns how many slots they take.
  std::size_t placeArguments();
  void passArguments();
  void emitCall(const Arg& target);
  void inlineCall(const Executable& callee);

  // inlining.cpp
  bool shouldInline(const Executable& callee) const;

  // intrinsics.cpp
  bool writeIntrinsic(const Executable& callee);
  bool writeLambda(const Executable& factory);
  Reg requireStringBytes();
  void writeStringLength();
  void writeCharAt();
  void emitUtf16Load(Label outside);
  void writeUtf16Char();
  void writeGetClass();
  void writeSelection(Condition takesSecond, unsigned bytes);
  void writeIndexCheck();
  void writeRotation(Mnemonic mnemonic, unsigned bytes);

  const Job& job_;
  const Offsets& offsets_;
  Assembler& out_;
  Registers values_;
  ConstantStatics constantStatics_;

  Scope* scope_ = nullptr;
  std::size_t index_ = 0;
  /// Whether the code that was written last goes on with the next instruction.
  bool isInBlock_ = false;
  /// Where it goes on instead, if no jump has been written yet. `values_` has the state there.
  std::optional<Place> fallsTo_;
  std::size_t instructionsWritten_ = 0;
  std::size_t mostInstructions_ = 0;
  bool makesCalls_ = false;

  std::vector<SlowPath> slowPaths_;
  std::vector<std::pair<Label, std::vector<Label>>> jumpTables_;
  /// Each writes code that is seldom run, after all else.
  std::vector<std::function<void()>> coldCode_;
  std::vector<SlotInRegister> registersOfPoint_;
  std::vector<SlotWithConstant> constantsOfPoint_;
};

}  // namespace classload::vm::jit
