// Fields and methods (JVMS 4.5 and 4.6).
#include <bit>

#include "classfile/descriptor.hpp"
#include "classfile/flag_rules.hpp"
#include "classfile/parser.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kSmallestMemberBytes = 8;

/// Makes room for as many members as the file claims, unless it is too short to hold them.
template <class Member>
std::span<Member> makeMembers(Cursor& in, Arena& arena) {
  const std::size_t count = in.u2();
  Cursor(in).take(count * kSmallestMemberBytes);
  return arena.makeArray<Member>(count);
}

/// JVMS table 4.7.2-A.
Tag constantTagFor(std::string_view descriptor) {
  if (descriptor.size() != 1) return descriptor == "Ljava/lang/String;" ? Tag::String : Tag::Invalid;
  switch (descriptor[0]) {
    case 'J': return Tag::Long;
    case 'F': return Tag::Float;
    case 'D': return Tag::Double;
    default: return Tag::Integer;
  }
}

}  // namespace

std::uint32_t Parser::hashOfText(std::uint16_t index) {
  Notes& notes = notes_[index];
  if (notes.isNewIn(Role::Hashed)) notes.hash = static_cast<std::uint32_t>(hashTextSecretly(pool_.utf8(index), this));
  return notes.hash;
}

template <class Member>
void Parser::refuseDuplicates(std::span<Member> members, std::string_view kind) {
  if (members.size() < 2 || !checksAll()) return;
  struct Cell {
    std::uint32_t hash;
    std::uint32_t number;  // of the member, from 1
  };
  std::pmr::vector<Cell> table(std::bit_ceil(members.size() * 4), scratch_.memory());
  const std::size_t mask = table.size() - 1;
  std::uint32_t number = 0;
  for (const Member& member : members) {
    const auto [name, descriptor] = symbolIndexesOf(member, file_.bytes.data());
    const std::uint32_t hash = hashOfText(name) * 31 + hashOfText(descriptor);
    std::size_t at = hash & mask;
    for (; table[at].number != 0; at = (at + 1) & mask) {
      const Member& earlier = members[table[at].number - 1];
      if (table[at].hash != hash || earlier.name != member.name || earlier.descriptor != member.descriptor) continue;
      faultAt(member.attributesAt - 6, "Duplicate ", kind, " name \"", member.name.text(), "\" with signature \"",
              member.descriptor.text(), '"');
    }
    table[at] = {hash, ++number};
  }
}

[[gnu::flatten]] void Parser::parseFields(Cursor& in) {
  const std::span<FieldInfo> fields = makeMembers<FieldInfo>(in, arena_);
  for (FieldInfo& field : fields) parseField(in, field);
  refuseDuplicates(fields, "field");
  file_.fields = fields;
}

void Parser::parseField(Cursor& in, FieldInfo& field) {
  field.flags = normalizeFieldFlags(in.u2());
  if (!areLegalFieldFlags(field.flags, file_.flags.isInterface(), file_.majorVersion)) {
    faultAt(in.offset() - 2, "Illegal field modifiers ", hexOf(field.flags));
  }
  const std::uint16_t name = readIndex(in, pool_, Tag::Utf8, "a field's name");
  const std::uint16_t descriptor = readIndex(in, pool_, Tag::Utf8, "a field's signature");
  checkFieldName(name);
  checkFieldDescriptor(descriptor);
  field.name = pool_.symbol(name);
  field.descriptor = pool_.symbol(descriptor);
  field.attributesAt = in.offset();

  AttributeSet heeded = kOnDeclarations;
  if (field.flags.isStatic()) heeded.add(Attribute::ConstantValue);
  parseAttributes(in, heeded, [&](Attribute attribute, Cursor& body) {
    if (attribute == Attribute::ConstantValue) {
      field.constantValue = parseConstantValue(body, pool_.utf8(descriptor));
    } else {
      parseCommonAttribute(attribute, body, field.flags);
    }
  });
}

std::uint16_t Parser::parseConstantValue(Cursor& body, std::string_view descriptor) const {
  const Tag wanted = constantTagFor(descriptor);
  if (wanted == Tag::Invalid) faultAt(body.offset(), "A field of type ", descriptor, " has a ConstantValue");
  const std::uint16_t index = readIndex(body, pool_, wanted, "a ConstantValue");
  body.expectEnd();
  return index;
}

[[gnu::flatten]] void Parser::parseMethods(Cursor& in) {
  const std::span<MethodInfo> methods = makeMembers<MethodInfo>(in, arena_);
  if (checksNothing()) {
    for (MethodInfo& method : methods) locateMethod(in, method);
  } else {
    for (MethodInfo& method : methods) parseMethod(in, method);
  }
  refuseDuplicates(methods, "method");
  file_.methods = methods;
}

