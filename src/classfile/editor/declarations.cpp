#include "classfile/editor/declarations.hpp"

#include <classload/errors.hpp>

#include <algorithm>

#include "classfile/assembler/frames.hpp"
#include "classfile/code_flow.hpp"
#include "classfile/constant_pool.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/editor/new_code.hpp"
#include "classfile/flag_rules.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

constexpr unsigned kWithoutCode = acc::kAbstract | acc::kNative;

std::uint16_t flagBits(unsigned flags) {
  if (flags > UINT16_MAX) throw Error("access flags have 16 bits");
  return static_cast<std::uint16_t>(flags);
}

[[noreturn]] void refuseFlags(std::uint16_t bits) {
  throw Error(concat("the flags ", hexOf({bits}), " are illegal here"));
}

std::uint16_t checkedMemberFlags(const EditedClass& edited, std::string_view name, std::string_view descriptor,
                                 unsigned flags) {
  const std::uint16_t bits = flagBits(flags);
  const std::uint16_t major = edited.file().majorVersion;
  bool isLegal = false;
  if (!descriptor.starts_with('(')) {
    isLegal = areLegalFieldFlags(normalizeFieldFlags(bits), edited.isInterface(), major);
  } else if (name == "<clinit>") {
    isLegal = normalizeInitializerFlags(bits, major).isStatic() && (bits & kWithoutCode) == 0;
  } else if (name == "<init>") {
    isLegal = !edited.isInterface() && areLegalConstructorFlags(normalizeMethodFlags(bits), major);
  } else {
    isLegal = areLegalMethodFlags(normalizeMethodFlags(bits), edited.isInterface(), major);
  }
  if (!isLegal) refuseFlags(bits);
  return bits;
}

void requireClass(const EditedClass& edited) {
  if (edited.file().isModule()) throw Error("a module is not a class");
}

RawMember newMember(EditedClass& edited, std::string_view name, std::string_view descriptor, unsigned flags) {
  requireClass(edited);
  if (edited.findMember(name, descriptor) != nullptr) throw Error("the class has it already");
  if (edited.membersLike(descriptor).size() == UINT16_MAX) throw Error("the class has 65535 of them already");
  return {checkedMemberFlags(edited, name, descriptor, flags), edited.pool().utf8(name),
          edited.pool().utf8(descriptor)};
}

ByteWriter assembleMethod(EditedClass& edited, const MethodShape& method, std::string_view text) {
  ConstantPoolWriter& pool = edited.pool();
  const NewCode assembled(NewCode::Kind::Method, text, pool, edited.file().majorVersion);
  const TypeState start = entryState(method);
  const InferredTypes types = assembled.check(method, start, pool.view());
  const Code code = assembled.code();
  const ByteSpan bytecode = code.bytecode.first(assembled.instructions().back());  // without the last nop
  const std::size_t locals = std::max<std::size_t>(start.locals.size(), localSlotsNeeded(bytecode));

  ByteWriter body;
  body.count(deepestStack(types), "slots of stack").count(locals, "locals").u4(bytecode.size()).append(bytecode);
  body.count(code.handlerCount(), "exception handlers").append(code.handlerTable);
  TypeStates frames = types.frames();
  frames.erase(bytecode.size());
  AttributeTable attributes;
  if (!frames.empty() && edited.file().majorVersion >= version::kJava6) {
    const ByteWriter table = writeFrames(frames, &start, pool);
    attributes.add(pool.utf8("StackMapTable"), table.span());
  }
  attributes.writeTo(body);
  return body;
}

/// Reflection reads the flags of a nested class from its own row of InnerClasses.
void changeOwnInnerClassFlags(EditedClass& edited, std::uint16_t bits) {
  constexpr std::size_t kRowBytes = 8;
  RawClass& file = edited.file();
  RawAttribute* table = edited.findAttribute(file.attributes, "InnerClasses");
  if (table == nullptr) return;
  const unsigned changed = (file.flags ^ bits) & ~unsigned{acc::kSuper};
  const unsigned replaced = changed | ((changed & acc::kPublic) != 0 ? acc::kPrivate | acc::kProtected : 0);
  Cursor in = file.read(table->body, "InnerClasses");
  ByteWriter body;
  const unsigned count = in.u2();
  body.u2(count);
  for (unsigned row = 0; row < count; ++row) {
    const ByteSpan classes = in.take(kRowBytes - 2);
    unsigned flags = in.u2();
    if (file.pool().className(readU2(classes.data())) == file.name()) flags = (flags & ~replaced) | (bits & changed);
    body.append(classes).u2(flags);
  }
  table->body = edited.keep(std::move(body.append(in.take(in.left()))));
}

}  // namespace

RawMember& existingMember(EditedClass& edited, std::string_view name, std::string_view descriptor) {
  RawMember* member = edited.findMember(name, descriptor);
  if (member == nullptr) throw Error("the class declares no such member");
  return *member;
}

