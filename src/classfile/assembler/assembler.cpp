#include "classfile/assembler/assembler.hpp"

#include <classload/errors.hpp>

#include <charconv>
#include <limits>

#include "base/text.hpp"
#include "classfile/assembler/statements.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

template <class Number>
Number parse(std::string_view text) {
  Number value{};
  const char* last = text.data() + text.size();
  std::from_chars_result result = std::from_chars(text.data(), last, value);
  if constexpr (std::is_integral_v<Number>) {
    if (text.starts_with("0x")) result = std::from_chars(text.data() + 2, last, value, 16);
  }
  if (result.ec != std::errc() || result.ptr != last) throw Error(concat(text, " is not a number that fits here"));
  return value;
}

Literal parseValue(std::string_view text) {
  const std::string_view withoutSuffix = text.substr(0, text.size() - 1);
  if (text.starts_with('"')) return std::string(text.substr(1));
  if (text.ends_with('L')) return parse<std::int64_t>(withoutSuffix);
  if (text.find('.') == std::string_view::npos) return parse<std::int32_t>(text);
  if (text.ends_with('f')) return parse<float>(withoutSuffix);
  return parse<double>(text);
}

Opcode opcodeNamed(std::string_view mnemonic) {
  for (std::size_t code = 0; code < kOpcodeCount; ++code) {
    if (kOpcodeTable[code].mnemonic == mnemonic) return static_cast<Opcode>(code);
  }
  throw Error("there is no such instruction");
}

std::string arrayOf(std::string_view primitive) {
  for (const char letter : std::string_view("ZCFDBSIJ")) {
    if (primitiveName(letter) == primitive) return {'[', letter};
  }
  throw Error(concat(primitive, " is not a primitive type"));
}

}  // namespace

std::uint16_t poolValue(ConstantPoolWriter& pool, const Literal& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return pool.intValue(*flag ? 1 : 0);
  if (const auto* number = std::get_if<std::int32_t>(&value)) return pool.intValue(*number);
  if (const auto* number = std::get_if<std::int64_t>(&value)) return pool.longValue(*number);
  if (const auto* number = std::get_if<float>(&value)) return pool.floatValue(*number);
  if (const auto* number = std::get_if<double>(&value)) return pool.doubleValue(*number);
  return pool.string(utf8ToModified(std::get<std::string>(value)));
}

const std::string& Assembler::word() {
  if (words_.empty()) throw Error("an operand is missing");
  const std::string& first = words_.front();
  words_ = words_.subspan(1);
  return first;
}

bool Assembler::takeIf(std::string_view keyword) {
  const bool isNext = !words_.empty() && words_.front() == keyword;
  if (isNext) word();
  return isNext;
}

template <class Number>
Number Assembler::number() {
  return parse<Number>(word());
}

std::uint16_t Assembler::constant() {
  return takeIf("class") ? pool_.className(internalName(word())) : poolValue(pool_, parseValue(word()));
}

ByteWriter Assembler::remainingBytes() {
  ByteWriter bytes;
  while (!words_.empty()) bytes.u1(number<std::uint8_t>());
  return bytes;
}

Assembler::NamedLabel& Assembler::labelNamed(const std::string& name) {
  if (!labels_.contains(name)) labels_.emplace(name, NamedLabel{code_.newLabel()});
  return labels_.at(name);
}

void Assembler::checkLabels() const {
  for (const auto& [name, named] : labels_) {
    if (!named.isBound) throw Error(concat("there is no label ", name));
  }
}

void Assembler::assemble(std::string_view text) {
  for (const Statement& words : splitStatements(text)) {
    words_ = words;
    try {
      statement();
      if (!words_.empty()) throw Error("there are too many operands");
    } catch (const Error& error) {
      std::string quoted;
      for (const std::string& each : words) quoted += concat(quoted.empty() ? "" : " ", each);
      throw Error(concat('`', quoted, "`: ", error.what()));
    }
  }
}

void Assembler::statement() {
  const std::string& first = word();
  if (first.ends_with(':')) {
    NamedLabel& named = labelNamed(first.substr(0, first.size() - 1));
    if (named.isBound) throw Error("the label is defined twice");
    named.isBound = true;
    code_.bind(named.label);
  } else if (first.starts_with('.')) {
    directive(first);
  } else if (first == "switch") {
    switchCases();
  } else {
    instruction(opcodeNamed(first));
  }
}

