#include "classfile/constant_pool.hpp"

#include <array>

#include "base/input_limits.hpp"

namespace classload::vm {
namespace {

struct TagInfo {
  std::string_view name;
  std::uint8_t bodyBytes = 0;
};

// By tag. The text of a Utf8 follows its body.
constexpr std::array<TagInfo, 21> kTags{{
    {},
    {"Utf8", 2},
    {},
    {"Integer", 4},
    {"Float", 4},
    {"Long", 8},
    {"Double", 8},
    {"Class", 2},
    {"String", 2},
    {"Fieldref", 4},
    {"Methodref", 4},
    {"InterfaceMethodref", 4},
    {"NameAndType", 4},
    {},
    {},
    {"MethodHandle", 3},
    {"MethodType", 2},
    {"Dynamic", 4},
    {"InvokeDynamic", 4},
    {"Module", 2},
    {"Package", 2},
}};

const TagInfo& infoOf(Tag tag) {
  const auto index = static_cast<std::size_t>(tag);
  return kTags[index < kTags.size() ? index : 0];
}

}  // namespace

std::string_view tagName(Tag tag) { return infoOf(tag).name; }

[[gnu::flatten]] void locateConstants(Cursor& in, std::span<PoolEntry> entries) {
  if (in.left() > kMaxClassFileBytes) faultAt(0, "Over the limit of ", kMaxClassFileBytes >> 20, " MiB");
  Cursor walk = in;  // a local stays in registers
  for (std::size_t index = 1; index < entries.size(); ++index) {
    const std::uint32_t offset = walk.offset();
    const Tag tag{walk.u1()};
    if (tag == Tag::Utf8) {
      walk.take(walk.u2());
      entries[index] = {tag, offset};
      continue;
    }
    const std::size_t bodyBytes = infoOf(tag).bodyBytes;
    if (bodyBytes == 0) faultAt(offset, "Unknown constant tag ", static_cast<int>(tag));
    walk.take(bodyBytes);
    entries[index] = {tag, offset};
    if (bodyBytes == 8 && ++index == entries.size()) faultAt(offset, "The last constant needs two entries");
  }
  in = walk;
}

void faultInTag(std::size_t offset, std::size_t index, Tag wanted, std::string_view role) {
  faultAt(offset, "Invalid constant pool index ", index, " for ", role, " (not a ", tagName(wanted), ")");
}

}  // namespace classload::vm