void Parser::parseMethod(Cursor& in, MethodInfo& method) {
  const std::size_t offset = in.offset();
  const std::uint16_t flagBits = in.u2();
  const std::uint16_t name = readIndex(in, pool_, Tag::Utf8, "a method's name");
  const std::uint16_t descriptor = readIndex(in, pool_, Tag::Utf8, "a method's signature");
  const std::string_view nameText = pool_.utf8(name);
  checkMethodName(name);
  method.flags = checkMethodFlags(flagBits, nameText, offset);
  const unsigned slots = checkMethodDescriptorOf(nameText, descriptor) + (method.flags.isStatic() ? 0 : 1);
  if (slots > kMaxSlotsOfArguments) faultAt(offset, "Too many arguments in the signature of method ", nameText);
  method.argumentSlots = static_cast<std::uint16_t>(slots);
  method.name = pool_.symbol(name);
  method.descriptor = pool_.symbol(descriptor);
  method.fingerprint = fingerprintOf(method.name, method.descriptor);

  parseMethodAttributes(in, method);
  const bool hasCode = method.codeAt != 0;
  if (hasCode == method.flags.has(acc::kNative | acc::kAbstract)) {
    faultAt(offset, hasCode ? "Code attribute in native or abstract method " : "Absent Code attribute in method ",
            nameText);
  }
}

void Parser::locateMethod(Cursor& in, MethodInfo& method) {
  const std::uint8_t* head = in.take(6).data();
  const std::uint16_t descriptor = readU2(head + 4);
  method.name = pool_.symbol(readU2(head + 2));
  method.descriptor = pool_.symbol(descriptor);
  method.fingerprint = fingerprintOf(method.name, method.descriptor);
  method.flags = method.name == "<clinit>" ? normalizeInitializerFlags(readU2(head), file_.majorVersion)
                                           : normalizeMethodFlags(readU2(head));
  Notes& notes = notes_[descriptor];
  if (notes.isNewIn(Role::MethodDescriptor)) {
    notes.parameterSlots = static_cast<std::uint16_t>(parameterSlots(method.descriptor));
  }
  method.argumentSlots = notes.parameterSlots + (method.flags.isStatic() ? 0 : 1);
  method.attributesAt = in.offset();
  for (unsigned count = in.u2(); count > 0; --count) {
    const Attribute attribute = attributeAt(in.u2());
    const std::uint32_t length = in.u4();
    if (attribute == Attribute::Code) method.codeAt = in.offset();
    if (attribute == Attribute::Synthetic) method.flags.bits |= acc::kSynthetic;
    in.take(length);
  }
}

AccessFlags Parser::checkMethodFlags(std::uint16_t bits, std::string_view name, std::size_t offset) const {
  const bool inInterface = file_.flags.isInterface();
  AccessFlags flags = normalizeMethodFlags(bits);
  bool legal = false;
  if (name == "<clinit>") {
    flags = normalizeInitializerFlags(bits, file_.majorVersion);
    legal = flags.isStatic();
  } else if (name == "<init>") {
    if (inInterface) faultAt(offset, "An interface has a method named <init>");
    legal = areLegalConstructorFlags(flags, file_.majorVersion);
  } else {
    legal = areLegalMethodFlags(flags, inInterface, file_.majorVersion);
  }
  if (!legal) faultAt(offset, "Method ", name, " has illegal modifiers ", hexOf({bits}));
  return flags;
}

void Parser::parseMethodAttributes(Cursor& in, MethodInfo& method) {
  constexpr AttributeSet kOnMethods = kOnDeclarations | AttributeSet{Attribute::Code,
                                                                     Attribute::Exceptions,
                                                                     Attribute::MethodParameters,
                                                                     Attribute::VisibleParameterAnnotations,
                                                                     Attribute::InvisibleParameterAnnotations,
                                                                     Attribute::AnnotationDefault};
  method.attributesAt = in.offset();
  parseAttributes(in, kOnMethods, [&](Attribute attribute, Cursor& body) {
    switch (attribute) {
      case Attribute::Code: parseCode(body, method); break;
      case Attribute::Exceptions: parseClassList(body, "a declared exception"); break;
      case Attribute::MethodParameters:
        body.take(std::size_t{body.u1()} * 4);
        body.expectEnd();
        break;
      default: parseCommonAttribute(attribute, body, method.flags);
    }
  });
}

}  // namespace classload::vm
