#include "diagnose/check/inspect/value_flow.hpp"

#include <algorithm>

#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

using Known = KnownValue::Kind;

KnownValue declaredAs(std::string_view descriptor) {
  return isReference(descriptor[0]) ? KnownValue{Known::Declared, 0, classNameOf(descriptor)} : KnownValue();
}

bool storesReference(Opcode opcode) {
  return opcode == Opcode::Astore || isBetween(opcode, Opcode::Astore0, Opcode::Astore3);
}

/// How many slots the instructions with a fixed effect pop and push, by opcode.
constexpr std::array<std::array<std::uint8_t, 2>, kOpcodeCount> kSlotsMoved = [] {
  std::array<std::array<std::uint8_t, 2>, kOpcodeCount> moved{};
  for (std::size_t code = 0; code < moved.size(); ++code) {
    for (const char type : kOpcodeTable[code].pops) moved[code][0] += slotsOf(type);
    for (const char type : kOpcodeTable[code].pushes) moved[code][1] += slotsOf(type);
  }
  return moved;
}();

class ValueFlow {
 public:
  ValueFlow(const RuntimeMethod& method, FunctionRef<void(const FlowStep&)> visit)
      : method_(method),
        file_(method.owner->file.keepWhole()),
        code_(file_.code(*method.info)),
        visit_(visit),
        isJoin_(code_.bytecode.size() + 1),
        locals_(code_.maxLocals) {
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
      if (storesReference(opcode) && localOperand(at) < locals_.size()) {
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

  void replace(std::size_t pops, KnownValue value, std::size_t pushes) {
    stack_.resize(stack_.size() - std::min(pops, stack_.size()));
    for (; pushes > 0; --pushes) stack_.push_back(value);
  }

  void step(std::size_t offset) {
    const std::uint8_t* at = &code_.bytecode[offset];
    const Opcode opcode = opcodeBehindWide(at);
    const auto [pops, pushes] = kSlotsMoved[static_cast<std::size_t>(opcode)];
    noteTest(opcode);
    if (isBetween(opcode, Opcode::Getstatic, Opcode::Invokedynamic)) return useMember(opcode, offset, readU2(at + 1));
    if (isBetween(opcode, Opcode::Dup, Opcode::Dup2X2)) {
      const std::size_t copied = pushes - pops;
      const std::array<KnownValue, 2> copies{top(pops)[pops - copied], top(pops).back()};
      stack_.insert(stack_.end() - pops, copies.begin(), copies.begin() + copied);
      return;
    }
    if (opcode == Opcode::Multianewarray) return replace(at[3], {}, 1);
    if (storesReference(opcode) && localOperand(at) < locals_.size()) locals_[localOperand(at)].value = top(1)[0];
    if (opcode == Opcode::Areturn || opcode == Opcode::Aastore || opcode == Opcode::Checkcast) {
      const std::uint16_t index = opcode == Opcode::Checkcast ? readU2(at + 1) : 0;
      visit_({.opcode = opcode, .offset = offset, .index = index, .operands = top(pops), .isGuarded = isGuarded_});
    }
    replace(pops, pushes == 1 ? resultOf(opcode, at) : KnownValue(), pushes);
  }

  void noteTest(Opcode opcode) {
    // The test's other operand may come in between, as in `version() < 9`.
    constexpr unsigned kMostDistance = 2;
    const bool isTest = isBetween(opcode, Opcode::Ifeq, Opcode::IfAcmpne) || opcode == Opcode::Ifnull ||
                        opcode == Opcode::Ifnonnull || isBetween(opcode, Opcode::Tableswitch, Opcode::Lookupswitch);
    isGuarded_ |= isTest && sinceQuery_ < kMostDistance;
    const bool isQuery = opcode == Opcode::Getstatic || opcode == Opcode::Getfield || opcode == Opcode::Instanceof ||
                         isBetween(opcode, Opcode::Invokevirtual, Opcode::Invokeinterface);
    sinceQuery_ = isQuery ? 0 : sinceQuery_ + 1;
  }

  KnownValue resultOf(Opcode opcode, const std::uint8_t* at) {
    const ConstantPool& pool = file_.pool;
    const auto named = [&](Known kind, std::uint16_t index) {
      return pool.tag(index) == Tag::Class ? KnownValue{kind, 0, pool.className(index)} : KnownValue();
    };
    if (opcode == Opcode::Aload || isBetween(opcode, Opcode::Aload0, Opcode::Aload3))
      return localOperand(at) < locals_.size() ? locals_[localOperand(at)].value : KnownValue();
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
    const std::string_view pushed = isCall ? returnType(descriptor) : isStore ? "V" : descriptor;
    const unsigned taken = isCall ? parameterSlots(descriptor) : isStore ? slotsOf(descriptor[0]) : 0;
    step.operands = top(taken + (hasReceiver ? 1 : 0));
    step.result = declaredAs(pushed);
    if (isCall && pushed.starts_with("Ljava/lang/")) refineResult(step);
    if (opcode == Opcode::Getstatic && index == lastStatic_) step.result = lastStaticValue_;
    if (opcode == Opcode::Putstatic && step.operands[0].kind >= Known::Class) {
      lastStatic_ = index;
      lastStaticValue_ = step.operands[0];
    }
    if (isCall || isStore) visit_(step);
    replace(step.operands.size(), step.result, slotsOf(pushed[0]));
  }

  /// Knows the calls of reflection that lead from a name to a class, a loader or a member.
  void refineResult(FlowStep& step) const {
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
  std::vector<bool> isJoin_;
  std::vector<Local> locals_;
  std::vector<std::uint16_t> reassigned_;
  std::vector<KnownValue> stack_;
  /// The static field in which a class or a member was last stored, as a pool index.
  std::uint16_t lastStatic_ = 0;
  KnownValue lastStaticValue_;
  const std::uint8_t* afterCast_ = nullptr;
  unsigned sinceQuery_ = 2;
  bool isGuarded_ = false;
};

}  // namespace

void followValues(const RuntimeMethod& method, FunctionRef<void(const FlowStep&)> visit) {
  if (method.info->codeAt != 0) ValueFlow(method, visit).run();
}

}  // namespace classload::vm
