#include "diagnose/check/inspect/value_flow.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/scratch.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

using Known = KnownValue::Kind;

KnownValue declaredAs(std::string_view descriptor) {
  return isReference(descriptor[0]) ? KnownValue{Known::Declared, 0, classNameOf(descriptor)} : KnownValue();
}

/// What the flow does at an instruction. A table of these keeps the pass to one branch for each instruction.
struct FlowRule {
  enum class Action : std::uint8_t { Discard, Load, Store, Duplicate, Test, Member, Other };

  Action action = Action::Discard;
  /// In slots, for an instruction with a fixed effect.
  std::uint8_t pops = 0;
  std::uint8_t pushes = 0;
};
using Action = FlowRule::Action;

constexpr Action actionOf(Opcode opcode) {
  using enum Opcode;
  if (opcode == Aload || isBetween(opcode, Aload0, Aload3)) return Action::Load;
  if (opcode == Astore || isBetween(opcode, Astore0, Astore3)) return Action::Store;
  if (isBetween(opcode, Dup, Dup2X2)) return Action::Duplicate;
  if (isBetween(opcode, Getstatic, Invokedynamic)) return Action::Member;
  if (isBetween(opcode, Ifeq, IfAcmpne) || isBetween(opcode, Ifnull, Ifnonnull) ||
      isBetween(opcode, Tableswitch, Lookupswitch)) {
    return Action::Test;
  }
  for (const Opcode other :
       {Ldc, LdcW, New, Anewarray, Multianewarray, Aaload, Aastore, Areturn, Checkcast, Instanceof}) {
    if (opcode == other) return Action::Other;
  }
  return isBetween(opcode, Iconst0, Iconst5) ? Action::Other : Action::Discard;
}

constexpr std::array<FlowRule, 256> kFlowRules = [] {
  std::array<FlowRule, 256> rules{};
  for (std::size_t code = 0; code < kOpcodeCount; ++code) {
    rules[code].action = actionOf(static_cast<Opcode>(code));
    for (const char type : kOpcodeTable[code].pops) rules[code].pops += slotsOf(type);
    for (const char type : kOpcodeTable[code].pushes) rules[code].pushes += slotsOf(type);
  }
  return rules;
}();

constexpr FlowRule ruleOf(Opcode opcode) { return kFlowRules[static_cast<std::size_t>(opcode)]; }

class ValueFlow {
 public:
  ValueFlow(const RuntimeMethod& method, FunctionRef<void(const FlowStep&)> visit)
      : method_(method),
        file_(method.owner->file.keepWhole()),
        code_(file_.code(*method.info)),
        visit_(visit),
        isJoin_(code_.bytecode.size() + 1, false, scratch_.memory()),
        locals_(code_.maxLocals, scratch_.memory()) {
    stack_.reserve(code_.maxStack);
  }

  void run() {
    enterParameters();
    findJoinsAndStores();
    for (std::size_t offset = 0; offset < code_.bytecode.size(); offset += instructionLength(code_.bytecode, offset)) {
      if (isJoin_[offset]) forgetPath();
      step(offset);
    }
  }

 private:
  struct Local {
    KnownValue value;
    unsigned stores = 0;
  };

  void enterParameters() {
    std::uint16_t slot = 0;
    const auto enter = [&](KnownValue value, unsigned slots) {
      value.parameter = slot + 1;
      locals_[slot] = {value, 1};
      slot += slots;
    };
    if (!method_.flags().isStatic()) enter({Known::Declared, 0, file_.name()}, 1);
    for (const std::string_view type : parameterTypes(method_.descriptor())) enter(declaredAs(type), slotsOf(type[0]));
  }

  void findJoinsAndStores() {
    const ByteSpan bytecode = code_.bytecode;
    for (std::size_t offset = 0; offset < bytecode.size(); offset += instructionLength(bytecode, offset)) {
      const std::uint8_t* at = &bytecode[offset];
      const Opcode opcode = opcodeBehindWide(at);
      const OperandFormat format = opcodeInfo(opcode).format;
      if (ruleOf(opcode).action == Action::Store && localOperand(at) < locals_.size()) {
        if (++locals_[localOperand(at)].stores == 2) reassigned_.push_back(localOperand(at));
      } else if (format == OperandFormat::Branch) {
        isJoin_[std::min(offset + readS2(at + 1), bytecode.size())] = true;
      } else if (format == OperandFormat::WideBranch || format >= OperandFormat::TableSwitch) {
        for (const std::size_t target : jumpTargets(bytecode, offset)) isJoin_[target] = true;
      }
      if (opcode == Opcode::Jsr || opcode == Opcode::JsrW) isJoin_[offset + instructionLength(bytecode, offset)] = true;
    }
    for (std::size_t index = 0; index < code_.handlerCount(); ++index) isJoin_[code_.handler(index).handler] = true;
  }

