#include "verify/operands.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/versions.hpp"

namespace classload::vm::verify {
namespace {

constexpr std::size_t kUsualParameters = 128;

[[noreturn]] void refuseConstant(std::size_t index) { refuse("Illegal type at constant pool entry ", index); }

}  // namespace

Operands::Operands(const ClassFile& file, TypeTable& types, const Subtyping& subtyping, Dialect dialect,
                   std::pmr::memory_resource* memory)
    : file_(file),
      pool_(file.pool),
      types_(types),
      subtyping_(subtyping),
      dialect_(dialect),
      entries_(pool_.size(), memory),
      parameters_(memory) {
  parameters_.reserve(kUsualParameters);
}

Type Operands::constant(const std::uint8_t* instruction) {
  const Opcode opcode{instruction[0]};
  const std::uint16_t index = opcode == Opcode::Ldc ? instruction[1] : readU2(instruction + 1);
  Type type;
  switch (pool_.tag(index)) {
    case Tag::Integer: type = kInt; break;
    case Tag::Float: type = kFloat; break;
    case Tag::Long: type = kLong; break;
    case Tag::Double: type = kDouble; break;
    case Tag::String: type = kString; break;
    case Tag::Class:
      if (file_.majorVersion < version::kJava5) refuseConstant(index);
      type = types_.ofClassName("java/lang/Class");
      break;
    case Tag::MethodHandle: type = types_.ofClassName("java/lang/invoke/MethodHandle"); break;
    case Tag::MethodType: type = types_.ofClassName("java/lang/invoke/MethodType"); break;
    case Tag::Dynamic: type = member(index).signature.result; break;
    default: refuseConstant(index);
  }
  if (type.isWide() != (opcode == Opcode::Ldc2W)) refuseConstant(index);
  return type;
}

Type Operands::namedClass(const std::uint8_t* instruction) {
  const std::uint16_t index = readU2(instruction + 1);
  if (pool_.tag(index) != Tag::Class) refuseConstant(index);
  return classAt(index);
}

Type Operands::createdObject(const std::uint8_t* instruction) {
  const Type type = namedClass(instruction);
  if (type.isArray()) refuseType("Illegal new instruction", type, "a class");
  return type;
}

Type Operands::createdArray(const std::uint8_t* instruction) {
  const Opcode opcode{instruction[0]};
  if (opcode == Opcode::Newarray) {
    const std::string_view descriptor = newarrayDescriptor(instruction[1]);
    if (descriptor.empty()) refuse("Illegal array element type ", instruction[1]);
    return arrayOfPrimitive(descriptor[1]);
  }
  const Type named = namedClass(instruction);
  if (opcode == Opcode::Anewarray) {
    if (named.dimensions() == kMaxArrayDimensions) refuse("An array has more than 255 dimensions");
    return named.withDimensions(named.dimensions() + 1);
  }
  if (instruction[3] == 0 || instruction[3] > named.dimensions()) refuse("Illegal dimension count ", instruction[3]);
  return named;
}

Member& Operands::field(const std::uint8_t* instruction) {
  const std::uint16_t index = readU2(instruction + 1);
  if (pool_.tag(index) != Tag::Fieldref) refuseConstant(index);
  Member& field = member(index);
  if (field.owner.isArray() && Opcode{instruction[0]} >= Opcode::Getfield && dialect_ == Dialect::Checking) {
    refuseType("Bad owner of a field", field.owner, "a class");
  }
  return field;
}

bool Operands::canInvoke(Opcode opcode, Tag tag) const {
  switch (opcode) {
    case Opcode::Invokevirtual: return tag == Tag::Methodref;
    case Opcode::Invokeinterface: return tag == Tag::InterfaceMethodref;
    case Opcode::Invokedynamic: return tag == Tag::InvokeDynamic;
    default: return tag == Tag::Methodref || (tag == Tag::InterfaceMethodref && file_.majorVersion >= version::kJava8);
  }
}

Member& Operands::method(const std::uint8_t* instruction) {
  const Opcode opcode{instruction[0]};
  const std::uint16_t index = readU2(instruction + 1);
  if (!canInvoke(opcode, pool_.tag(index))) refuseConstant(index);
  Member& method = member(index);
  if (opcode >= Opcode::Invokeinterface) {
    const std::size_t count = opcode == Opcode::Invokeinterface ? method.signature.parameterSlots + 1 : 0;
    if (instruction[3] != count || instruction[4] != 0) refuse("The last two operand bytes must be ", count, " and 0");
  }
  if (opcode != Opcode::Invokespecial) {
    if (method.isConstructor) refuse("Only invokespecial may call <init>");
  } else if (!method.isConstructor) {
    checkSpecialTarget(method);
  }
  return method;
}

bool Operands::isDirectInterface(Type type) {
  return std::any_of(file_.interfaces.begin(), file_.interfaces.end(),
                     [&](std::uint16_t index) { return classAt(index) == type; });
}

/// JVMS 4.9.2: only the current class, a superclass or a direct superinterface can be called without dispatch.
[[gnu::noinline]] void Operands::checkSpecialTarget(const Member& method) {
  const Type owner = method.owner;
  if (owner == types_.current() || owner == superclass()) return;
  const bool isAllowed = dialect_ == Dialect::Inference
                             ? types_.namesSuperclass(owner)
                             : isDirectInterface(owner) || (subtyping_.isAssignable(types_.current(), owner) &&
                                                            pool_.tag(method.index) == Tag::Methodref);
  if (!isAllowed) refuseType("Bad invokespecial", owner, "this class, a superclass or a direct superinterface");
}

[[gnu::noinline]] Type Operands::readClass(std::uint16_t index) {
  entries_[index] = {.signature = {}, .owner = types_.ofClassName(pool_.className(index)), .index = index};
  return entries_[index].owner;
}

[[gnu::noinline, gnu::flatten]] Member& Operands::readMember(std::uint16_t index) {
  Member& entry = entries_[index];
  const Tag tag = pool_.tag(index);
  const std::uint16_t nameAndType = pool_.second(index);
  entry.signature = signatureAt(pool_.second(nameAndType));
  if (tag != Tag::Dynamic && tag != Tag::InvokeDynamic) entry.owner = classAt(pool_.first(index));
  if (tag != Tag::Dynamic && tag != Tag::Fieldref) {
    const std::string_view name = pool_.utf8(pool_.first(nameAndType));
    if (name == "<clinit>") refuse("Illegal call to <clinit>");
    entry.isConstructor = name[0] == '<';
  }
  entry.index = index;
  return entry;
}

Signature Operands::signatureOf(const MethodInfo& method) {
  const auto [name, descriptor] = symbolIndexesOf(method, file_.bytes.data());
  return signatureAt(descriptor);
}

Signature Operands::signatureAt(std::uint16_t descriptorIndex) {
  Member& entry = entries_[descriptorIndex];
  if (entry.index != 0) return entry.signature;
  std::string_view descriptor = pool_.utf8(descriptorIndex);
  const std::size_t first = parameters_.size();
  if (descriptor[0] == '(') {
    auto parameter = parameterTypes(descriptor).begin();
    for (; parameter != ParameterTypes::end(); ++parameter) {
      const Type type = types_.ofDescriptor(*parameter);
      parameters_.push_back(type);
      if (type.isWide()) parameters_.push_back(type.high());
    }
    descriptor = parameter.rest().substr(1);
  }
  entry.signature = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(parameters_.size() - first),
                     types_.ofDescriptor(descriptor)};
  entry.index = descriptorIndex;
  return entry.signature;
}

[[gnu::noinline]] SwitchView Operands::cases(const MethodCode& code, std::size_t offset) const {
  const auto isZero = [](std::uint8_t byte) { return byte == 0; };
  if (file_.majorVersion < version::kJava7 &&
      !std::all_of(code.at(offset + 1), code.at(SwitchView::operandsAt(offset)), isZero)) {
    refuse("Nonzero padding in a switch");
  }
  const SwitchView view(code.code().bytecode, offset);
  for (std::size_t index = 1; !view.isTable() && index < view.size(); ++index) {
    if (view.key(index - 1) >= view.key(index)) refuse("The keys of a lookupswitch are not sorted");
  }
  return view;
}

Type Operands::caughtType(const ExceptionHandler& handler) {
  if (handler.catchType == 0) return kThrowable;
  const Type caught = classAt(handler.catchType);
  // As on HotSpot, so that catching an OutOfMemoryError need not call a loader.
  if (caught == kThrowable && dialect_ == Dialect::Checking) types_.load(caught);
  if (!subtyping_.isAssignable(caught, kThrowable)) {
    refuseType(concat("Bad catch type of the handler at offset ", handler.handler), caught, kThrowable);
  }
  return caught;
}

}  // namespace classload::vm::verify
