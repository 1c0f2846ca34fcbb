#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "classfile/class_file.hpp"
#include "classfile/cursor.hpp"

namespace classload::vm {

/// "Utf8", "Methodref" and so on; empty for a byte that is no tag.
std::string_view tagName(Tag tag);

/// Walks the constants at `in`, and fills in the `entries` of a ConstantPool, which start as Invalid.
/// Nothing is checked but tags and lengths. After a FormatFault, the entries before it are usable.
void locateConstants(Cursor& in, std::span<PoolEntry> entries);

/// The entry at `index`, which a class file gives at `offset` as `role`, must have the tag `wanted`.
[[noreturn]] void faultInTag(std::size_t offset, std::size_t index, Tag wanted, std::string_view role);

/// Reads a pool index whose entry must have the tag `wanted`.
inline std::uint16_t readIndex(Cursor& in, const ConstantPool& pool, Tag wanted, std::string_view role) {
  const std::uint16_t index = in.u2();
  if (pool.tag(index) != wanted) faultInTag(in.offset() - 2, index, wanted, role);
  return index;
}

/// The same where 0 stands for "none".
inline std::uint16_t readOptionalIndex(Cursor& in, const ConstantPool& pool, Tag wanted, std::string_view role) {
  const std::uint16_t index = in.u2();
  if (index != 0 && pool.tag(index) != wanted) faultInTag(in.offset() - 2, index, wanted, role);
  return index;
}

}  // namespace classload::vm
