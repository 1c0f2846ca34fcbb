#include "classfile/editor/new_code.hpp"

#include <classload/errors.hpp>

#include <algorithm>

#include "base/text.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

void require(bool holds, std::string_view complaint) {
  if (!holds) throw Error(std::string(complaint));
}

/// Calls `check`, and names the instruction in its Error.
template <class Check>
void atInstruction(const std::uint8_t* instruction, std::size_t number, Check check) {
  try {
    check();
  } catch (const Error& error) {
    throw Error(
        concat("instruction ", number, ", `", opcodeInfo(opcodeBehindWide(instruction)).mnemonic, "`, ", error.what()));
  }
}

void checkClassOperand(const ConstantPool& pool, std::uint16_t index, std::uint16_t majorVersion) {
  if (isValidClassName(pool.className(index), nameRulesFor(majorVersion))) return;
  throw Error(concat("names \"", binaryName(pool.className(index)), "\", which is no class's name"));
}

void checkMemberOperand(Opcode opcode, const ConstantPool& pool, std::uint16_t index, std::uint16_t majorVersion) {
  const MemberRef member = pool.member(index);
  const NameRules rules = nameRulesFor(majorVersion);
  checkClassOperand(pool, member.classIndex, majorVersion);
  if (opcode <= Opcode::Putfield) {
    return require(isValidFieldName(member.name, rules) && isValidFieldDescriptor(member.descriptor, rules),
                   "has no valid name and descriptor of a field");
  }
  require(isValidMethodName(member.name, rules) && isValidMethodDescriptor(member.descriptor, rules),
          "has no valid name and descriptor of a method");
  const bool isOnInterface = pool.tag(index) == Tag::InterfaceMethodref;
  require(!member.name.starts_with('<') || (member.name == "<init>" && opcode == Opcode::Invokespecial &&
                                            !isOnInterface && member.descriptor.ends_with(")V")),
          "cannot call that initializer");
  if (!isOnInterface || opcode == Opcode::Invokeinterface) return;
  require(opcode != Opcode::Invokevirtual, "cannot call a method of an interface");
  require(majorVersion >= version::kJava8, "needs class file version 52 to call a method of an interface");
}

void checkOperands(const std::uint8_t* instruction, const ConstantPool& pool, std::uint16_t majorVersion) {
  const Opcode opcode = opcodeBehindWide(instruction);
  require(opcode != Opcode::Jsr && opcode != Opcode::JsrW && opcode != Opcode::Ret, "is not supported in new code");
  const OperandFormat format = opcodeInfo(opcode).format;
  if (isBetween(opcode, Opcode::Getstatic, Opcode::Invokeinterface)) {
    checkMemberOperand(opcode, pool, readU2(instruction + 1), majorVersion);
  } else if (isBetween(opcode, Opcode::Ldc, Opcode::Ldc2W)) {
    const std::uint16_t index = opcode == Opcode::Ldc ? instruction[1] : readU2(instruction + 1);
    require((slotsOf(constantDescriptor(pool, index)[0]) == 2) == (opcode == Opcode::Ldc2W),
            "is the wrong form for that constant; write `ldc`");
    if (pool.tag(index) != Tag::Class) return;
    require(majorVersion >= version::kJava5, "needs class file version 49 to load a class");
    checkClassOperand(pool, index, majorVersion);
  } else if (format == OperandFormat::Constant || format == OperandFormat::MultiArray) {
    const std::uint16_t index = readU2(instruction + 1);
    checkClassOperand(pool, index, majorVersion);
    const std::size_t dimensions = dimensionsOf(pool.className(index));
    require(opcode != Opcode::New || dimensions == 0, "cannot make an array");
    require(opcode != Opcode::Multianewarray || (instruction[3] > 0 && instruction[3] <= dimensions),
            "has the wrong number of dimensions");
  }
}

