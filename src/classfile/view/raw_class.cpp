#include "classfile/view/raw_class.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <functional>

#include "classfile/constant_pool.hpp"
#include "classfile/modified_utf8.hpp"
#include "classfile/module_info.hpp"
#include "classfile/opcodes.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

void checkClassFormat(const RawClass& file) {
  Arena arena;
  try {
    const std::uint16_t highest = std::max(file.majorVersion, version::kJava12);
    parseClassFile(file.bytes, {.highestMajorVersion = highest, .previewEnabled = true}, arena);
  } catch (const NoClassDefFoundError& error) {  // an inner class has ACC_MODULE
    throw ClassFormatError(error.message());
  }
}

/// The loader's parser takes no module, so its constants are checked here.
void checkModuleConstants(const ConstantPool& pool) {
  for (std::size_t index = 1; index < pool.size(); ++index) {
    const Tag tag = pool.tag(index);
    const std::uint32_t offset = pool.offsetOf(index);
    if (tag == Tag::Class || tag == Tag::String || tag == Tag::Module || tag == Tag::Package) {
      const std::uint16_t text = pool.first(index);
      if (pool.tag(text) != Tag::Utf8) faultInTag(offset, text, Tag::Utf8, tagName(tag));
      if (tag == Tag::Class && pool.utf8(text).empty()) faultAt(offset, "Illegal class name \"\"");
    } else if (tag > Tag::String) {
      faultAt(offset, "A module has a constant of the kind ", tagName(tag));
    } else if (tag == Tag::Utf8 && !isValidModifiedUtf8(pool.utf8(index))) {
      faultAt(offset, "Illegal UTF8 string in constant pool");
    }
  }
}

std::vector<RawMember> readMembers(Cursor& in, const ConstantPool& pool) {
  std::vector<RawMember> members(in.u2());
  for (RawMember& member : members) member = {in.u2(), in.u2(), in.u2(), readAttributes(in, pool)};
  return members;
}

}  // namespace

RawClass::RawClass(Bytes file) : bytes(std::move(file)) {
  reportingFaults([this] {
    Cursor in(bytes.span());
    readMagic(in);
    minorVersion = in.u2();
    majorVersion = in.u2();
    constants.resize(in.u2());
    locateConstants(in, constants);
    poolEnd = in.offset();
    flags = in.u2();
    if (isModule()) {
      checkModuleConstants(pool());
      const ModuleInfo checked(bytes);
    } else {
      checkClassFormat(*this);
    }
    readBody(in);
  });
}

void RawClass::readBody(Cursor& in) {
  thisClass = readIndex(in, pool(), Tag::Class, "this class");
  superClass = readOptionalIndex(in, pool(), Tag::Class, "the superclass");
  interfaces.resize(in.u2());
  for (std::uint16_t& index : interfaces) index = in.u2();
  fields = readMembers(in, pool());
  methods = readMembers(in, pool());
  attributes = readAttributes(in, pool());
  if (in.left() != 0) faultAt(in.offset(), kExtraBytes);
}

bool RawClass::isModule() const { return (flags & acc::kModule) != 0 && majorVersion >= version::kJava9; }

Cursor RawClass::read(ByteSpan body, std::string_view attributeName) const {
  const bool isInFile = std::less_equal()(bytes.begin(), body.data()) && std::less_equal()(body.data(), bytes.end());
  return {isInFile ? bytes.span() : body, body, attributeName};
}

RawAttributes readAttributes(Cursor& in, const ConstantPool& pool) {
  RawAttributes attributes(in.u2());
  for (RawAttribute& attribute : attributes) {
    attribute = {readIndex(in, pool, Tag::Utf8, "an attribute's name"), in.take(in.u4())};
  }
  return attributes;
}

const RawAttribute* findAttribute(const RawAttributes& attributes, const ConstantPool& pool, std::string_view name) {
  for (const RawAttribute& attribute : attributes) {
    if (pool.utf8(attribute.name) == name) return &attribute;
  }
  return nullptr;
}

std::optional<std::vector<RawMember>> recordComponentsOf(const RawClass& file) {
  const ConstantPool pool = file.pool();
  const RawAttribute* record = findAttribute(file.attributes, pool, "Record");
  if (record == nullptr) return std::nullopt;
  Cursor in = file.read(record->body, "Record");
  std::vector<RawMember> components(in.u2());
  for (RawMember& component : components) {
    component = {0, readIndex(in, pool, Tag::Utf8, "a record component's name"),
                 readIndex(in, pool, Tag::Utf8, "a record component's signature"), readAttributes(in, pool)};
  }
  return components;
}

RawCode::RawCode(Cursor body, const ConstantPool& pool) {
  code.maxStack = body.u2();
  code.maxLocals = body.u2();
  const std::uint32_t size = body.u4();
  bytecodeAt = body.offset();
  code.bytecode = body.take(size);
  code.handlerTable = body.take(std::size_t{body.u2()} * 8);
  attributes = readAttributes(body, pool);
  for (std::size_t offset = 0; offset < size;) {
    const std::size_t length = instructionLength(code.bytecode, offset);
    if (length == 0) faultAt(bytecodeAt + offset, "Illegal or incomplete instruction");
    instructions.push_back(static_cast<std::uint16_t>(offset));
    offset += length;
  }
}

}  // namespace classload::vm
