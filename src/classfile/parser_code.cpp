// The Code attribute and the tables in it (JVMS 4.7.3, 4.7.12 to 4.7.14). Instructions are the verifier's business.
#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/parser.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

constexpr std::uint32_t kMaxCodeLength = 65535;
constexpr std::size_t kUsualVariables = 32;
constexpr std::size_t kVariableBytes = 10;

void parseLineNumbers(Cursor body, std::uint32_t codeLength) {
  const std::size_t count = body.u2();
  const std::size_t offset = body.offset();
  const ByteSpan table = body.take(count * 4);
  body.expectEnd();
  for (std::size_t at = 0; at < table.size(); at += 4) {
    if (readU2(&table[at]) >= codeLength) faultAt(offset + at, "Invalid pc in LineNumberTable");
  }
}

using VariableKeys = std::pmr::vector<std::uint64_t>;

/// Rules out duplicates without sorting, in most methods: few variables have the same sum of slot and start.
bool mayHaveDuplicates(const VariableKeys& keys) {
  std::uint64_t seen = 0;
  std::uint64_t repeated = 0;
  for (const std::uint64_t key : keys) {
    const std::uint64_t bit = std::uint64_t{1} << ((key >> 48) + (key >> 32)) % 64;
    repeated |= seen & bit;
    seen |= bit;
  }
  return repeated != 0;
}

/// Sorts `keys`.
[[gnu::noinline]] bool hasDuplicates(VariableKeys& keys) {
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
  parseAttributes(body, checksAll() ? kInCode : AttributeSet{}, [&](Attribute attribute, Cursor& table) {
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
  VariableKeys& keys = isGeneric ? genericVariables_ : variables_;
  const std::size_t count = body.u2();
  const std::size_t tableAt = body.offset();
  const ByteSpan table = body.take(count * kVariableBytes);
  body.expectEnd();
  keys.reserve(kUsualVariables);
  for (std::size_t at = 0; at < table.size(); at += kVariableBytes) {
    const std::size_t offset = tableAt + at;
    const std::uint64_t start = readU2(&table[at]);
    const std::uint64_t length = readU2(&table[at + 2]);
    const std::uint16_t name = readU2(&table[at + 4]);
    const std::uint16_t type = readU2(&table[at + 6]);
    const std::uint64_t slot = readU2(&table[at + 8]);
    if (pool_.tag(name) != Tag::Utf8) faultInTag(offset + 4, name, Tag::Utf8, "a local variable's name");
    if (pool_.tag(type) != Tag::Utf8) faultInTag(offset + 6, type, Tag::Utf8, "a local variable's signature");
    if (start >= codeLength || start + length > codeLength) faultAt(offset, "Invalid range of a local variable");
    checkFieldName(name);
    if (!isGeneric) checkFieldDescriptor(type);
    const unsigned slots = isGeneric ? 1 : slotsOf(pool_.utf8(type)[0]);
    if (slot + slots > maxLocals) faultAt(offset, "Invalid index ", slot, " of a local variable");
    keys.push_back(slot << 48 | start << 32 | length << 16 | name);
  }
}

void Parser::matchLocalVariables(std::size_t offset) {
  if (genericVariables_.empty() && !mayHaveDuplicates(variables_)) return;
  if (hasDuplicates(variables_)) faultAt(offset, "Duplicate entry in LocalVariableTable");
  if (hasDuplicates(genericVariables_)) faultAt(offset, "Duplicate entry in LocalVariableTypeTable");
  if (!std::includes(variables_.begin(), variables_.end(), genericVariables_.begin(), genericVariables_.end())) {
    faultAt(offset, "An entry of LocalVariableTypeTable matches none of LocalVariableTable");
  }
}

}  // namespace classload::vm