/// The kinds of the slots that an instruction pops, the deepest first. 'X' is any.
std::string poppedKinds(const std::uint8_t* instruction, const ConstantPool& pool) {
  const Opcode opcode = opcodeBehindWide(instruction);
  TypeState wanted;
  if (opcodeInfo(opcode).hasFixedEffect()) {
    std::string kinds;
    for (const char kind : opcodeInfo(opcode).pops) kinds.append(1, kind).append(slotsOf(kind) - 1, '-');
    return kinds;
  }
  if (opcode == Opcode::Multianewarray) return std::string(instruction[3], 'I');  // NOLINT(*-braced-init-list)
  const std::string_view descriptor = pool.member(readU2(instruction + 1)).descriptor;
  if (opcode >= Opcode::Getfield && opcode != Opcode::Invokestatic) wanted.push(kNull);
  if (opcode == Opcode::Putstatic || opcode == Opcode::Putfield) wanted.push(descriptor);
  if (opcode >= Opcode::Invokevirtual) {
    for (const std::string_view type : parameterTypes(descriptor)) wanted.push(type);
  }
  return kindsOfSlots(wanted.stack);
}

std::string describeKinds(std::string_view kinds) {
  std::string text;
  for (std::size_t at = 0; at < kinds.size(); at += slotsOf(kinds[at])) {
    const std::string_view name = kinds[at] == 'A' ? "reference" : primitiveName(kinds[at]);
    text += concat(at == 0 ? "" : ", ", name.empty() ? "slot" : name);
  }
  return concat('[', text, ']');
}

bool isUninitialized(const SlotType& type) { return type == kUninitializedThis || type[0] == kUninitialized; }

void checkStack(const std::uint8_t* instruction, const TypeState& state, const ConstantPool& pool) {
  const std::string wanted = poppedKinds(instruction, pool);
  const std::string present = kindsOfSlots(state.stack);
  const auto fits = [](char want, char have) { return want == 'X' || want == have; };
  const bool isEnough = present.size() >= wanted.size();
  const std::string_view top = std::string_view(present).substr(isEnough ? present.size() - wanted.size() : 0);
  if (!std::ranges::equal(wanted, top, fits) || top.starts_with('-')) {
    throw Error(concat("needs ", describeKinds(wanted), " on the stack, which has ", describeKinds(present)));
  }

  const Opcode opcode = opcodeBehindWide(instruction);
  if (wanted.empty() || wanted[0] == 'X' || namesLocal(opcodeInfo(opcode).format)) return;
  std::span<const SlotType> operands = std::span(state.stack).last(wanted.size());
  if (opcode == Opcode::Invokespecial && pool.member(readU2(instruction + 1)).name == "<init>") {
    require(isUninitialized(operands[0]), "calls a constructor on an object that has been constructed");
    operands = operands.subspan(1);
  } else if (opcode == Opcode::Putfield && operands[0] == kUninitializedThis) {
    operands = operands.subspan(1);
  }
  require(std::ranges::none_of(operands, isUninitialized), "uses an object before its constructor has been called");
}

void checkTypes(const std::uint8_t* instruction, const TypeState& state, const MethodShape& method,
                const ConstantPool& pool) {
  checkStack(instruction, state, pool);
  const Opcode opcode = opcodeBehindWide(instruction);
  const OpcodeInfo& info = opcodeInfo(opcode);
  if (namesLocal(info.format) && info.pops.empty()) {
    const std::size_t slot = localOperand(instruction);
    const char kind = opcode == Opcode::Iinc ? 'I' : info.pushes[0];
    require(slot < state.locals.size() && kindOfSlot(state.locals[slot]) == kind,
            "reads a variable that is not set, or has another type");
  }
  if (isBetween(opcode, Opcode::Ireturn, Opcode::Return)) {
    TypeState result;
    result.push(returnType(method.descriptor));
    require(poppedKinds(instruction, pool) == kindsOfSlots(result.stack), "does not fit the method's result");
    require(std::ranges::count(state.locals, kUninitializedThis) == 0, "can run before `super(...)` has been called");
  }
}

void checkSuccessors(const Code& code, std::size_t offset, const InferredTypes& types, const ConstantPool& pool) {
  const std::uint8_t* instruction = &code.bytecode[offset];
  const StackEffect effect = stackEffect(instruction, pool);
  const std::size_t depth = types.before.at(offset).stack.size() - effect.pops + effect.pushes;
  std::vector<std::size_t> successors = jumpTargets(code.bytecode, offset);
  if (fallsThrough(opcodeBehindWide(instruction)))
    successors.push_back(offset + instructionLength(code.bytecode, offset));
  for (const std::size_t successor : successors) {
    const auto next = types.before.find(successor);
    require(next == types.before.end() || next->second.stack.size() == depth,
            "leads to a place that another path reaches with a stack of another depth");
  }
}

}  // namespace

