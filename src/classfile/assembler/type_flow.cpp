#include "classfile/assembler/type_flow.hpp"

#include <classload/errors.hpp>

#include "base/input_limits.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kMaxStoredSlots = std::size_t{1} << 24;

[[noreturn]] void refuseAsTooComplex() { throw ClassFormatError("A method is too complex to work out its types"); }

class TypeFlow {
 public:
  TypeFlow(const Code& code, const ConstantPool& pool, std::string_view owner, const TypeStates& declared)
      : code_(code), pool_(pool), owner_(owner), declared_(declared) {
    for (std::size_t index = 0; index < code.handlerCount(); ++index) {
      const ExceptionHandler handler = code.handler(index);
      const SlotType type =
          handler.catchType == 0 ? SlotType(kAnyException) : descriptorOf(pool.className(handler.catchType));
      SlotType& caught = caughtAt_.try_emplace(handler.handler, type).first->second;
      if (caught != type) caught = kAnyException;
    }
  }

  InferredTypes run(TypeState start) {
    for (std::size_t offset = 0; offset < code_.bytecode.size();) {
      const std::size_t length = instructionLength(code_.bytecode, offset);
      if (length == 0) break;
      if (!types_.before.contains(offset)) {
        // Code that nothing reaches is checked too.
        if (offset != 0) {
          types_.needFrame.insert(offset);
          types_.unreached.insert(offset);
        }
        flowTo(offset, start);
      }
      while (!pending_.empty()) visit(pending_.extract(pending_.begin()).value());
      start = {types_.before.at(offset).locals, {}};
      offset += length;
    }
    return std::move(types_);
  }

 private:
  void spend(std::size_t steps) {
    steps_ += steps;
    if (steps_ > kMaxVerifierSteps) refuseAsTooComplex();
  }

  void flowTo(std::size_t offset, const TypeState& state) {
    if (offset >= code_.bytecode.size()) return;
    const auto declared = declared_.find(offset);
    const bool isDeclared = declared != declared_.end();
    const auto [entry, isNew] = types_.before.try_emplace(offset, isDeclared ? declared->second : state);
    spend(entry->second.size());
    if (isNew) checkStoredSlots(storedSlots_ += entry->second.size());
    if (isNew || (!isDeclared && entry->second.merge(state))) pending_.insert(offset);
  }

  void flowToHandlers(std::size_t offset, const TypeState& state) {
    spend(code_.handlerCount());
    for (std::size_t index = 0; index < code_.handlerCount(); ++index) {
      const ExceptionHandler handler = code_.handler(index);
      if (offset < handler.start || offset >= handler.end) continue;
      types_.needFrame.insert(handler.handler);
      spend(state.locals.size());
      flowTo(handler.handler, {state.locals, {caughtAt_.at(handler.handler)}});
    }
  }

  void visit(std::size_t offset) {
    const std::size_t length = instructionLength(code_.bytecode, offset);
    if (length == 0) return;
    const Opcode opcode = opcodeBehindWide(&code_.bytecode[offset]);
    const bool callsSubroutine = opcode == Opcode::Jsr || opcode == Opcode::JsrW;
    types_.hasSubroutine = types_.hasSubroutine || callsSubroutine || opcode == Opcode::Ret;

    TypeState state = types_.before.at(offset);
    flowToHandlers(offset, state);
    if (callsSubroutine) {
      state.push(kTop);
    } else {
      state.execute(code_.bytecode, offset, pool_, owner_);
    }
    for (const std::size_t target : jumpTargets(code_.bytecode, offset)) {
      types_.needFrame.insert(target);
      flowTo(target, state);
    }
    if (callsSubroutine) state.stack.pop_back();
    if (fallsThrough(opcode)) flowTo(offset + length, state);
  }

  const Code& code_;
  const ConstantPool& pool_;
  std::string_view owner_;
  const TypeStates& declared_;
  std::map<std::size_t, SlotType> caughtAt_;
  InferredTypes types_;
  std::set<std::size_t> pending_;
  std::size_t steps_ = 0;
  std::size_t storedSlots_ = 0;
};

}  // namespace

TypeState entryState(const MethodShape& method) {
  TypeState state;
  const bool isUninitialized = method.name == "<init>" && method.owner != "java/lang/Object";
  if (!method.isStatic) state.push(isUninitialized ? SlotType(kUninitializedThis) : descriptorOf(method.owner));
  if (isValidMethodDescriptor(method.descriptor)) {
    for (const std::string_view type : parameterTypes(method.descriptor)) state.push(type);
  }
  state.locals.swap(state.stack);
  return state;
}

void checkStoredSlots(std::size_t slots) {
  if (slots > kMaxStoredSlots) refuseAsTooComplex();
}

TypeStates InferredTypes::frames() const {
  TypeStates needed;
  for (const std::size_t offset : needFrame) {
    if (const auto found = before.find(offset); found != before.end()) needed.insert(*found);
  }
  return needed;
}

InferredTypes inferTypes(const Code& code, const ConstantPool& pool, std::string_view owner, const TypeState& start,
                         const TypeStates& declared) {
  return TypeFlow(code, pool, owner, declared).run(start);
}

}  // namespace classload::vm
