#include "classfile/module_info.hpp"

#include <algorithm>

#include "classfile/constant_pool.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {
namespace {

constexpr std::uint16_t kTransitive = 0x0020;
constexpr std::uint16_t kStaticPhase = 0x0040;
/// The predefined attributes that a module-info may not have (JVMS 4.1).
constexpr std::string_view kNotForModules =
    " AnnotationDefault BootstrapMethods Code ConstantValue Deprecated EnclosingMethod Exceptions LineNumberTable"
    " LocalVariableTable LocalVariableTypeTable MethodParameters RuntimeInvisibleParameterAnnotations"
    " RuntimeInvisibleTypeAnnotations RuntimeVisibleParameterAnnotations RuntimeVisibleTypeAnnotations Signature"
    " StackMapTable Synthetic ";

void skipList(Cursor& in, std::size_t entryBytes) { in.take(in.u2() * entryBytes); }

void skipExports(Cursor& in) {
  for (unsigned count = in.u2(); count > 0; --count) {
    in.take(4);
    skipList(in, 2);
  }
}

}  // namespace

template <class Read>
auto ModuleInfo::readAt(std::uint32_t offset, Read read) const {
  try {
    Cursor in(bytes_.span());
    in.take(offset);
    return read(in);
  } catch (const FormatFault& fault) {
    throwFormatError(fault, "module-info");
  }
}

ModuleInfo::ModuleInfo(Bytes bytes) : bytes_(std::move(bytes)) {
  readAt(0, [this](Cursor& in) {
    readMagic(in);
    in.take(4);  // the version
    entries_.resize(in.u2());
    locateConstants(in, entries_);
    headerAt_ = in.offset();
    in.take(6);  // the flags, this class and its superclass
    if (in.u4() != 0 || in.u2() != 0) faultAt(in.offset(), "A module has interfaces, fields or methods");
    for (unsigned count = in.u2(); count > 0; --count) {
      const std::string_view attribute = pool().utf8(readIndex(in, pool(), Tag::Utf8, "an attribute's name"));
      Cursor body = in.attributeBody(attribute);
      if (attribute == "Module") locateTables(body);
      if (attribute == "ModulePackages") packagesAt_ = body.offset();
      if (attribute == "ModuleMainClass") mainClassAt_ = body.offset();
      if (attribute == "ModuleResolution") resolution_ = body.u2();
    }
    if (requiresAt_ == 0) faultAt(in.offset(), "Absent Module attribute");
  });
}

void ModuleInfo::locateTables(Cursor& body) {
  name_ = readName(body, Tag::Module);
  flags_ = body.u2();
  version_ = readVersion(body);
  requiresAt_ = body.offset();
  skipList(body, 6);
  exportsAt_ = body.offset();
  skipExports(body);
  opensAt_ = body.offset();
  skipExports(body);
  usesAt_ = body.offset();
  skipList(body, 2);
  providesAt_ = body.offset();
}

std::string_view ModuleInfo::readName(Cursor& in, Tag tag) const {
  const std::uint16_t text = pool().first(readIndex(in, pool(), tag, "an entry of a module"));
  if (pool().tag(text) != Tag::Utf8) faultInTag(in.offset() - 2, text, Tag::Utf8, tagName(tag));
  return pool().utf8(text);
}

std::vector<std::string_view> ModuleInfo::readNames(Cursor& in, Tag tag) const {
  std::vector<std::string_view> names(in.u2());
  for (std::string_view& name : names) name = readName(in, tag);
  return names;
}

std::string_view ModuleInfo::readVersion(Cursor& in) const {
  const std::uint16_t index = readOptionalIndex(in, pool(), Tag::Utf8, "a module's version");
  return index == 0 ? std::string_view() : pool().utf8(index);
}