  void forgetPath() {
    stack_.clear();
    lastStatic_ = 0;
    for (const std::uint16_t local : reassigned_) locals_[local].value = {};
  }

  /// The top of the stack. The slots that were forgotten at a join come back as unknown.
  std::span<KnownValue> top(std::size_t slots) {
    if (stack_.size() < slots) stack_.insert(stack_.begin(), slots - stack_.size(), KnownValue());
    return std::span(stack_).last(slots);
  }

  void pop(std::size_t slots) { stack_.erase(stack_.end() - std::min(slots, stack_.size()), stack_.end()); }

  void replace(std::size_t pops, const KnownValue& value, std::size_t pushes) {
    pop(pops);
    for (; pushes > 0; --pushes) stack_.push_back(value);
  }

  void step(std::size_t offset) {
    // A test's other operand may come after the query, as in `version() < 9`.
    constexpr unsigned kMostDistance = 2;
    const std::uint8_t* at = &code_.bytecode[offset];
    const Opcode opcode = opcodeBehindWide(at);
    const auto [action, pops, pushes] = ruleOf(opcode);
    ++sinceQuery_;
    switch (action) {
      case Action::Load:
        return stack_.push_back(localOperand(at) < locals_.size() ? locals_[localOperand(at)].value : KnownValue());
      case Action::Store:
        if (localOperand(at) < locals_.size()) locals_[localOperand(at)].value = top(1)[0];
        return pop(1);
      case Action::Duplicate: {
        const std::size_t copied = pushes - pops;
        const std::array<KnownValue, 2> copies{top(pops)[pops - copied], top(pops).back()};
        if (opcode == Opcode::Dup) return stack_.push_back(copies[0]);
        stack_.insert(stack_.end() - pops, copies.begin(), copies.begin() + copied);
        return;
      }
      case Action::Test: isGuarded_ |= sinceQuery_ <= kMostDistance; return pop(pops);
      case Action::Member: return useMember(opcode, offset, readU2(at + 1));
      case Action::Discard: return replace(pops, {}, pushes);
      case Action::Other: break;
    }
    if (opcode == Opcode::Multianewarray) return replace(at[3], {}, 1);
    if (opcode == Opcode::Instanceof) sinceQuery_ = 0;
    if (opcode == Opcode::Areturn || opcode == Opcode::Aastore || opcode == Opcode::Checkcast) {
      const std::uint16_t index = opcode == Opcode::Checkcast ? readU2(at + 1) : 0;
      visit_({.opcode = opcode, .offset = offset, .index = index, .operands = top(pops), .isGuarded = isGuarded_});
    }
    replace(pops, resultOf(opcode, at), pushes);
  }

  KnownValue resultOf(Opcode opcode, const std::uint8_t* at) {
    const ConstantPool& pool = file_.pool;
    const auto named = [&](Known kind, std::uint16_t index) {
      return pool.tag(index) == Tag::Class ? KnownValue{kind, 0, pool.className(index)} : KnownValue();
    };

    if (isBetween(opcode, Opcode::Iconst0, Opcode::Iconst5))
      return {.kind = Known::Number, .count = static_cast<std::int8_t>(distance(opcode, Opcode::Iconst0))};
    switch (opcode) {
      case Opcode::Ldc:
      case Opcode::LdcW: {
        const std::uint16_t index = opcode == Opcode::Ldc ? at[1] : readU2(at + 1);
        if (pool.tag(index) == Tag::String) return {Known::Text, 0, pool.string(index)};
        return named(Known::Class, index);
      }
      case Opcode::New: return named(Known::Created, readU2(at + 1));
      case Opcode::Anewarray: {
        KnownValue array = named(Known::CreatedArray, readU2(at + 1));
        array.count = top(1)[0].count;
        return array;
      }
      case Opcode::Checkcast:
        // A cast to an intersection type is one cast after another, and the value has all their types.
        return std::exchange(afterCast_, at + 3) == at ? KnownValue() : named(Known::Declared, readU2(at + 1));
      case Opcode::Aaload: {
        const KnownValue& array = top(2)[0];
        const bool isKnown = array.kind == Known::Declared && array.name.starts_with('[');
        return isKnown ? declaredAs(array.name.substr(1)) : KnownValue();
      }
      default: return {};
    }
  }

