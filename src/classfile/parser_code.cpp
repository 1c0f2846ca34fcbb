// The Code attribute and the tables in it (JVMS 4.7.3, 4.7.12 to 4.7.14). Instructions are the verifier's business.
#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/parser.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

constexpr std::uint32_t kMaxCodeLength = 65535;
constexpr std::size_t kUsualVariables = 32;

void parseLineNumbers(Cursor body, std::uint32_t codeLength) {
  const std::size_t count = body.u2();
  const std::size_t offset = body.offset();
  const ByteSpan table = body.take(count * 4);
  body.expectEnd();
  for (std::size_t at = 0; at < table.size(); at += 4) {
    if (readU2(&table[at]) >= codeLength) faultAt(offset + at, "Invalid pc in LineNumberTable");
  }
}

/// Sorts `keys`.
bool hasDuplicates(std::vector<std::uint64_t>& keys) {
  std::sort(keys.begin(), keys.end());
  return std::adjacent_find(keys.begin(), keys.end()) != keys.end();
}

}  // namespace

void Parser::parseCode(Cursor& body, MethodInfo& method) {
  method.codeAt = body.offset();
  body.u2();  // max_stack
  const std::uint16_t maxLocals = body.u2();
  const std::uint32_t codeLength = body.u4();
  if (method.argumentSlots > maxLocals) faultAt(method.codeAt + 2, "Arguments can't fit into locals");
  if (codeLength == 0 || codeLength > kMaxCodeLength) faultAt(method.codeAt + 4, "Invalid code length ", codeLength);
  body.take(codeLength);
  parseHandlers(body, codeLength);

  constexpr AttributeSet kInCode{Attribute::LineNumberTable, Attribute::LocalVariableTable,
                                 Attribute::LocalVariableTypeTable, Attribute::StackMapTable};
  variables_.clear();
  genericVariables_.clear();
  parseAttributes(body, options_.trusted ? AttributeSet{} : kInCode, [&](Attribute attribute, Cursor& table) {
    if (attribute == Attribute::LineNumberTable) {
      parseLineNumbers(table, codeLength);
    } else if (attribute != Attribute::StackMapTable) {
      parseLocalVariables(table, attribute, codeLength, maxLocals);
    }
  });
  body.expectEnd();
  // HotSpot does not match a LocalVariableTypeTable against an absent or empty LocalVariableTable.
  if (!variables_.empty() && file_.majorVersion >= version::kJava5) matchLocalVariables(method.codeAt);
}

void Parser::parseHandlers(Cursor& body, std::uint32_t codeLength) const {
  for (unsigned count = body.u2(); count > 0; --count) {
    const std::size_t offset = body.offset();
    const std::uint16_t start = body.u2();
    const std::uint16_t end = body.u2();
    if (start >= end || end > codeLength) faultAt(offset, "Illegal exception table range");
    if (body.u2() >= codeLength) faultAt(offset, "Illegal exception table handler");
    readOptionalIndex(body, pool_, Tag::Class, "a catch type");
  }
}

void Parser::parseLocalVariables(Cursor body, Attribute attribute, std::uint32_t codeLength, std::uint16_t maxLocals) {
  const bool isGeneric = attribute == Attribute::LocalVariableTypeTable;
  std::vector<std::uint64_t>& keys = isGeneric ? genericVariables_ : variables_;
  keys.reserve(kUsualVariables);
  for (unsigned count = body.u2(); count > 0; --count) {
    const std::size_t offset = body.offset();
    const std::uint64_t start = body.u2();
    const std::uint64_t length = body.u2();
    const std::uint16_t name = readIndex(body, pool_, Tag::Utf8, "a local variable's name");
    const std::uint16_t type = readIndex(body, pool_, Tag::Utf8, "a local variable's signature");
    const std::uint64_t slot = body.u2();
    if (start >= codeLength || start + length > codeLength) faultAt(offset, "Invalid range of a local variable");
    checkFieldName(name);
    if (!isGeneric) checkFieldDescriptor(type);
    const bool isWide = !isGeneric && slotsOf(pool_.utf8(type)[0]) == 2;
    if (slot + (isWide ? 1 : 0) >= maxLocals) faultAt(offset, "Invalid index ", slot, " of a local variable");
    keys.push_back(slot << 48 | start << 32 | length << 16 | name);
  }
  body.expectEnd();
}

void Parser::matchLocalVariables(std::size_t offset) {
  if (hasDuplicates(variables_)) faultAt(offset, "Duplicate entry in LocalVariableTable");
  if (genericVariables_.empty()) return;
  if (hasDuplicates(genericVariables_)) faultAt(offset, "Duplicate entry in LocalVariableTypeTable");
  if (!std::includes(variables_.begin(), variables_.end(), genericVariables_.begin(), genericVariables_.end())) {
    faultAt(offset, "An entry of LocalVariableTypeTable matches none of LocalVariableTable");
  }
}

}  // namespace classload::vm
