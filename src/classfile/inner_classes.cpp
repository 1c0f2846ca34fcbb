#include "classfile/inner_classes.hpp"

#include <string_view>
#include <unordered_map>
#include <utility>

#include "classfile/flag_rules.hpp"
#include "classfile/versions.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kNone = SIZE_MAX;

/// For each entry, the next one with the same inner class index.
std::vector<std::size_t> findTwins(const std::vector<InnerClass>& entries) {
  std::vector<std::size_t> twins(entries.size(), kNone);
  std::unordered_map<std::uint16_t, std::size_t> latest;
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const auto [place, isNew] = latest.try_emplace(entries[at].inner, at);
    if (!isNew) twins[std::exchange(place->second, at)] = at;
  }
  return twins;
}

/// For each entry, the first one that describes its outer class.
std::vector<std::size_t> findOuters(const std::vector<InnerClass>& entries, const ConstantPool& pool) {
  std::unordered_map<std::string_view, std::size_t> byName;
  for (std::size_t at = 0; at < entries.size(); ++at) byName.try_emplace(pool.className(entries[at].inner), at);
  std::vector<std::size_t> outers;
  outers.reserve(entries.size());
  for (const InnerClass& entry : entries) {
    const auto found = entry.outer == 0 ? byName.end() : byName.find(pool.className(entry.outer));
    outers.push_back(found == byName.end() ? kNone : found->second);
  }
  return outers;
}

}  // namespace

std::vector<InnerClass> readInnerClasses(const std::uint8_t* table, std::uint16_t majorVersion) {
  std::vector<InnerClass> entries(readU2(table));
  const std::uint8_t* at = table + 2;
  for (InnerClass& entry : entries) {
    entry = {readU2(at), readU2(at + 2), readU2(at + 4), normalizeInnerClassFlags(readU2(at + 6), majorVersion)};
    at += 8;
  }
  return entries;
}

InnerClassesVerdict judgeInnerClasses(const std::vector<InnerClass>& entries, const ClassFile& file) {
  const std::vector<std::size_t> twins = findTwins(entries);
  const std::vector<std::size_t> outers = findOuters(entries, file.pool);
  std::vector<std::size_t> reachedFrom(entries.size(), kNone);
  for (std::size_t start = 0; start < entries.size(); ++start) {
    // An entry that an earlier walk has visited is known not to lead into a cycle.
    std::size_t at = start;
    for (; at != kNone && reachedFrom[at] == kNone; at = outers[at]) reachedFrom[at] = start;
    if (at != kNone && reachedFrom[at] == start) return InnerClassesVerdict::Ignored;
    if (twins[start] == kNone) continue;

    const InnerClass& one = entries[start];
    const InnerClass& other = entries[twins[start]];
    const bool same = one.outer == other.outer && one.name == other.name && one.flags.bits == other.flags.bits;
    return same && file.majorVersion >= version::kJava5 ? InnerClassesVerdict::Duplicate : InnerClassesVerdict::Ignored;
  }
  return InnerClassesVerdict::Sound;
}

}  // namespace classload::vm
