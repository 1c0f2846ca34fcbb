#include "classfile/editor/edited_class.hpp"

namespace classload::vm {
namespace {

void writeAttributes(ByteWriter& out, const RawAttributes& attributes) {
  out.count(attributes.size(), "attributes");
  for (const auto& [name, body] : attributes) out.u2(name).u4(body.size()).append(body);
}

void writeMembers(ByteWriter& out, const std::vector<RawMember>& members) {
  out.count(members.size(), "fields or methods");
  for (const RawMember& member : members) {
    writeAttributes(out.u2(member.flags).u2(member.name).u2(member.descriptor), member.attributes);
  }
}

}  // namespace

EditedClass::EditedClass(Bytes bytes)
    : file_(std::move(bytes)), pool_(file_.bytes.span().first(file_.poolEnd), file_.constants) {}

std::vector<RawMember>& EditedClass::membersLike(std::string_view descriptor) {
  return descriptor.starts_with('(') ? file_.methods : file_.fields;
}

RawMember* EditedClass::findMember(std::string_view name, std::string_view descriptor) {
  const ConstantPool constants = pool_.view();
  for (RawMember& member : membersLike(descriptor)) {
    if (constants.utf8(member.name) == name && constants.utf8(member.descriptor) == descriptor) return &member;
  }
  return nullptr;
}

RawAttribute* EditedClass::findAttribute(RawAttributes& attributes, std::string_view name) const {
  return const_cast<RawAttribute*>(vm::findAttribute(attributes, pool_.view(), name));
}

ByteSpan EditedClass::keep(ByteWriter body) { return bodies_.emplace_back(std::move(body)).span(); }

Bytes EditedClass::write() const {
  ByteWriter out;
  out.bytes().reserve(file_.bytes.size());
  out.u4(0xCAFEBABE).u2(file_.minorVersion).u2(file_.majorVersion);
  pool_.writeTo(out);
  out.u2(file_.flags).u2(file_.thisClass).u2(file_.superClass).count(file_.interfaces.size(), "interfaces");
  for (const std::uint16_t index : file_.interfaces) out.u2(index);
  writeMembers(out, file_.fields);
  writeMembers(out, file_.methods);
  writeAttributes(out, file_.attributes);
  return std::move(out.bytes());
}

}  // namespace classload::vm
