// The constant pool (JVMS 4.4), and the names and descriptors in it.
#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "classfile/parser.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {

void Parser::checkConstants() {
  for (std::size_t index = 1; index < pool_.size(); ++index) checkReferences(index);
  if (options_.trusted) return;

  // Now that every reference leads to the right kind of entry, they can be followed.
  for (std::size_t index = 1; index < pool_.size(); ++index) {
    switch (pool_.tag(index)) {
      case Tag::Utf8:
        if (!isValidModifiedUtf8(pool_.utf8(index), file_.majorVersion < version::kJava4)) {
          faultAt(pool_.offsetOf(index), "Illegal UTF8 string in constant pool");
        }
        break;
      case Tag::Class:
        if (!isValidClassName(pool_.className(index), nameRules_)) {
          faultAt(pool_.offsetOf(index), "Illegal class name \"", pool_.className(index), '"');
        }
        break;
      case Tag::NameAndType: checkNameAndType(index); break;
      case Tag::Fieldref:
      case Tag::Methodref:
      case Tag::InterfaceMethodref:
      case Tag::Dynamic:
      case Tag::InvokeDynamic: checkUseOfNameAndType(index); break;
      case Tag::MethodHandle: checkMethodHandleName(index); break;
      case Tag::MethodType: checkMethodDescriptorOf({}, pool_.first(index)); break;
      default: break;
    }
  }
}

void Parser::checkReferences(std::size_t index) {
  const Tag tag = pool_.tag(index);
  const auto require = [&](std::uint16_t target, Tag wanted) {
    if (pool_.tag(target) != wanted) faultInTag(pool_.offsetOf(index), target, wanted, tagName(tag));
  };
  switch (tag) {
    case Tag::MethodType: requireVersion(index, version::kJava7); [[fallthrough]];
    case Tag::Class:
    case Tag::String: require(pool_.first(index), Tag::Utf8); break;
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref:
      require(pool_.first(index), Tag::Class);
      require(pool_.second(index), Tag::NameAndType);
      break;
    case Tag::NameAndType:
      require(pool_.first(index), Tag::Utf8);
      require(pool_.second(index), Tag::Utf8);
      break;
    case Tag::MethodHandle:
      requireVersion(index, version::kJava7);
      checkMethodHandleTarget(index);
      break;
    case Tag::Dynamic:
    case Tag::InvokeDynamic:
      requireVersion(index, tag == Tag::Dynamic ? version::kJava11 : version::kJava7);
      require(pool_.second(index), Tag::NameAndType);
      bootstrapMethodsNeeded_ = std::max(bootstrapMethodsNeeded_, std::size_t{pool_.first(index)} + 1);
      break;
    case Tag::Module:
    case Tag::Package: faultAt(pool_.offsetOf(index), "Unknown constant tag ", static_cast<int>(tag));
    default: break;
  }
}

void Parser::requireVersion(std::size_t index, std::uint16_t since) const {
  if (file_.majorVersion >= since) return;
  faultAt(pool_.offsetOf(index), "A ", tagName(pool_.tag(index)), " constant needs class file version ", since);
}

void Parser::checkMethodHandleTarget(std::size_t index) const {
  const auto [kind, member] = pool_.methodHandle(index);
  if (kind < ReferenceKind::GetField || kind > ReferenceKind::InvokeInterface) {
    faultAt(pool_.offsetOf(index), "Bad method handle kind ", static_cast<int>(kind));
  }
  const bool takesEither = file_.majorVersion >= version::kJava8 &&
                           (kind == ReferenceKind::InvokeStatic || kind == ReferenceKind::InvokeSpecial);
  if (takesEither && pool_.tag(member) == Tag::InterfaceMethodref) return;
  Tag wanted = kind <= ReferenceKind::PutStatic ? Tag::Fieldref : Tag::Methodref;
  if (kind == ReferenceKind::InvokeInterface) wanted = Tag::InterfaceMethodref;
  if (pool_.tag(member) != wanted) faultInTag(pool_.offsetOf(index), member, wanted, "MethodHandle");
}

