#include "classfile/constant_pool_writer.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <bit>

#include "base/input_limits.hpp"
#include "base/text.hpp"

namespace classload::vm {
namespace {

void checkCount(std::size_t size, std::string_view what) {
  if (size > UINT16_MAX) throw Error(concat("a class file cannot hold ", size, ' ', what, ": the limit is 65535"));
}

ByteWriter eightBytes(std::uint64_t bits) { return ByteWriter().u4(bits >> 32).u4(bits); }

}  // namespace

ByteWriter& ByteWriter::count(std::size_t size, std::string_view what) {
  checkCount(size, what);
  return u2(size);
}

ByteWriter& ByteWriter::append(ByteSpan more) {
  bytes_.insert(bytes_.end(), more.begin(), more.end());
  return *this;
}

ConstantPoolWriter::ConstantPoolWriter(ByteSpan head, std::span<const PoolEntry> entries) {
  if (entries.size() < 2) return;
  const std::uint32_t start = entries[1].offset();
  bytes_.append(head.subspan(start));
  entries_.resize(entries.size());
  indexes_.reserve(entries.size());
  // Backwards, so that each constant's end is known, and the first of two equal constants is the one that is reused.
  std::size_t end = head.size();
  for (std::size_t index = entries.size() - 1; index > 0; --index) {
    const PoolEntry entry = entries[index];
    if (entry.tag() == Tag::Invalid) continue;
    entries_[index] = {entry.tag(), entry.offset() - start};
    std::string key(reinterpret_cast<const char*>(&head[entry.offset()]), end - entry.offset());
    indexes_[std::move(key)] = static_cast<std::uint16_t>(index);
    end = entry.offset();
  }
}

void ConstantPoolWriter::overwrite(std::uint16_t index, const ByteWriter& body) {
  std::erase_if(indexes_, [&](const auto& entry) { return entry.second == index; });
  std::ranges::copy(body.span(), &bytes_.bytes()[entries_[index].offset() + 1]);
}

void ConstantPoolWriter::truncate(std::size_t size) {
  if (size >= entries_.size()) return;
  std::erase_if(indexes_, [&](const auto& entry) { return entry.second >= size; });
  bytes_.bytes().resize(entries_[size].offset());
  entries_.resize(size);
}

std::uint16_t ConstantPoolWriter::add(Tag tag, const ByteWriter& body) {
  std::string key(1, static_cast<char>(tag));
  key.append(body.span().begin(), body.span().end());
  const auto [entry, isNew] = indexes_.try_emplace(std::move(key), static_cast<std::uint16_t>(entries_.size()));
  if (isNew) {
    // A file that is too large to load may be written, but view() cannot reach its end.
    const bool isInReach = bytes_.size() <= kMaxClassFileBytes;
    entries_.emplace_back(isInReach ? tag : Tag::Invalid, static_cast<std::uint32_t>(bytes_.size()));
    if (tag == Tag::Long || tag == Tag::Double) entries_.emplace_back();
    checkCount(entries_.size(), "constant pool slots");
    bytes_.u1(static_cast<std::uint8_t>(tag)).append(body.span());
  }
  return entry->second;
}

std::uint16_t ConstantPoolWriter::utf8(std::string_view text) {
  const ByteSpan bytes(reinterpret_cast<const std::uint8_t*>(text.data()), text.size());
  return add(Tag::Utf8, ByteWriter().count(text.size(), "bytes in one string").append(bytes));
}

std::uint16_t ConstantPoolWriter::intValue(std::int32_t value) { return add(Tag::Integer, ByteWriter().u4(value)); }

std::uint16_t ConstantPoolWriter::floatValue(float value) {
  return add(Tag::Float, ByteWriter().u4(std::bit_cast<std::uint32_t>(value)));
}

std::uint16_t ConstantPoolWriter::longValue(std::int64_t value) { return add(Tag::Long, eightBytes(value)); }

std::uint16_t ConstantPoolWriter::doubleValue(double value) {
  return add(Tag::Double, eightBytes(std::bit_cast<std::uint64_t>(value)));
}

std::uint16_t ConstantPoolWriter::className(std::string_view name) {
  return add(Tag::Class, ByteWriter().u2(utf8(name)));
}

std::uint16_t ConstantPoolWriter::string(std::string_view text) {
  return add(Tag::String, ByteWriter().u2(utf8(text)));
}

std::uint16_t ConstantPoolWriter::methodType(std::string_view descriptor) {
  return add(Tag::MethodType, ByteWriter().u2(utf8(descriptor)));
}

std::uint16_t ConstantPoolWriter::nameAndType(std::string_view name, std::string_view descriptor) {
  return add(Tag::NameAndType, ByteWriter().u2(utf8(name)).u2(utf8(descriptor)));
}

std::uint16_t ConstantPoolWriter::member(Tag tag, std::string_view owner, std::string_view name,
                                         std::string_view descriptor) {
  return add(tag, ByteWriter().u2(className(owner)).u2(nameAndType(name, descriptor)));
}

std::uint16_t ConstantPoolWriter::methodHandle(ReferenceKind kind, std::uint16_t member) {
  return add(Tag::MethodHandle, ByteWriter().u1(static_cast<std::uint8_t>(kind)).u2(member));
}

std::uint16_t ConstantPoolWriter::dynamic(Tag tag, std::uint16_t bootstrapIndex, std::string_view name,
                                          std::string_view descriptor) {
  return add(tag, ByteWriter().u2(bootstrapIndex).u2(nameAndType(name, descriptor)));
}

void ConstantPoolWriter::writeTo(ByteWriter& out) const { out.u2(entries_.size()).append(bytes_.span()); }

void AttributeTable::add(std::uint16_t nameIndex, ByteSpan body) {
  attributes_.u2(nameIndex).u4(body.size()).append(body);
  ++count_;
}

void AttributeTable::writeTo(ByteWriter& out) const { out.count(count_, "attributes").append(attributes_.span()); }

}  // namespace classload::vm