NewCode::NewCode(Kind kind, std::string_view text, ConstantPoolWriter& pool, std::uint16_t majorVersion,
                 Assembler::SlotFor slotFor)
    : kind_(kind) {
  // A method ends with a nop too, which catches each path that would run off its end.
  CodeWriter writer(pool, 0);
  Assembler assembler(writer, pool, std::move(slotFor));
  if (kind == Kind::Part) writer.op(Opcode::Nop);
  assembler.assemble(text);
  assembler.checkLabels();
  require(!assembler.hasRawParts(), "of the directives, an editor takes only `.catch`");
  checkCodeSize(writer.op(Opcode::Nop).size());
  writer.setMaxStack(0);
  const Code written = writer.resolve();
  bytecode_.assign(written.bytecode.begin(), written.bytecode.end());
  handlerTable_.assign(written.handlerTable.begin(), written.handlerTable.end());

  for (std::size_t offset = 0; offset < bytecode_.size(); offset += instructionLength(bytecode_, offset)) {
    const std::size_t number = instructions_.size() + (kind == Kind::Part ? 0 : 1);
    atInstruction(&bytecode_[offset], number, [&] { checkOperands(&bytecode_[offset], pool.view(), majorVersion); });
    instructions_.push_back(static_cast<std::uint16_t>(offset));
  }
  for (std::size_t index = 0; index < written.handlerCount(); ++index) {
    const ExceptionHandler handler = written.handler(index);
    require(handler.start < handler.end, "a `.catch` covers no code");
    require(handler.catchType == 0 ||
                isValidClassName(pool.view().className(handler.catchType), nameRulesFor(majorVersion)),
            "a `.catch` has no valid name of a class");
  }
}

InferredTypes NewCode::check(const MethodShape& method, const TypeState& start, const ConstantPool& pool) const {
  InferredTypes types = inferTypes(code(), pool, method.owner, start);
  std::size_t number = kind_ == Kind::Part ? 0 : 1;
  for (const std::size_t offset : std::span(instructions_).first(instructions_.size() - 1)) {
    atInstruction(&bytecode_[offset], number++, [&] {
      require(!types.unreached.contains(offset), "is never reached");
      checkTypes(&bytecode_[offset], types.before.at(offset), method, pool);
      checkSuccessors(code(), offset, types, pool);
    });
  }
  for (std::size_t index = 0; index < code().handlerCount(); ++index) {
    require(types.before.at(code().handler(index).handler).stack.size() == 1,
            "a handler is also reached without an exception on the stack");
  }

  const std::size_t end = instructions_.back();
  if (types.unreached.contains(end)) return types;
  require(kind_ == Kind::Part, "the code can run past its end");
  const std::string found = kindsOfSlots(start.stack);
  const std::string left = kindsOfSlots(types.before.at(end).stack);
  if (found != left) {
    throw Error(concat("the code finds ", describeKinds(found), " on the stack, but leaves ", describeKinds(left)));
  }
  return types;
}

void checkCodeSize(std::size_t bytes) {
  if (bytes > kMaxCodeBytes)
    throw Error(concat("the method would outgrow the limit of ", kMaxCodeBytes, " bytes of code"));
}

char kindOfSlot(std::string_view type) { return type.size() == 1 ? type[0] : 'A'; }

std::string kindsOfSlots(std::span<const SlotType> slots) {
  std::string kinds;
  for (const SlotType& type : slots) kinds += kindOfSlot(type);
  return kinds;
}

std::size_t deepestStack(const InferredTypes& types) {
  std::size_t deepest = 0;
  for (const auto& [offset, state] : types.before) deepest = std::max(deepest, state.stack.size());
  return deepest;
}

NameRules nameRulesFor(std::uint16_t majorVersion) {
  return majorVersion < version::kJava5 ? NameRules::JavaIdentifiers : NameRules::Modern;
}

}  // namespace classload::vm
