#pragma once

#include <classload/bytes.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

#include "classfile/class_file.hpp"
#include "classfile/cursor.hpp"

namespace classload::vm {

struct RawAttribute {
  std::uint16_t name;
  ByteSpan body;
};
using RawAttributes = std::vector<RawAttribute>;

/// A field, a method or a record component.
struct RawMember {
  std::uint16_t flags = 0;
  std::uint16_t name = 0;
  std::uint16_t descriptor = 0;
  RawAttributes attributes{};
};

/// A class file or a module-info.class, cut into its items with nothing left out or normalized, so that it can be
/// written back as it was. Its constants refer to each other correctly. Bodies of attributes may hold anything.
struct RawClass {
  /// Checks the format as a loader does, but takes any version. Throws ClassFormatError.
  explicit RawClass(Bytes file);

  Bytes bytes;
  std::uint16_t minorVersion = 0;
  std::uint16_t majorVersion = 0;
  std::vector<PoolEntry> constants;
  std::uint32_t poolEnd = 0;
  std::uint16_t flags = 0;
  std::uint16_t thisClass = 0;
  std::uint16_t superClass = 0;
  std::vector<std::uint16_t> interfaces;
  std::vector<RawMember> fields;
  std::vector<RawMember> methods;
  RawAttributes attributes;

  ConstantPool pool() const { return {bytes.data(), constants}; }
  std::string_view name() const { return pool().className(thisClass); }
  bool isModule() const;
  /// Reads `body`, which belongs to the attribute called `attributeName`, and may be one that an edit has made.
  Cursor read(ByteSpan body, std::string_view attributeName) const;

  /// Gives what `work` returns, and turns its FormatFault into a ClassFormatError.
  template <class Work>
  auto reportingFaults(Work work) const {
    try {
      return work();
    } catch (const FormatFault& fault) {
      throwFormatError(fault, thisClass == 0 ? "<Unknown>" : name());
    }
  }

 private:
  void readBody(Cursor& in);
};

/// Reads `attributes_count` and the attributes. Throws FormatFault.
RawAttributes readAttributes(Cursor& in, const ConstantPool& pool);

/// The first attribute called `name`, or null.
const RawAttribute* findAttribute(const RawAttributes& attributes, const ConstantPool& pool, std::string_view name);

/// The components in the Record attribute of `file`, if it has one. Throws FormatFault.
std::optional<std::vector<RawMember>> recordComponentsOf(const RawClass& file);

/// A Code attribute (JVMS 4.7.3) that is known to consist of whole instructions.
struct RawCode {
  /// Throws FormatFault.
  RawCode(Cursor body, const ConstantPool& pool);

  Code code;
  std::uint32_t bytecodeAt = 0;             ///< for errors
  std::vector<std::uint16_t> instructions;  ///< their offsets
  RawAttributes attributes;
};

}  // namespace classload::vm
