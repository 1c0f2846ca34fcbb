#include "verify/return_addresses.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "classfile/code_flow.hpp"
#include "verify/effects.hpp"

namespace classload::vm::verify {
namespace {

/// The analysis follows a handler only from an instruction that throws by itself.
bool mayThrow(Opcode opcode) {
  switch (groupOf(opcode)) {
    case Group::Constant:
    case Group::LoadElement:
    case Group::StoreElement:
    case Group::Field:
    case Group::Invoke:
    case Group::New:
    case Group::NewArray:
    case Group::ArrayLength:
    case Group::Throw:
    case Group::TypeTest: return true;
    default:
      return opcode == Opcode::Idiv || opcode == Opcode::Ldiv || opcode == Opcode::Irem || opcode == Opcode::Lrem ||
             opcode == Opcode::Monitorenter;
  }
}

class AddressFlow {
 public:
  explicit AddressFlow(Context& context) : context_(context), code_(context.code) {}

  void check() {
    findCallers();
    flowTo(0, {});
    while (!pending_.empty()) step(pending_.extract(pending_.begin()).value());
  }

 private:
  /// The entry of the subroutine that a slot returns from, or nullopt if it may hold anything else.
  using Slot = std::optional<std::uint16_t>;

  struct State {
    std::map<std::size_t, Slot> locals;  // only those that hold an address
    std::vector<Slot> stack;
  };

  /// Every handler counts as reached, and so does what follows a jsr.
  void findCallers() {
    std::vector<std::size_t> open{0};
    for (std::size_t index = 0; index < code_.code().handlerCount(); ++index) {
      open.push_back(code_.code().handler(index).handler);
    }
    std::vector<bool> seen(code_.size());
    while (!open.empty()) {
      const std::size_t offset = open.back();
      open.pop_back();
      if (offset == code_.size() || seen[offset]) continue;
      seen[offset] = true;
      const std::size_t next = offset + code_.visit(offset);
      const Opcode opcode = opcodeBehindWide(code_.at(offset));
      for (const std::size_t target : jumpTargets(code_.code().bytecode, offset)) open.push_back(target);
      if (fallsThrough(opcode)) open.push_back(next);
      if (groupOf(opcode) == Group::Jsr) returnPoints_[code_.branchTarget(offset)].push_back(next);
    }
  }

  void step(std::size_t offset) {
    const std::size_t next = offset + code_.visit(offset);
    const std::uint8_t* instruction = code_.at(offset);
    const Opcode opcode = opcodeBehindWide(instruction);
    State state = states_.at(offset);
    if (mayThrow(opcode)) flowToHandlers(offset, {state.locals, {Slot()}});
    if (opcode == Opcode::Ret) {
      const auto address = state.locals.find(localOperand(instruction));
      if (address == state.locals.end()) refuse<Fault::Kind::Unlinkable>("A ret has no single subroutine to leave");
      for (const std::size_t target : returnPoints_[*address->second]) flowTo(target, state);
      return;
    }
    apply(instruction, state);
    const bool isCall = groupOf(opcode) == Group::Jsr;
    if (isCall) state.stack.back() = static_cast<std::uint16_t>(code_.branchTarget(offset));
    for (const std::size_t target : jumpTargets(code_.code().bytecode, offset)) flowTo(target, state);
    if (fallsThrough(opcode) && !isCall) flowTo(next, state);
  }

  void apply(const std::uint8_t* instruction, State& state) const {
    const Opcode opcode = opcodeBehindWide(instruction);
    const Group group = groupOf(opcode);
    const auto [pops, pushes] = stackEffect(instruction, context_.file.pool);
    std::vector<Slot>& stack = state.stack;
    if (pops > stack.size() || stack.size() - pops + pushes > code_.code().maxStack) {
      refuse<Fault::Kind::Unlinkable>("A ret leads to code that its stack does not fit");
    }
    const std::vector<Slot> popped(stack.end() - pops, stack.end());
    stack.resize(stack.size() - pops);
    if ((group == Group::Duplicate || group == Group::Shuffle) && pushes > 0) {
      // Each dup puts a copy of the topmost slots under all that it took, and swap is a dup_x1 less its last slot.
      const std::size_t height = stack.size() + pushes;
      stack.insert(stack.end(), popped.end() - std::max(pushes - pops, 1U), popped.end());
      stack.insert(stack.end(), popped.begin(), popped.end());
      stack.resize(height);
      return;
    }
    stack.resize(stack.size() + pushes);
    if (group != Group::StorePrimitive && group != Group::StoreReference) return;
    for (std::size_t half = 0; half < pops; ++half) state.locals.erase(localOperand(instruction) + half);
    if (popped[0]) state.locals[localOperand(instruction)] = popped[0];
  }

  void flowToHandlers(std::size_t offset, const State& thrown) {
    context_.budget.spend(code_.code().handlerCount());
    for (std::size_t index = 0; index < code_.code().handlerCount(); ++index) {
      const ExceptionHandler range = code_.code().handler(index);
      if (offset < range.start || offset >= range.end) continue;
      flowTo(range.handler, thrown);
      if (range.catchType == 0) break;
    }
  }

  void flowTo(std::size_t offset, const State& incoming) {
    if (offset == code_.size()) return;
    context_.budget.spendOnStoring(1 + incoming.stack.size() + incoming.locals.size() * kSlotsPerLocal);
    const auto [place, isNew] = states_.try_emplace(offset, incoming);
    if (isNew || narrow(place->second, incoming)) pending_.insert(offset);
  }

  /// Keeps in `known` the addresses that `incoming` has too. False if that changes nothing.
  static bool narrow(State& known, const State& incoming) {
    if (known.stack.size() != incoming.stack.size()) {
      refuse<Fault::Kind::Unlinkable>("A ret leads to code that has a stack of another height");
    }
    std::size_t lost = std::erase_if(known.locals, [&](const auto& local) {
      const auto twin = incoming.locals.find(local.first);
      return twin == incoming.locals.end() || *twin != local;
    });
    for (std::size_t at = 0; at < known.stack.size(); ++at) {
      if (!known.stack[at] || known.stack[at] == incoming.stack[at]) continue;
      known.stack[at].reset();
      ++lost;
    }
    return lost > 0;
  }

  /// What an entry of State::locals takes in memory.
  static constexpr std::size_t kSlotsPerLocal = 12;

  Context& context_;
  MethodCode& code_;
  std::map<std::size_t, std::vector<std::size_t>> returnPoints_;  // by the subroutine's entry
  std::map<std::size_t, State> states_;                           // by offset
  std::set<std::size_t> pending_;
};

}  // namespace

void checkReturnAddresses(Context& context) { AddressFlow(context).check(); }

}  // namespace classload::vm::verify
