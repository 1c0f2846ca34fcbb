// The constant pool (JVMS 4.4), and the names and descriptors in it.
#include <algorithm>
#include <utility>

#include "classfile/modified_utf8.hpp"
#include "classfile/parser.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {

// Constants are checked one tag at a time. Checking them in file order would defeat branch prediction.
void Parser::chainConstantsByTag() {
  for (std::size_t index = pool_.size() - 1; index > 0; --index) {
    std::uint16_t& first = firstOfTag_[static_cast<std::size_t>(pool_.tag(index))];
    notes_[index].nextOfTag = std::exchange(first, static_cast<std::uint16_t>(index));
  }
}

template <class Check>
void Parser::forEachConstant(std::initializer_list<Tag> tags, Check check) {
  for (const Tag tag : tags) {
    for (auto index = firstOfTag_[static_cast<std::size_t>(tag)]; index != 0; index = notes_[index].nextOfTag) {
      check(index);
    }
  }
}

[[gnu::flatten]] void Parser::checkConstants() {
  chainConstantsByTag();
  checkReferences();
  if (!checksAll()) return;

  // Now that every reference leads to the right kind of entry, they can be followed.
  checkTexts();
  forEachConstant({Tag::Class}, [this](std::uint16_t index) {
    const ScannedText name = scanned(pool_.first(index));
    if (!isValidClassName(name, nameRules_)) faultAt(pool_.offsetOf(index), "Illegal class name \"", name.text, '"');
  });
  forEachConstant({Tag::NameAndType}, [this](std::uint16_t index) { checkNameAndType(index); });
  forEachConstant({Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref, Tag::Dynamic, Tag::InvokeDynamic},
                  [this](std::uint16_t index) { checkUseOfNameAndType(index); });
  forEachConstant({Tag::MethodHandle}, [this](std::uint16_t index) { checkMethodHandleName(index); });
  forEachConstant({Tag::MethodType}, [this](std::uint16_t index) { checkMethodDescriptorOf({}, pool_.first(index)); });
}

inline void Parser::requireTag(std::size_t index, std::uint16_t target, Tag wanted) const {
  if (pool_.tag(target) != wanted) faultInTag(pool_.offsetOf(index), target, wanted, tagName(pool_.tag(index)));
}

void Parser::checkReferences() {
  forEachConstant({Tag::Module, Tag::Package}, [this](std::uint16_t index) {
    faultAt(pool_.offsetOf(index), "Unknown constant tag ", static_cast<int>(pool_.tag(index)));
  });
  forEachConstant({Tag::MethodHandle, Tag::MethodType, Tag::InvokeDynamic},
                  [this](std::uint16_t index) { requireVersion(index, version::kJava7); });
  forEachConstant({Tag::Dynamic}, [this](std::uint16_t index) { requireVersion(index, version::kJava11); });

  forEachConstant({Tag::Class, Tag::String, Tag::MethodType},
                  [this](std::uint16_t index) { requireTag(index, pool_.first(index), Tag::Utf8); });
  forEachConstant({Tag::NameAndType}, [this](std::uint16_t index) {
    requireTag(index, pool_.first(index), Tag::Utf8);
    requireTag(index, pool_.second(index), Tag::Utf8);
  });
  forEachConstant({Tag::Fieldref, Tag::Methodref, Tag::InterfaceMethodref}, [this](std::uint16_t index) {
    requireTag(index, pool_.first(index), Tag::Class);
    requireTag(index, pool_.second(index), Tag::NameAndType);
  });
  forEachConstant({Tag::MethodHandle}, [this](std::uint16_t index) { checkMethodHandleTarget(index); });
  forEachConstant({Tag::Dynamic, Tag::InvokeDynamic}, [this](std::uint16_t index) {
    requireTag(index, pool_.second(index), Tag::NameAndType);
    bootstrapMethodsNeeded_ = std::max(bootstrapMethodsNeeded_, std::size_t{pool_.first(index)} + 1);
  });
}

void Parser::checkTexts() {
  const std::string_view whole = file_.bytes.text();
  forEachConstant({Tag::Utf8}, [&](std::uint16_t index) {
    const std::string_view text = pool_.utf8(index);
    const auto spareBytes = static_cast<std::size_t>(whole.data() + whole.size() - (text.data() + text.size()));
    const std::uint8_t contents = scanText(text, spareBytes);
    notes_[index].contents = contents;
    if ((contents & holds::kNonAscii) != 0 && !isValidModifiedUtf8(text, file_.majorVersion < version::kJava4)) {
      faultAt(pool_.offsetOf(index), "Illegal UTF8 string in constant pool");
    }
  });
}

void Parser::requireVersion(std::size_t index, std::uint16_t since) const {
  if (file_.majorVersion >= since) return;
  faultAt(pool_.offsetOf(index), "A constant of the kind ", tagName(pool_.tag(index)), " needs class file version ",
          since);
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
  requireTag(index, member, wanted);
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
  if (isPlainlyValid(index, kNotInFieldNames) || !notes_[index].isNewIn(Role::FieldName)) return;
  const std::string_view name = pool_.utf8(index);
  if (!isValidFieldName(scanned(index), nameRules_)) faultAt(pool_.offsetOf(index), "Illegal field name \"", name, '"');
}

void Parser::checkMethodName(std::uint16_t index) {
  if (isPlainlyValid(index, kNotInMethodNames) || !notes_[index].isNewIn(Role::MethodName)) return;
  const std::string_view name = pool_.utf8(index);
  if (!isValidMethodName(scanned(index), nameRules_))
    faultAt(pool_.offsetOf(index), "Illegal method name \"", name, '"');
}

void Parser::checkFieldDescriptor(std::uint16_t index) {
  if (!checksAll() || !notes_[index].isNewIn(Role::FieldDescriptor)) return;
  const std::string_view descriptor = pool_.utf8(index);
  if (!isValidFieldDescriptor(scanned(index), nameRules_)) {
    faultAt(pool_.offsetOf(index), "Illegal field signature \"", descriptor, '"');
  }
}

unsigned Parser::checkMethodDescriptorOf(std::string_view name, std::uint16_t index) {
  const std::string_view descriptor = pool_.utf8(index);
  Notes& notes = notes_[index];
  if (notes.isNewIn(Role::MethodDescriptor)) {
    const auto slots = checkMethodDescriptor(scanned(index), nameRules_);
    if (!slots) faultAt(pool_.offsetOf(index), "Illegal method signature \"", descriptor, '"');
    notes.parameterSlots = static_cast<std::uint16_t>(std::min(*slots, 0xFFFFU));
  }
  if (name.starts_with('<')) {
    const bool takesNothing = name == "<clinit>" && file_.majorVersion >= version::kJava7;
    if (!descriptor.ends_with('V') || (takesNothing && notes.parameterSlots != 0)) {
      faultAt(pool_.offsetOf(index), "Method \"", name, "\" has illegal signature \"", descriptor, '"');
    }
  }
  return notes.parameterSlots;
}

}  // namespace classload::vm
