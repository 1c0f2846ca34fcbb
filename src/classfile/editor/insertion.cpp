// The method's own frames are kept, since working them out anew would take its class hierarchy. They only move, and
// gain the variables of the inserted code.
#include "classfile/editor/insertion.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <list>
#include <utility>

#include "classfile/assembler/frames.hpp"
#include "classfile/attributes.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/editor/inserted_variables.hpp"
#include "classfile/editor/moved_code.hpp"
#include "classfile/editor/new_code.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

bool isReturn(Opcode opcode) { return isBetween(opcode, Opcode::Ireturn, Opcode::Return); }

/// Inserted code with its types at one kind of place.
struct CheckedPart {
  const NewCode* code;
  InferredTypes types;

  std::size_t end() const { return code->instructions().back(); }
  /// False if it always returns or throws.
  bool goesOn() const { return !types.unreached.contains(end()); }
  bool isStraight() const { return types.needFrame.empty(); }
};

/// The method as it is, and the code to be inserted, analyzed as far as that code needs it.
class InsertionPlan {
 public:
  InsertionPlan(EditedClass& editedClass, const MethodShape& shape, ByteSpan body, const ClassEditor::Insertion& texts)
      : edited(editedClass),
        method(shape),
        raw(edited.file().read(body, "Code"), edited.pool().view()),
        start(entryState(method)),
        variables(method, raw.code.maxLocals) {
    readDeclaredFrames();
    const NewCode* entryCode = assemble(texts.atEntry, InsertedVariables::Place::Entry);
    const NewCode* returnCode = assemble(texts.atReturn, InsertedVariables::Place::Return);
    const NewCode* exceptionCode = assemble(texts.atException, InsertedVariables::Place::Exception);

    atEntry = check(entryCode, start);
    if (atEntry) restoreParameterTypes(atEntry->types);
    variables.keepFrom(atEntry ? atEntry->types.before.at(atEntry->end()) : start);
    TypeState result;
    result.push(returnType(method.descriptor));
    atReturn = check(returnCode, variables.addedTo(result));
    atException = check(exceptionCode, variables.addedTo({{}, {SlotType(kAnyException)}}));
    if (isConstructor() && !variables.exceptionCodeUsesThis()) {
      atEarlyException =
          check(exceptionCode, variables.addedTo({{SlotType(kUninitializedThis)}, {SlotType(kAnyException)}}));
    }
    if (!atReturn) return;
    for (const std::uint16_t offset : raw.instructions) {
      if (isReturn(opcodeAt(offset))) returns.push_back(offset);
    }
  }

  Opcode opcodeAt(std::size_t offset) const { return opcodeBehindWide(&raw.code.bytecode[offset]); }
  bool isConstructor() const { return !method.isStatic && start.locals[0] == kUninitializedThis; }

  /// The types before the method's own instruction at `offset`.
  const TypeState& typesAt(std::size_t offset) {
    if (!types_) types_ = inferTypes(raw.code, edited.pool().view(), method.owner, start, declaredFrames);
    return types_->before.at(offset);
  }

  /// Where the result waits while what lies beneath it is popped.
  unsigned resultSlot() {
    if (!resultSlot_) resultSlot_ = variables.addTemporary();
    return *resultSlot_;
  }

  /// The code for an exception from the instruction at `offset`, or null.
  const CheckedPart* exceptionPartAt(std::size_t offset) {
    if (!isConstructor()) return &*atException;
    const TypeState& state = typesAt(offset);
    if (std::ranges::count(state.locals, kUninitializedThis) + std::ranges::count(state.stack, kUninitializedThis) ==
        0) {
      return &*atException;
    }
    // A handler's frame says that `this` is uninitialized in local 0, and must fit before and after the instruction.
    TypeState after = state;
    if (opcodeAt(offset) != Opcode::Jsr && opcodeAt(offset) != Opcode::JsrW) {
      after.execute(raw.code.bytecode, offset, edited.pool().view(), method.owner);
    }
    const auto fits = [](const TypeState& each) {
      return !each.locals.empty() && each.locals[0] == kUninitializedThis;
    };
    return atEarlyException && fits(state) && fits(after) ? &*atEarlyException : nullptr;
  }

