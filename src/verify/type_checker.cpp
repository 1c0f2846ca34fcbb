#include "verify/type_checker.hpp"

#include <algorithm>

#include "classfile/attributes.hpp"

namespace classload::vm::verify {
namespace {

constexpr std::size_t kNever = SIZE_MAX;
constexpr std::size_t kLocalVariableBytes = 10;

bool isStore(const std::uint8_t* instruction) {
  return isBetween(opcodeBehindWide(instruction), Opcode::Istore, Opcode::Astore3);
}

}  // namespace

// Flattened, so that the usual instruction costs no call. What is rare or large is marked noinline.
[[gnu::flatten]] void TypeChecker::verifyMethod() {
  effects_.enterMethod();
  readHandlers();
  readCodeAttributes();
  checkInstructions();
}

void TypeChecker::readHandlers() {
  handlers_.clear();
  nextRangeStart_ = kNever;
  rangesEnd_ = 0;
  for (std::size_t index = 0; index < code_.code().handlerCount(); ++index) {
    const ExceptionHandler range = code_.code().handler(index);
    code_.checkOffsets(range);
    handlers_.push_back({range, context_.operands.caughtType(range)});
    nextRangeStart_ = std::min<std::size_t>(nextRangeStart_, range.start);
  }
}

void TypeChecker::readCodeAttributes() {
  const ClassFile& file = context_.file;
  ByteSpan stackMap;
  walkAttributes(file.bytes.data() + code_.code().attributesAt, [&](std::uint16_t nameIndex, ByteSpan body) {
    const std::string_view name = file.pool.utf8(nameIndex);
    if (name == "StackMapTable") stackMap = body;
    if (name == "LocalVariableTable") checkLocalVariableTable(body);
    return false;
  });
  stackMap_.read(stackMap);
}

void TypeChecker::checkLocalVariableTable(ByteSpan table) {
  for (std::size_t at = 2; at + kLocalVariableBytes <= table.size(); at += kLocalVariableBytes) {
    const std::size_t start = readU2(&table[at]);
    const std::size_t end = start + readU2(&table[at + 2]);
    if (!code_.isInstruction(start) || !code_.isInstructionOrEnd(end)) {
      refuse<Fault::Kind::Malformed>("Illegal local variable table range ", start, " to ", end);
    }
  }
}

void TypeChecker::checkInstructions() {
  nextEntry_ = 0;
  nextStop_ = 0;
  isReachable_ = true;
  const ByteSpan bytecode = code_.code().bytecode;
  for (std::size_t offset = 0; offset < bytecode.size();) {
    const std::size_t length = code_.visit(offset);
    const bool isInTryBlock = offset >= nextStop_ && arriveAt(offset);
    const Flow flow = effects_.apply(&bytecode[offset]);
    if (flow != Flow::Next || isInTryBlock) {
      isReachable_ = isInTryBlock ? followInTryBlock(flow, offset) : follow(flow, offset);
      if (!isReachable_) nextStop_ = 0;
    }
    offset += length;
  }
  if (isReachable_) refuse("Control flow falls off the end of the code");
}

[[gnu::noinline, gnu::flatten]] bool TypeChecker::arriveAt(std::size_t offset) {
  const std::span<const StackMap::Entry> entries = stackMap_.entries();
  if (nextEntry_ < entries.size() && entries[nextEntry_].offset == offset) {
    if (isReachable_) match(frame_.stack(), entries[nextEntry_]);
    adopt(entries[nextEntry_++]);
    isReachable_ = true;
  } else if (!isReachable_) {
    refuse("Expecting a stack map frame");
  }
  if (offset < nextRangeStart_ && offset >= rangesEnd_) {
    nextStop_ = std::min(nextRangeStart_, nextEntry_ < entries.size() ? entries[nextEntry_].offset : kNever);
    return false;
  }
  // A handler sees the locals as they were before a store.
  if (isStore(code_.at(offset))) checkHandlers(offset);
  return true;
}

[[gnu::noinline]] bool TypeChecker::followInTryBlock(Flow flow, std::size_t offset) {
  const bool goesOn = flow == Flow::Construct || follow(flow, offset);
  if (!isStore(code_.at(offset))) checkHandlers(offset);
  if (flow != Flow::Construct) return goesOn;

  // A constructor that throws may or may not have initialized the object, so handlers must accept both states. After a
  // failed super() or this(), the handler must not return normally.
  effects_.finishConstruction();
  const bool thisIsUninitialized = frame_.thisIsUninitialized;
  if (effects_.isConstructingThis()) frame_.thisIsUninitialized = frame_.localsHaveChanged = true;
  checkHandlers(offset);
  frame_.thisIsUninitialized = thisIsUninitialized;
  return true;
}

bool TypeChecker::follow(Flow flow, std::size_t offset) {
  switch (flow) {
    case Flow::Next: return true;
    case Flow::Construct: effects_.finishConstruction(); return true;
    case Flow::Branch:
    case Flow::Goto: checkJump(code_.branchTarget(offset)); return flow == Flow::Branch;
    case Flow::Switch: {
      const SwitchView cases = context_.operands.cases(code_, offset);
      checkJump(MethodCode::target(offset, cases.defaultDistance()));
      for (std::size_t index = 0; index < cases.size(); ++index) {
        checkJump(MethodCode::target(offset, cases.distance(index)));
      }
      return false;
    }
    case Flow::Jsr:
    case Flow::Ret: refuse("Subroutines need a class file version below 51");
    case Flow::Leave: break;
  }
  return false;
}

void TypeChecker::adopt(const StackMap::Entry& entry) {
  context_.budget.spend(entry.localCount + entry.stackSize);
  frame_.setLocals(stackMap_.locals(entry));
  frame_.setStack(stackMap_.stack(entry));
  frame_.thisIsUninitialized = entry.thisIsUninitialized;
}

[[gnu::noinline]] void TypeChecker::checkHandlers(std::size_t offset) {
  if (!frame_.localsHaveChanged && offset < nextRangeStart_) return;
  frame_.localsHaveChanged = false;
  nextRangeStart_ = kNever;
  context_.budget.spend(handlers_.size());
  for (const auto& [range, caught] : handlers_) {
    if (offset < range.start) {
      nextRangeStart_ = std::min<std::size_t>(nextRangeStart_, range.start);
    } else if (offset < range.end) {
      rangesEnd_ = std::max<std::size_t>(rangesEnd_, range.end);
      match({&caught, 1}, frameAt(range.handler));
    }
  }
}

const StackMap::Entry& TypeChecker::frameAt(std::size_t target) const {
  const StackMap::Entry* entry = stackMap_.find(target);
  if (entry == nullptr) refuse("Expecting a stack map frame at target ", target);
  return *entry;
}

[[gnu::noinline, gnu::flatten]] void TypeChecker::match(Types stack, const StackMap::Entry& target) {
  context_.budget.spend(target.localCount + target.stackSize);
  if (stack.size() != target.stackSize) {
    refuse("The stack map frame at ", target.offset, " has a stack of ", target.stackSize, " slots, not ",
           stack.size());
  }
  matchSlots(frame_.locals(), stackMap_.locals(target), "local", target.offset);
  matchSlots(stack, stackMap_.stack(target), "stack slot", target.offset);
  if (frame_.thisIsUninitialized && !target.thisIsUninitialized) {
    refuse("The stack map frame at ", target.offset, " takes `this` for initialized");
  }
}

void TypeChecker::matchSlots(Types found, Types wanted, std::string_view kind, std::size_t target) const {
  // Most slots are as the frame has them.
  const auto differing = std::mismatch(wanted.begin(), wanted.end(), found.begin(), found.end()).first;
  for (auto index = static_cast<std::size_t>(differing - wanted.begin()); index < wanted.size(); ++index) {
    const Type type = index < found.size() ? found[index] : kTop;
    if (context_.subtyping.isAssignable(type, wanted[index])) continue;
    refuseType(concat("The stack map frame at ", target, " does not match ", kind, ' ', index), type, wanted[index]);
  }
}

}  // namespace classload::vm::verify