void Parser::checkNameAndType(std::size_t index) {
  const NameAndType named = pool_.nameAndType(index);
  if (named.descriptor.starts_with('(')) {
    checkMethodName(pool_.first(index));
    checkMethodDescriptorOf(named.name, pool_.second(index));
  } else {
    checkFieldName(pool_.first(index));
    checkFieldDescriptor(pool_.second(index));
  }
}

void Parser::checkUseOfNameAndType(std::size_t index) const {
  const Tag tag = pool_.tag(index);
  const auto [name, descriptor] = pool_.nameAndType(pool_.second(index));
  if (descriptor.starts_with('(') == (tag == Tag::Fieldref || tag == Tag::Dynamic)) {
    faultAt(pool_.offsetOf(index), tagName(tag), " \"", name, "\" has illegal signature \"", descriptor, '"');
  }
  if (tag == Tag::Methodref && name.starts_with('<') && name != "<init>") {
    faultAt(pool_.offsetOf(index), "A Methodref names \"", name, '"');
  }
}

void Parser::checkMethodHandleName(std::size_t index) const {
  const auto [kind, member] = pool_.methodHandle(index);
  if (kind <= ReferenceKind::PutStatic || kind == ReferenceKind::InvokeInterface) return;
  const std::string_view name = pool_.member(member).name;
  if ((name == "<init>") != (kind == ReferenceKind::NewInvokeSpecial)) {
    faultAt(pool_.offsetOf(index), "A method handle of kind ", static_cast<int>(kind), " names \"", name, '"');
  }
}

void Parser::checkFieldName(std::uint16_t index) {
  if (options_.trusted || !notes_[index].isNewIn(Role::FieldName)) return;
  const std::string_view name = pool_.utf8(index);
  if (!isValidFieldName(name, nameRules_)) faultAt(pool_.offsetOf(index), "Illegal field name \"", name, '"');
}

void Parser::checkMethodName(std::uint16_t index) {
  if (options_.trusted || !notes_[index].isNewIn(Role::MethodName)) return;
  const std::string_view name = pool_.utf8(index);
  if (!isValidMethodName(name, nameRules_)) faultAt(pool_.offsetOf(index), "Illegal method name \"", name, '"');
}

void Parser::checkFieldDescriptor(std::uint16_t index) {
  if (options_.trusted || !notes_[index].isNewIn(Role::FieldDescriptor)) return;
  const std::string_view descriptor = pool_.utf8(index);
  if (!isValidFieldDescriptor(descriptor, nameRules_)) {
    faultAt(pool_.offsetOf(index), "Illegal field signature \"", descriptor, '"');
  }
}

unsigned Parser::checkMethodDescriptorOf(std::string_view name, std::uint16_t index) {
  const std::string_view descriptor = pool_.utf8(index);
  Notes& notes = notes_[index];
  if (notes.isNewIn(Role::MethodDescriptor)) {
    const auto slots = checkMethodDescriptor(descriptor, options_.trusted ? NameRules::Trusted : nameRules_);
    if (!slots) faultAt(pool_.offsetOf(index), "Illegal method signature \"", descriptor, '"');
    notes.parameterSlots = *slots;
  }
  if (name.starts_with('<')) {
    const bool takesNothing = name == "<clinit>" && file_.majorVersion >= version::kJava7;
    if (!descriptor.ends_with('V') || (takesNothing && notes.parameterSlots != 0)) {
      faultAt(pool_.offsetOf(index), "Method \"", name, "\" has illegal signature \"", descriptor, '"');
    }
  }
  return notes.parameterSlots;
}

Symbol Parser::intern(std::uint16_t index) {
  Symbol& symbol = notes_[index].symbol;
  if (!symbol) symbol = symbols_.intern(pool_.utf8(index));
  return symbol;
}

}  // namespace classload::vm
