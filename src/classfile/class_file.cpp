#include "classfile/class_file.hpp"

#include "classfile/annotations.hpp"
#include "classfile/attributes.hpp"
#include "classfile/inner_classes.hpp"

namespace classload::vm {
namespace {

std::vector<std::uint16_t> readIndexes(const std::uint8_t* list) {
  std::vector<std::uint16_t> indexes(readU2(list));
  for (std::uint16_t& index : indexes) index = readU2(list += 2);
  return indexes;
}

std::vector<std::uint16_t> indexesIn(std::optional<ByteSpan> body) {
  return body ? readIndexes(body->data()) : std::vector<std::uint16_t>();
}

}  // namespace

std::optional<ByteSpan> ClassFile::attribute(std::uint32_t tableAt, std::string_view name) const {
  std::optional<ByteSpan> found;
  walkAttributes(bytes.data() + tableAt, [&](std::uint16_t nameIndex, ByteSpan body) {
    if (pool.utf8(nameIndex) == name) found = body;
    return found.has_value();
  });
  return found && existsInVersion(attributeNamed(name), majorVersion) ? found : std::nullopt;
}

Code ClassFile::code(const MethodInfo& method) const {
  const std::uint8_t* at = bytes.data() + method.codeAt;
  const ByteSpan bytecode(at + 8, readU4(at + 4));
  const std::uint8_t* handlers = bytecode.data() + bytecode.size();
  const ByteSpan table(handlers + 2, std::size_t{readU2(handlers)} * 8);
  const auto tableEnd = static_cast<std::uint32_t>(table.data() + table.size() - bytes.data());
  return {readU2(at), readU2(at + 2), bytecode, table, tableEnd};
}

int ClassFile::lineAt(const MethodInfo& method, std::size_t offset) const {
  if (method.codeAt == 0) return -1;
  int line = -1;
  std::size_t bestStart = 0;
  // There may be several tables, in any order. As in HotSpot, the first exact match wins, or else the last near one.
  walkAttributes(bytes.data() + code(method).attributesAt, [&](std::uint16_t nameIndex, ByteSpan body) {
    if (pool.utf8(nameIndex) != "LineNumberTable") return false;
    for (std::size_t at = 2; at + 4 <= body.size(); at += 4) {
      const std::size_t start = readU2(&body[at]);
      if (start > offset || start < bestStart) continue;
      bestStart = start;
      line = readU2(&body[at + 2]);
      if (start == offset) return true;
    }
    return false;
  });
  return line;
}

std::vector<std::uint16_t> ClassFile::declaredExceptions(const MethodInfo& method) const {
  return indexesIn(attribute(method.attributesAt, "Exceptions"));
}

std::string_view ClassFile::signature(std::uint32_t tableAt) const {
  const auto body = attribute(tableAt, "Signature");
  return body ? pool.utf8(readU2(body->data())) : std::string_view();
}

bool ClassFile::hasAnnotation(std::uint32_t tableAt, std::string_view descriptor) const {
  const auto body = attribute(tableAt, "RuntimeVisibleAnnotations");
  return body && containsAnnotation(*body, pool, descriptor);
}

std::string_view ClassFile::sourceFile() const {
  const auto body = attribute(attributesAt, "SourceFile");
  return body ? pool.utf8(readU2(body->data())) : std::string_view();
}

BootstrapMethod ClassFile::bootstrapMethod(std::size_t index) const {
  const std::uint8_t* at = bytes.data() + bootstrapMethodsAt[index];
  return {readU2(at), readIndexes(at + 2)};
}

std::vector<InnerClass> ClassFile::innerClasses() const {
  const auto body = attribute(attributesAt, "InnerClasses");
  if (!body) return {};
  std::vector<InnerClass> entries = readInnerClasses(body->data(), majorVersion);
  if (judgeInnerClasses(entries, *this) != InnerClassesVerdict::Sound) entries.clear();
  return entries;
}

std::uint16_t ClassFile::nestHost() const {
  const auto body = attribute(attributesAt, "NestHost");
  return body ? readU2(body->data()) : 0;
}

std::vector<std::uint16_t> ClassFile::nestMembers() const { return indexesIn(attribute(attributesAt, "NestMembers")); }

std::optional<std::vector<std::uint16_t>> ClassFile::permittedSubclasses() const {
  const auto body = attribute(attributesAt, "PermittedSubclasses");
  if (!body) return std::nullopt;
  return readIndexes(body->data());
}

std::optional<std::vector<RecordComponent>> ClassFile::recordComponents() const {
  const auto body = attribute(attributesAt, "Record");
  if (!body) return std::nullopt;
  std::vector<RecordComponent> components(readU2(body->data()));
  const std::uint8_t* at = body->data() + 2;
  for (RecordComponent& component : components) {
    component = {pool.utf8(readU2(at)), pool.utf8(readU2(at + 2)), static_cast<std::uint32_t>(at + 4 - bytes.data())};
    at = walkAttributes(at + 4, [](std::uint16_t /*nameIndex*/, ByteSpan /*body*/) { return false; });
  }
  return components;
}

}  // namespace classload::vm