void ModuleInfo::checkFormat() const {
  readAt(headerAt_, [this](Cursor& in) {
    checkConstants();
    constexpr std::uint16_t kModuleFlag = 0x8000;
    if (in.u2() != kModuleFlag || readName(in, Tag::Class) != "module-info" || in.u2() != 0) {
      faultAt(headerAt_, "The flags, the name or the superclass is not a module's");
    }
    in.take(6);  // no interfaces, fields or methods
    std::vector<std::string_view> seen;
    for (unsigned count = in.u2(); count > 0; --count) {
      const std::string_view name = pool().utf8(in.u2());
      const bool isSingle = name.starts_with("Module") || name.starts_with("Source");
      if (isSingle && std::ranges::count(seen, name) != 0) faultAt(in.offset(), "More than one ", name, " attribute");
      if (isSingle) seen.push_back(name);
      checkAttribute(name, in.attributeBody(name));
    }
  });
}

void ModuleInfo::checkConstants() const {
  for (std::size_t index = 1; index < entries_.size(); ++index) {
    const Tag tag = pool().tag(index);
    if (tag == Tag::Utf8 && !isValidModifiedUtf8(pool().utf8(index)))
      faultAt(0, "Illegal UTF8 string at entry ", index);
    if ((tag != Tag::Module && tag != Tag::Package && tag != Tag::Class) ||
        pool().tag(pool().first(index)) != Tag::Utf8)
      continue;
    const std::string_view name = pool().utf8(pool().first(index));
    const auto isControl = [](char letter) { return static_cast<unsigned char>(letter) < ' ' || letter == '\xC0'; };
    const bool isLegal = tag == Tag::Module ? name.find_first_of(":@\\") == std::string_view::npos &&
                                                  std::ranges::none_of(name, isControl)
                                            : name.find_first_of(".;[") == std::string_view::npos;
    if (name.empty() || !isLegal) faultAt(0, "Illegal name in the ", tagName(tag), " constant at entry ", index);
  }
}

void ModuleInfo::checkAttribute(std::string_view name, Cursor body) const {
  if (kNotForModules.find(concat(' ', name, ' ')) != std::string_view::npos) {
    faultAt(body.offset(), name, " attribute not allowed");
  } else if (name == "Module") {
    body.take(providesAt_ - body.offset());
    for (unsigned count = body.u2(); count > 0; --count) {
      body.take(2);
      skipList(body, 2);
    }
  } else if (name == "ModulePackages") {
    skipList(body, 2);
  } else if (name == "ModuleMainClass" || name == "ModuleResolution") {
    body.take(2);
  } else {
    return;
  }
  body.expectEnd();
}

std::string_view ModuleInfo::mainClass() const {
  if (mainClassAt_ == 0) return {};
  return readAt(mainClassAt_, [this](Cursor& in) { return readName(in, Tag::Class); });
}

std::vector<ModuleRequires> ModuleInfo::requiredModules() const {
  return readAt(requiresAt_, [this](Cursor& in) {
    std::vector<ModuleRequires> entries(in.u2());
    for (ModuleRequires& entry : entries) {
      entry.module = readName(in, Tag::Module);
      entry.flags = in.u2();
      entry.isTransitive = (entry.flags & kTransitive) != 0;
      entry.isStatic = (entry.flags & kStaticPhase) != 0;
      entry.compiledVersion = readVersion(in);
    }
    return entries;
  });
}

std::vector<ModuleExports> ModuleInfo::readExports(std::uint32_t offset) const {
  return readAt(offset, [this](Cursor& in) {
    std::vector<ModuleExports> entries(in.u2());
    for (ModuleExports& entry : entries) {
      entry.package = readName(in, Tag::Package);
      entry.flags = in.u2();
      entry.targets = readNames(in, Tag::Module);
    }
    return entries;
  });
}

std::vector<std::string_view> ModuleInfo::uses() const {
  return readAt(usesAt_, [this](Cursor& in) { return readNames(in, Tag::Class); });
}

std::vector<ModuleProvides> ModuleInfo::provides() const {
  return readAt(providesAt_, [this](Cursor& in) {
    std::vector<ModuleProvides> entries(in.u2());
    for (ModuleProvides& entry : entries) {
      entry.service = readName(in, Tag::Class);
      entry.providers = readNames(in, Tag::Class);
    }
    return entries;
  });
}

std::vector<std::string_view> ModuleInfo::packages() const {
  if (packagesAt_ == 0) return {};
  return readAt(packagesAt_, [this](Cursor& in) { return readNames(in, Tag::Package); });
}

}  // namespace classload::vm
