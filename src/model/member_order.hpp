#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>

#include "base/arena.hpp"

// Finding a field or a method among those that one class declares. Generated classes have thousands and refer to each,
// which would take quadratic time if every search went through them all.
namespace classload::vm {

/// The positions of a class's members, sorted by name and descriptor. Empty if a search through them all is quick.
using MemberOrder = std::span<const std::uint16_t>;

template <class Member>
std::pair<std::string_view, std::string_view> keyOfMember(const Member& member) {
  return {member.name(), member.descriptor()};
}

template <class Member>
MemberOrder orderMembers(Arena& arena, std::span<Member> members, bool isTrusted) {
  constexpr std::size_t kFew = 480;
  // Hostile names may be long, and differ only at their ends.
  const auto isLong = [](const Member& member) {
    constexpr std::size_t kLong = 1024;
    return member.name().text().size() + member.descriptor().text().size() > kLong;
  };
  if (members.size() <= kFew && (isTrusted || std::ranges::none_of(members, isLong))) return {};
  const std::span<std::uint16_t> order = arena.makeArray<std::uint16_t>(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::uint16_t a, std::uint16_t b) { return keyOfMember(members[a]) < keyOfMember(members[b]); });
  return order;
}

/// An empty descriptor matches any.
template <class Member>
Member* findMember(std::span<Member> members, MemberOrder order, std::string_view name, std::string_view descriptor) {
  if (!order.empty()) {
    const auto first = std::partition_point(order.begin(), order.end(), [&](std::uint16_t position) {
      return keyOfMember(members[position]) < std::pair(name, descriptor);
    });
    if (first == order.end()) return nullptr;
    members = members.subspan(*first, 1);
  }
  for (Member& member : members) {
    if (member.name() == name && (descriptor.empty() || member.descriptor() == descriptor)) return &member;
  }
  return nullptr;
}

}  // namespace classload::vm
