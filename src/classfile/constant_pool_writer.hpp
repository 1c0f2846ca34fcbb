#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "classfile/class_file.hpp"

namespace classload::vm {

/// A growing run of big-endian items.
class ByteWriter {
 public:
  ByteWriter& u1(std::uint64_t value) {
    bytes_.push_back(static_cast<std::uint8_t>(value));
    return *this;
  }
  ByteWriter& u2(std::uint64_t value) { return u1(value >> 8).u1(value); }
  ByteWriter& u4(std::uint64_t value) { return u2(value >> 16).u2(value); }
  /// Writes the size of a table. Throws Error if a class file cannot hold so many of `what`.
  ByteWriter& count(std::size_t size, std::string_view what);
  ByteWriter& append(ByteSpan more);

  std::size_t size() const { return bytes_.size(); }
  std::vector<std::uint8_t>& bytes() { return bytes_; }
  ByteSpan span() const { return bytes_; }

 private:
  std::vector<std::uint8_t> bytes_;
};

/// Builds a constant pool. Each method gives the index of its constant, which is added only once.
/// Text is modified UTF-8 and names are internal. Nothing is checked but the sizes, for which it throws Error.
class ConstantPoolWriter {
 public:
  ConstantPoolWriter() = default;
  /// Starts with the constants of a class file, under the same indexes. `head` is the file up to the end of its pool.
  ConstantPoolWriter(ByteSpan head, std::span<const PoolEntry> entries);

  std::uint16_t utf8(std::string_view text);
  std::uint16_t intValue(std::int32_t value);
  std::uint16_t floatValue(float value);
  std::uint16_t longValue(std::int64_t value);
  std::uint16_t doubleValue(double value);
  std::uint16_t className(std::string_view name);
  std::uint16_t string(std::string_view text);
  std::uint16_t methodType(std::string_view descriptor);
  std::uint16_t nameAndType(std::string_view name, std::string_view descriptor);
  /// `tag` is Fieldref, Methodref or InterfaceMethodref.
  std::uint16_t member(Tag tag, std::string_view owner, std::string_view name, std::string_view descriptor);
  std::uint16_t methodHandle(ReferenceKind kind, std::uint16_t member);
  /// `tag` is Dynamic or InvokeDynamic.
  std::uint16_t dynamic(Tag tag, std::uint16_t bootstrapIndex, std::string_view name, std::string_view descriptor);

  /// Gives the constant at `index` another body of the same length.
  void overwrite(std::uint16_t index, const ByteWriter& body);
  /// Forgets the constants that were added since view().size() was `size`.
  void truncate(std::size_t size);

  /// Reads the constants back; valid until the next one is added.
  ConstantPool view() const { return {bytes_.span().data(), entries_}; }
  void writeTo(ByteWriter& out) const;

 private:
  std::uint16_t add(Tag tag, const ByteWriter& body);

  ByteWriter bytes_;
  std::vector<PoolEntry> entries_{PoolEntry()};
  std::unordered_map<std::string, std::uint16_t> indexes_;
};

/// The attributes of a class, a member or a Code.
class AttributeTable {
 public:
  void add(std::uint16_t nameIndex, ByteSpan body);
  void writeTo(ByteWriter& out) const;

 private:
  ByteWriter attributes_;
  std::size_t count_ = 0;
};

}  // namespace classload::vm