  EditedClass& edited;
  const MethodShape& method;
  const RawCode raw;
  const TypeState start;
  InsertedVariables variables;
  bool hasFrames = false;
  TypeStates declaredFrames;
  std::optional<CheckedPart> atEntry;
  std::optional<CheckedPart> atReturn;
  std::optional<CheckedPart> atException;
  std::optional<CheckedPart> atEarlyException;  ///< in a constructor, before super(...)
  std::vector<std::uint16_t> returns;           ///< those that get code

 private:
  void readDeclaredFrames() {
    const std::uint16_t major = edited.file().majorVersion;
    hasFrames = major >= version::kJava6;
    const RawAttribute* table = findAttribute(raw.attributes, edited.pool().view(), "StackMapTable");
    if (!hasFrames || table == nullptr) return;
    try {
      declaredFrames = readFrames(edited.file().read(table->body, "StackMapTable"), start, edited.pool().view());
      for (const auto& [offset, state] : declaredFrames) checkFrame(offset, state);
    } catch (const FormatFault&) {
      // For version 50 the JVM falls back to type inference, so old tools got away with leaving stale frames.
      if (major > version::kJava6) throw;
      hasFrames = false;
      declaredFrames.clear();
    }
  }

  void checkFrame(std::size_t offset, const TypeState& state) const {
    const auto isInstruction = [this](std::size_t at) { return std::ranges::binary_search(raw.instructions, at); };
    const auto isSound = [&](const SlotType& type) {
      return type[0] != kUninitialized || isInstruction(offsetOfNew(type));
    };
    if (!isInstruction(offset) || state.locals.size() > raw.code.maxLocals ||
        !std::ranges::all_of(state.locals, isSound) || !std::ranges::all_of(state.stack, isSound)) {
      faultAt(raw.bytecodeAt, "The stack map frame for offset ", offset, " does not fit the code");
    }
  }

  const NewCode* assemble(std::string_view text, InsertedVariables::Place place) {
    if (text.empty()) return nullptr;
    return &parts_.emplace_back(NewCode::Kind::Part, text, edited.pool(), edited.file().majorVersion,
                                [this, place](const std::string& operand, char kind, bool isWritten) {
                                  return variables.slotFor(place, operand, kind, isWritten);
                                });
  }

  std::optional<CheckedPart> check(const NewCode* code, const TypeState& state) const {
    if (code == nullptr) return std::nullopt;
    CheckedPart part{code, code->check(method, state, edited.pool().view())};
    // Two classes merge to Object, but what is returned or thrown must have the type that it came with.
    if (part.goesOn()) part.types.before.at(part.end()).stack = state.stack;
    return part;
  }

  /// The same for a parameter that entry code replaces on some paths.
  void restoreParameterTypes(InferredTypes& types) const {
    for (auto& [offset, state] : types.before) {
      for (std::size_t slot = 0; slot < start.locals.size(); ++slot) {
        if (state.locals[slot] == "Ljava/lang/Object;") state.locals[slot] = start.locals[slot];
      }
    }
  }

  std::list<NewCode> parts_;
  std::optional<InferredTypes> types_;
  std::optional<unsigned> resultSlot_;
};

/// One attempt to write the method, given the jumps that are known not to fit 16 bits.
class MethodLayout {
 public:
  MethodLayout(InsertionPlan& plan, const std::set<std::size_t>& farJumps)
      : plan_(plan),
        farJumps_(farJumps),
        pool_(plan.edited.pool()),
        out_(pool_, 0),
        body_(out_, plan.raw.code.bytecode, plan.raw.instructions, plan.raw.bytecodeAt) {
    if (plan.atEntry) writePart(*plan.atEntry, true);
    plan.variables.writeCopies(out_);
    for (const std::size_t offset : plan.raw.instructions) {
      out_.bind(body_.at(offset));
      if (plan.atReturn && isReturn(plan.opcodeAt(offset))) {
        writeReturn(offset);
      } else {
        body_.copy(offset, farJumps.contains(offset));
      }
    }
    out_.bind(body_.at(plan.raw.code.bytecode.size()));
    checkCodeSize(out_.size());
  }

  /// The jumps that were written in the short form, and do not fit it.
  std::vector<std::size_t> jumpsOutOfReach() const {
    std::vector<std::size_t> found;
    for (const std::size_t offset : plan_.raw.instructions) {
      const std::optional<Label> target = body_.shortJumpTarget(offset);
      if (!target || farJumps_.contains(offset)) continue;
      const auto jumpDistance = static_cast<std::int64_t>(out_.offsetOf(*target) - body_.newOffset(offset));
      if (!std::in_range<std::int16_t>(jumpDistance)) found.push_back(offset);
    }
    return found;
  }