MethodShape shapeOf(const EditedClass& edited, std::string_view name, std::string_view descriptor, unsigned flags) {
  // Before version 51, an initializer is static whatever its flags say.
  return {edited.file().name(), name, descriptor, (flags & acc::kStatic) != 0 || name == "<clinit>"};
}

void setClassFlags(EditedClass& edited, unsigned flags) {
  requireClass(edited);
  RawClass& file = edited.file();
  const std::uint16_t bits = flagBits(flags);
  if (((bits ^ file.flags) & acc::kInterface) != 0) throw Error("a class cannot become an interface, or the reverse");
  const AccessFlags normal = normalizeClassFlags(bits, file.majorVersion);
  const bool hasMembersBits = (bits & (acc::kPrivate | acc::kProtected | acc::kStatic) & ~file.flags) != 0;
  if (hasMembersBits || normal.has(acc::kModule) || !areLegalClassFlags(normal, file.majorVersion)) refuseFlags(bits);
  if (normal.isFinal() && edited.findAttribute(file.attributes, "PermittedSubclasses") != nullptr) {
    throw Error("a sealed class cannot be final");
  }
  changeOwnInnerClassFlags(edited, bits);
  file.flags = bits;
}

void setMemberFlags(EditedClass& edited, std::string_view name, std::string_view descriptor, unsigned flags) {
  RawMember& member = existingMember(edited, name, descriptor);
  const std::uint16_t bits = checkedMemberFlags(edited, name, descriptor, flags);
  if (((bits ^ member.flags) & acc::kStatic) != 0) throw Error("a member cannot become static, or stop being static");
  if (descriptor.starts_with('(')) {
    const RawAttribute* code = edited.findAttribute(member.attributes, "Code");
    const bool needsCode = (bits & kWithoutCode) == 0;
    if (needsCode && code == nullptr) throw Error("it has no code, so it must be abstract or native");
    if (!needsCode && code != nullptr)
      member.attributes.erase(member.attributes.begin() + (code - member.attributes.data()));
  }
  member.flags = bits;
}

void addInterface(EditedClass& edited, std::string_view name) {
  requireClass(edited);
  RawClass& file = edited.file();
  if (name.starts_with('[') || !isValidClassName(name, nameRulesFor(file.majorVersion))) {
    throw Error("that is not the name of an interface");
  }
  const auto isIt = [&](std::uint16_t index) { return edited.pool().view().className(index) == name; };
  if (std::ranges::any_of(file.interfaces, isIt)) return;
  const std::uint16_t index = edited.pool().className(name);
  // Reflection takes the generic interfaces from the signature alone.
  if (RawAttribute* signature = edited.findAttribute(file.attributes, "Signature")) {
    Cursor in = file.read(signature->body, "Signature");
    const ConstantPool pool = edited.pool().view();
    const std::string extended =
        concat(pool.utf8(readIndex(in, pool, Tag::Utf8, "a generic signature")), descriptorOf(name));
    signature->body = edited.keep(ByteWriter().u2(edited.pool().utf8(extended)));
  }
  file.interfaces.push_back(index);
}

void addField(EditedClass& edited, std::string_view name, std::string_view descriptor, unsigned flags) {
  const NameRules rules = nameRulesFor(edited.file().majorVersion);
  if (!isValidFieldName(name, rules) || !isValidFieldDescriptor(descriptor, rules)) {
    throw Error("that is no valid name and descriptor of a field");
  }
  edited.file().fields.push_back(newMember(edited, name, descriptor, flags));
}

void addMethod(EditedClass& edited, std::string_view name, std::string_view descriptor, std::string_view code,
               unsigned flags) {
  const NameRules rules = nameRulesFor(edited.file().majorVersion);
  const MethodShape shape = shapeOf(edited, name, descriptor, flags);
  const std::optional<unsigned> slots = checkMethodDescriptor(descriptor, rules);
  const bool fitsName = name == "<clinit>" ? descriptor == "()V" : name != "<init>" || descriptor.ends_with(")V");
  if (!isValidMethodName(name, rules) || !slots || *slots + (shape.isStatic ? 0 : 1) > kMaxSlotsOfArguments ||
      !fitsName) {
    throw Error("that is no valid name and descriptor of a method");
  }
  RawMember method = newMember(edited, name, descriptor, flags);
  if (code.empty() != ((flags & kWithoutCode) != 0)) throw Error("a method has code unless it is abstract or native");
  if (!code.empty())
    method.attributes.push_back({edited.pool().utf8("Code"), edited.keep(assembleMethod(edited, shape, code))});
  edited.file().methods.push_back(std::move(method));
}

void removeMember(EditedClass& edited, std::string_view name, std::string_view descriptor) {
  std::vector<RawMember>& members = edited.membersLike(descriptor);
  members.erase(members.begin() + (&existingMember(edited, name, descriptor) - members.data()));
}

}  // namespace classload::vm
