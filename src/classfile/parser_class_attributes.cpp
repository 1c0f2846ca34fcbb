// The attributes of the class itself (JVMS 4.7).
#include "classfile/flag_rules.hpp"
#include "classfile/inner_classes.hpp"
#include "classfile/parser.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

/// JVMS table 4.4-C.
bool isLoadable(Tag tag) {
  return (tag >= Tag::Integer && tag <= Tag::String) || (tag >= Tag::MethodHandle && tag <= Tag::Dynamic);
}

}  // namespace

void Parser::parseClassAttributes(Cursor& in) {
  constexpr AttributeSet kOnClasses =
      kOnDeclarations | AttributeSet{Attribute::SourceFile,         Attribute::SourceDebugExtension,
                                     Attribute::InnerClasses,       Attribute::EnclosingMethod,
                                     Attribute::BootstrapMethods,   Attribute::NestHost,
                                     Attribute::NestMembers,        Attribute::Record,
                                     Attribute::PermittedSubclasses};
  constexpr AttributeSet kInOutline{Attribute::Synthetic, Attribute::BootstrapMethods, Attribute::PermittedSubclasses};
  file_.attributesAt = in.offset();
  const AttributeSet met =
      parseAttributes(in, checksNothing() ? kInOutline : kOnClasses,
                      [this](Attribute attribute, Cursor& body) { parseClassAttribute(attribute, body); });
  if (met.has(Attribute::NestHost) && met.has(Attribute::NestMembers)) {
    faultAt(file_.attributesAt, "Conflicting NestHost and NestMembers attributes");
  }
  if (file_.bootstrapMethodsAt.size() < bootstrapMethodsNeeded_) {
    faultAt(file_.attributesAt, "Missing entry ", bootstrapMethodsNeeded_ - 1, " of the BootstrapMethods attribute");
  }
}

void Parser::parseClassAttribute(Attribute attribute, Cursor& body) {
  switch (attribute) {
    case Attribute::SourceFile: readIndex(body, pool_, Tag::Utf8, "the source file"); break;
    case Attribute::EnclosingMethod:
      readIndex(body, pool_, Tag::Class, "the enclosing class");
      readOptionalIndex(body, pool_, Tag::NameAndType, "the enclosing method");
      break;
    case Attribute::NestHost: readIndex(body, pool_, Tag::Class, "the nest host"); break;
    case Attribute::NestMembers: parseClassList(body, "a nest member"); break;
    case Attribute::PermittedSubclasses:
      if (file_.flags.isFinal()) faultAt(body.offset(), "A final class has a PermittedSubclasses attribute");
      parseClassList(body, "a permitted subclass");
      file_.isSealed = true;
      break;
    case Attribute::BootstrapMethods: parseBootstrapMethods(body); break;
    case Attribute::Record: parseRecord(body); break;
    case Attribute::InnerClasses:
      if (file_.majorVersion < version::kJava5) {
        // HotSpot does not hold old classes to this attribute's length.
        Cursor rest(file_.bytes.span());
        rest.take(body.offset());
        parseInnerClasses(rest);
        return;
      }
      parseInnerClasses(body);
      break;
    default: parseCommonAttribute(attribute, body, file_.flags); return;
  }
  body.expectEnd();
}

void Parser::parseInnerClasses(Cursor& body) {
  const std::size_t tableAt = body.offset();
  bool hasTwins = false;
  for (unsigned count = body.u2(); count > 0; --count) {
    const std::size_t offset = body.offset();
    const std::uint16_t inner = readIndex(body, pool_, Tag::Class, "an inner class");
    const std::uint16_t outer = Cursor(body).u2() == 0 ? body.u2() : readNonArrayClass(body, "an outer class");
    readOptionalIndex(body, pool_, Tag::Utf8, "an inner class's name");
    if (inner == outer) faultAt(offset, "A class is its own outer class");
    checkClassFlags(normalizeInnerClassFlags(body.u2(), file_.majorVersion), offset + 6);
    hasTwins |= !notes_[inner].isNewIn(Role::InnerClass);
  }
  if (!hasTwins) return;
  const std::vector<InnerClass> entries = readInnerClasses(file_.bytes.data() + tableAt, file_.majorVersion);
  if (judgeInnerClasses(entries, file_) == InnerClassesVerdict::Duplicate) {
    faultAt(tableAt, "Duplicate entry in InnerClasses attribute");
  }
}

void Parser::parseBootstrapMethods(Cursor& body) {
  const std::size_t count = body.u2();
  Cursor(body).take(count * 4);
  const std::span<std::uint32_t> offsets = arena_.makeArray<std::uint32_t>(count);
  for (std::uint32_t& offset : offsets) {
    offset = body.offset();
    readIndex(body, pool_, Tag::MethodHandle, "a bootstrap method");
    for (unsigned arguments = body.u2(); arguments > 0; --arguments) {
      const std::uint16_t index = body.u2();
      if (!isLoadable(pool_.tag(index))) faultAt(body.offset() - 2, "Bootstrap argument ", index, " is not loadable");
    }
  }
  file_.bootstrapMethodsAt = offsets;
}

void Parser::parseRecord(Cursor& body) {
  for (unsigned count = body.u2(); count > 0; --count) {
    checkFieldName(readIndex(body, pool_, Tag::Utf8, "a record component's name"));
    checkFieldDescriptor(readIndex(body, pool_, Tag::Utf8, "a record component's signature"));
    AccessFlags none;
    parseAttributes(body, kOnComponents,
                    [&](Attribute attribute, Cursor& inner) { parseCommonAttribute(attribute, inner, none); });
  }
}

}  // namespace classload::vm