  ByteWriter finish() {
    writeOwnHandlers();
    if (plan_.atException) writeExceptionExits();
    checkCodeSize(out_.size());
    writePartsHandlers();
    writeAttributes();
    out_.setMaxLocals(static_cast<std::uint16_t>(plan_.variables.slotCount()));
    out_.setMaxStack(maxStack());
    return out_.finish();
  }

 private:
  struct WrittenPart {
    const CheckedPart* part;
    MovedCode code;
    bool hasLastNop;
  };

  /// The nop at either end is written only where a frame needs it.
  void writePart(const CheckedPart& part, bool isFollowedByBody) {
    const std::set<std::size_t>& needFrame = part.types.needFrame;
    const bool hasLastNop = needFrame.contains(part.end()) && (part.goesOn() || isFollowedByBody);
    MovedCode code(out_, part.code->code().bytecode, part.code->instructions());
    for (const std::size_t offset : part.code->instructions()) {
      out_.bind(code.at(offset));
      if (offset == 0 ? needFrame.contains(1) : offset != part.end() || hasLastNop) code.copy(offset);
    }
    checkCodeSize(out_.size());
    parts_.push_back({&part, std::move(code), hasLastNop});
  }

  void writeReturn(std::size_t offset) {
    if (!plan_.atReturn->isStraight()) clearBeneathResult(plan_.typesAt(offset).stack);
    writePart(*plan_.atReturn, false);
    if (plan_.atReturn->goesOn()) body_.copy(offset);
  }

  /// A method may return with more on the stack than its result, which the frames of the inserted code do not have.
  void clearBeneathResult(const std::vector<SlotType>& stack) {
    const char result = returnType(plan_.method.descriptor)[0];
    if (stack.size() <= slotsOf(result)) return;
    if (result != 'V') out_.store(result, plan_.resultSlot());
    for (std::size_t left = stack.size() - slotsOf(result); left > 0;) {
      const bool isWide = left > 1 && slotsOf(stack[left - 2][0]) == 2;
      out_.op(isWide ? Opcode::Pop2 : Opcode::Pop);
      left -= isWide ? 2 : 1;
    }
    if (result != 'V') out_.load(result, plan_.resultSlot());
  }

  void addHandler(Label start, Label end, Label target, std::uint16_t catchType) {
    if (++handlerCount_ > UINT16_MAX) throw Error("the method would outgrow the limit of 65535 exception handlers");
    out_.handler(start, end, target, catchType == 0 ? "" : std::string(pool_.view().className(catchType)));
  }

  /// Covers the method's own instructions from `start` to `end`, but not the returns that have got code.
  void cover(std::size_t start, std::size_t end, Label target, std::uint16_t catchType) {
    auto next = std::lower_bound(plan_.returns.begin(), plan_.returns.end(), start);
    for (; next != plan_.returns.end() && *next < end; start = *next++ + 1) {
      if (start < *next) addHandler(body_.at(start), body_.at(*next), target, catchType);
    }
    if (start < end) addHandler(body_.at(start), body_.at(end), target, catchType);
  }

  void writeOwnHandlers() {
    for (std::size_t index = 0; index < plan_.raw.code.handlerCount(); ++index) {
      const ExceptionHandler handler = plan_.raw.code.handler(index);
      const std::size_t first = handlerCount_;
      cover(handler.start, handler.end, body_.at(handler.handler), handler.catchType);
      newHandlers_.push_back(handlerCount_ > first ? std::optional(first) : std::nullopt);
    }
  }

  void writeExceptionExits() {
    for (const std::optional<CheckedPart>* part : {&plan_.atEarlyException, &plan_.atException}) {
      if (!*part) continue;
      const Label target = out_.newLabel();
      const std::size_t first = handlerCount_;
      std::size_t start = 0;
      for (const std::size_t offset : plan_.raw.instructions) {
        if (plan_.exceptionPartAt(offset) == &**part) continue;
        cover(start, offset, target, 0);
        start = offset + instructionLength(plan_.raw.code.bytecode, offset);
      }
      cover(start, plan_.raw.code.bytecode.size(), target, 0);
      if (handlerCount_ == first) continue;

      out_.bind(target);
      exceptionFrames_[out_.size()] = (*part)->types.before.at(0);
      writePart(**part, false);
      if ((*part)->goesOn()) out_.op(Opcode::Athrow);
    }
  }

