#include "jdk/memory/unsafe_ranges.hpp"

#include <algorithm>

namespace classload::vm {
namespace {

std::int64_t blockOf(std::int64_t address) {
  return address - static_cast<std::int64_t>(NativeMemory::offsetOf(address));
}

}  // namespace

void UnsafeRanges::grant(std::uint64_t holder, std::int64_t address, std::int64_t bytes, Right right) {
  const std::lock_guard lock(mutex_);
  Range& range = ranges_.try_emplace({blockOf(address), holder, right}, Range{address, address}).first->second;
  range = {std::min(range.begin, address), std::max(range.end, address + bytes)};
}

bool UnsafeRanges::allows(std::uint64_t holder, std::int64_t address, std::int64_t bytes, Right right) const {
  const std::int64_t block = blockOf(address);
  const std::lock_guard lock(mutex_);
  return std::any_of(ranges_.lower_bound({block, holder, right}), ranges_.upper_bound({block, holder, Right::Free}),
                     [&](const auto& entry) {
                       // A block that is the holder's own is checked for its bounds as any other is.
                       return std::get<Right>(entry.first) == Right::Free ||
                              (address >= entry.second.begin && bytes <= entry.second.end - address);
                     });
}

void UnsafeRanges::forgetBlock(std::int64_t address) {
  const std::lock_guard lock(mutex_);
  ranges_.erase(ranges_.lower_bound({address, 0, Right::Read}),
                ranges_.upper_bound({address, UINT64_MAX, Right::Free}));
}

std::vector<std::int64_t> UnsafeRanges::forgetHolder(std::uint64_t holder) {
  std::vector<std::int64_t> allocated;
  const std::lock_guard lock(mutex_);
  std::erase_if(ranges_, [&](const auto& entry) {
    const auto& [block, its, right] = entry.first;
    if (its == holder && right == Right::Free) allocated.push_back(block);
    return its == holder;
  });
  return allocated;
}

}  // namespace classload::vm