void Assembler::directive(std::string_view name) {
  hasRawParts_ = hasRawParts_ || name != ".catch";
  if (name == ".stack") {
    code_.setMaxStack(number<std::uint16_t>());
  } else if (name == ".locals") {
    code_.setMaxLocals(number<std::uint16_t>());
  } else if (name == ".bytes") {
    code_.raw(remainingBytes().span());
  } else if (name == ".frames") {
    hasOwnFrames_ = true;
    if (!words_.empty()) code_.attributes().add(pool_.utf8("StackMapTable"), remainingBytes().span());
  } else if (name == ".catch") {
    const Label start = label();
    const Label end = label();
    const Label target = label();
    code_.handler(start, end, target, words_.empty() ? "" : internalName(word()));
  } else {
    throw Error("there is no such directive");
  }
}

void Assembler::instruction(Opcode opcode) {
  if (slotFor_ && namesLocal(opcodeInfo(opcode).format) && opcode != Opcode::Ret) return withVariable(opcode);
  switch (opcodeInfo(opcode).format) {
    case OperandFormat::Local: code_.local(opcode, number<std::uint16_t>()); break;
    case OperandFormat::Byte: code_.op(opcode).raw(ByteWriter().u1(number<std::int8_t>()).span()); break;
    case OperandFormat::Short: code_.op(opcode).raw(ByteWriter().u2(number<std::int16_t>()).span()); break;
    case OperandFormat::ArrayType: code_.newArray(arrayOf(word())); break;
    case OperandFormat::NarrowConstant: code_.pushConstant(constant()); break;
    case OperandFormat::Constant:
    case OperandFormat::InterfaceCall: withConstant(opcode); break;
    case OperandFormat::Branch:
    case OperandFormat::WideBranch: code_.jump(opcode, label()); break;
    case OperandFormat::Increment: {
      const auto slot = number<std::uint16_t>();
      code_.increment(slot, number<std::int16_t>());
      break;
    }
    case OperandFormat::MultiArray:
      code_.withClass(opcode, internalName(word()));
      code_.raw(ByteWriter().u1(number<std::uint8_t>()).span());
      break;
    case OperandFormat::TableSwitch:
    case OperandFormat::LookupSwitch: throw Error("write `switch`, which picks the form that fits its keys");
    case OperandFormat::Wide: throw Error("`wide` is added where an operand needs it");
    case OperandFormat::DynamicCall: throw Error("there is no notation for this; compile it from Java");
    default: code_.op(opcode);
  }
}

void Assembler::withVariable(Opcode opcode) {
  const OpcodeInfo& info = opcodeInfo(opcode);
  const std::string operand = info.length == 1 ? concat(implicitLocal(info.format)) : word();
  if (opcode == Opcode::Iinc) {
    const unsigned slot = slotFor_(operand, 'I', true);
    code_.increment(slot, number<std::int16_t>());
    return;
  }
  const bool isStore = info.pushes.empty();
  const char kind = (isStore ? info.pops : info.pushes)[0];
  const char type = kind == 'A' ? 'L' : kind;
  const unsigned slot = slotFor_(operand, kind, isStore);
  isStore ? code_.store(type, slot) : code_.load(type, slot);
}

void Assembler::withConstant(Opcode opcode) {
  if (opcode == Opcode::LdcW || opcode == Opcode::Ldc2W) {
    code_.op(opcode).raw(ByteWriter().u2(constant()).span());
  } else if (opcode <= Opcode::Invokeinterface) {
    withMember(opcode);
  } else {
    code_.withClass(opcode, internalName(word()));
  }
}

void Assembler::withMember(Opcode opcode) {
  const bool onInterface = takeIf("interface");
  const std::string_view member = word();
  const std::size_t dot = member.rfind('.');
  if (dot == std::string_view::npos) throw Error("a member is written as Class.name and then its descriptor");
  const std::string owner = internalName(member.substr(0, dot));
  const std::string name = utf8ToModified(member.substr(dot + 1));
  const std::string descriptor = internalName(word());
  if (opcode <= Opcode::Putfield) {
    code_.field(opcode, owner, name, descriptor);
  } else {
    code_.invoke(opcode, owner, name, descriptor, onInterface);
  }
}

void Assembler::switchCases() {
  std::map<std::int32_t, Label> cases;
  while (!takeIf("default")) {
    const auto key = number<std::int32_t>();
    if (!cases.emplace(key, label()).second) throw Error(concat("the key ", key, " is given twice"));
  }
  code_.switchOn(cases, label());
}

}  // namespace classload::vm