  void useMember(Opcode opcode, std::size_t offset, std::uint16_t index) {
    const ConstantPool& pool = file_.pool;
    // The verifier of old class files does not look at code that nothing reaches.
    const Tag tag = pool.tag(index);
    const bool isCall = opcode > Opcode::Putfield;
    const bool isMethod = tag == Tag::Methodref || tag == Tag::InterfaceMethodref;
    if (opcode == Opcode::Invokedynamic ? tag != Tag::InvokeDynamic : isCall ? !isMethod : tag != Tag::Fieldref)
      return forgetPath();

    FlowStep step{.opcode = opcode,
                  .offset = offset,
                  .index = index,
                  .owner = tag == Tag::InvokeDynamic ? "" : pool.className(pool.first(index)),
                  .member = pool.nameAndType(pool.second(index)),
                  .isGuarded = isGuarded_};
    const std::string_view descriptor = step.member.descriptor;
    const bool isStore = opcode == Opcode::Putstatic || opcode == Opcode::Putfield;
    const bool hasReceiver = opcode >= Opcode::Getfield && opcode != Opcode::Invokestatic && tag != Tag::InvokeDynamic;
    std::string_view pushed = isStore ? "V" : descriptor;
    unsigned taken = isStore ? slotsOf(descriptor[0]) : 0;
    if (isCall) {
      auto parameter = parameterTypes(descriptor).begin();
      for (; parameter != ParameterTypes::end(); ++parameter) taken += slotsOf((*parameter)[0]);
      pushed = parameter.rest().substr(1);
    }
    if (!isStore && tag != Tag::InvokeDynamic) sinceQuery_ = 0;
    step.operands = top(taken + (hasReceiver ? 1 : 0));
    step.result = declaredAs(pushed);
    if (isCall && (pushed.starts_with("Ljava/lang/Class") || pushed.starts_with("Ljava/lang/reflect/")))
      refineResult(step);
    if (opcode == Opcode::Getstatic && index == lastStatic_) step.result = lastStaticValue_;
    if (opcode == Opcode::Putstatic && step.operands[0].kind >= Known::Class) {
      lastStatic_ = index;
      lastStaticValue_ = step.operands[0];
    }
    if (isCall || isStore) visit_(step);
    replace(step.operands.size(), step.result, slotsOf(pushed[0]));
  }

  /// Knows the calls of reflection that lead from a name to a class, a loader or a member.
  [[gnu::noinline]] void refineResult(FlowStep& step) const {
    const auto [name, descriptor] = step.member;
    const auto operand = [&](std::size_t slot) {
      return slot < step.operands.size() ? step.operands[slot] : KnownValue();
    };
    const KnownValue first = operand(0);
    const KnownValue second = operand(1);
    const bool isOfClass = step.owner == "java/lang/Class";
    if (isOfClass && name == "forName" && first.kind == Known::Text) {
      step.result = {Known::Class, 0, first.name};
    } else if (name == "loadClass" && descriptor == "(Ljava/lang/String;)Ljava/lang/Class;" &&
               second.kind == Known::Text) {
      step.result = {Known::Class, 0, second.name};
    } else if (name == "getClass" && first.parameter == 1 && !method_.flags().isStatic()) {
      step.result = {Known::OwnClass};
    } else if (isOfClass && name == "getClassLoader") {
      if (first.kind == Known::Class && first.name == file_.name()) {
        step.result = {Known::OwnLoader};
      } else if (first.kind == Known::Class || first.kind == Known::OwnClass) {
        step.result = {Known::UsualLoader};
      }
    } else if ((name == "getSystemClassLoader" || name == "getContextClassLoader") && step.owner.starts_with("java/")) {
      step.result = {Known::UsualLoader};
    } else if (isOfClass && first.kind == Known::Class) {
      if (name == "getDeclaredConstructor" || name == "getConstructor") {
        step.result = {Known::Method, 0, first.name, "<init>"};
      } else if (second.kind == Known::Text && (name == "getDeclaredField" || name == "getField")) {
        step.result = {Known::Field, 0, first.name, second.name};
      } else if (second.kind == Known::Text && (name == "getDeclaredMethod" || name == "getMethod")) {
        step.result = {Known::Method, 0, first.name, second.name};
      }
      if (step.result.kind == Known::Method) step.result.count = step.operands.back().count;
      // Only a public member is found by the calls without "Declared".
      if (step.result.kind >= Known::Field) step.result.isPublicOnly = !name.starts_with("getDeclared");
    }
  }

  const RuntimeMethod& method_;
  const ClassFile& file_;
  const Code code_;
  FunctionRef<void(const FlowStep&)> visit_;
  Scratch<8192> scratch_;
  std::pmr::vector<bool> isJoin_;
  std::pmr::vector<Local> locals_;
  std::pmr::vector<std::uint16_t> reassigned_{scratch_.memory()};
  std::pmr::vector<KnownValue> stack_{scratch_.memory()};
  /// The static field in which a class or a member was last stored, as a pool index.
  std::uint16_t lastStatic_ = 0;
  KnownValue lastStaticValue_;
  const std::uint8_t* afterCast_ = nullptr;
  /// How many instructions ago a field, a call's result or a class was asked for.
  unsigned sinceQuery_ = 2;
  bool isGuarded_ = false;
};

}  // namespace

[[gnu::flatten]] void followValues(const RuntimeMethod& method, FunctionRef<void(const FlowStep&)> visit) {
  if (method.info->codeAt != 0) ValueFlow(method, visit).run();
}

}  // namespace classload::vm