  void writePartsHandlers() {
    for (const WrittenPart& written : parts_) {
      const Code code = written.part->code->code();
      for (std::size_t index = 0; index < code.handlerCount(); ++index) {
        const auto [start, end, target, catchType] = code.handler(index);
        addHandler(written.code.at(start), written.code.at(end), written.code.at(target), catchType);
      }
    }
  }

  TypeStates frames() {
    TypeStates all = std::move(exceptionFrames_);
    std::size_t storedSlots = 0;
    const auto add = [&](const MovedCode& code, std::size_t offset, TypeState state) {
      checkStoredSlots(storedSlots += state.size());
      all[code.newOffset(offset)] = code.newState(std::move(state));
    };
    for (const auto& [offset, state] : plan_.declaredFrames) add(body_, offset, plan_.variables.addedTo(state));
    // A far conditional jump has become a jump over a goto_w, and so has made the next instruction a target.
    for (const std::size_t offset : farJumps_) {
      if (plan_.opcodeAt(offset) == Opcode::Goto || plan_.opcodeAt(offset) == Opcode::Jsr) continue;
      const std::size_t next = offset + lengthOf(OperandFormat::Branch);
      add(body_, next, plan_.variables.addedTo(plan_.typesAt(next)));
    }
    for (const WrittenPart& written : parts_) {
      for (const std::size_t offset : written.part->types.needFrame) {
        if (offset == written.part->end() && !written.hasLastNop) continue;
        add(written.code, offset, written.part->types.before.at(offset));
      }
    }
    return all;
  }

  /// An attribute that is not understood may hold offsets, so it is dropped.
  void writeAttributes() {
    for (const auto& [nameIndex, body] : plan_.raw.attributes) {
      const std::string_view name = pool_.view().utf8(nameIndex);
      const Cursor in = plan_.edited.file().read(body, name);
      const Attribute attribute = attributeNamed(name);
      if (attribute == Attribute::LineNumberTable) {
        out_.attributes().add(nameIndex, movedLineNumbers(in, body_).span());
      } else if (attribute == Attribute::LocalVariableTable || attribute == Attribute::LocalVariableTypeTable) {
        out_.attributes().add(nameIndex, movedVariables(in, body_, plan_.start.locals.size()).span());
      } else if (attribute == Attribute::VisibleTypeAnnotations || attribute == Attribute::InvisibleTypeAnnotations) {
        out_.attributes().add(nameIndex, movedTypeAnnotations(in, body_, newHandlers_).span());
      }
    }
    if (!plan_.hasFrames) return;
    const ByteWriter table = writeFrames(frames(), &plan_.start, pool_);
    if (table.size() != 0) out_.attributes().add(pool_.utf8("StackMapTable"), table.span());
  }

  std::uint16_t maxStack() const {
    const auto depthOf = [](const std::optional<CheckedPart>& part) { return part ? deepestStack(part->types) : 0; };
    constexpr std::size_t kForCopies = 2;
    const std::size_t slots = std::max({plan_.raw.code.maxStack + depthOf(plan_.atReturn), depthOf(plan_.atEntry),
                                        depthOf(plan_.atException), kForCopies});
    if (slots > UINT16_MAX) throw Error("the method would outgrow the limit of 65535 slots of stack");
    return static_cast<std::uint16_t>(slots);
  }

  InsertionPlan& plan_;
  const std::set<std::size_t>& farJumps_;
  ConstantPoolWriter& pool_;
  CodeWriter out_;
  MovedCode body_;
  std::vector<WrittenPart> parts_;
  TypeStates exceptionFrames_;
  std::size_t handlerCount_ = 0;
  std::vector<std::optional<std::size_t>> newHandlers_;
};

}  // namespace

ByteWriter codeWithInsertion(EditedClass& edited, const MethodShape& method, ByteSpan body,
                             const ClassEditor::Insertion& insertion) {
  InsertionPlan plan(edited, method, body, insertion);
  // Widening one jump can put another out of reach.
  for (std::set<std::size_t> farJumps;;) {
    MethodLayout layout(plan, farJumps);
    const std::vector<std::size_t> more = layout.jumpsOutOfReach();
    if (more.empty()) return layout.finish();
    farJumps.insert(more.begin(), more.end());
  }
}

}  // namespace classload::vm
