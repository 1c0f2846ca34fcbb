#include "jdk/io/handle_table.hpp"

#include <algorithm>
#include <utility>

namespace classload::vm {

std::int32_t UntypedHandleTable::add(const std::shared_ptr<void>& resource, std::uint64_t owner) {
  const std::lock_guard lock(mutex_);
  while (true) {
    const std::int32_t handle = next_;
    next_ = handle == INT32_MAX ? first_ : handle + 1;
    if (entries_.try_emplace(handle, Entry{resource, owner}).second) return handle;
  }
}

void UntypedHandleTable::addAs(std::int64_t handle, std::shared_ptr<void> resource, std::uint64_t owner) {
  const std::lock_guard lock(mutex_);
  entries_[handle] = {std::move(resource), owner};
}

void UntypedHandleTable::disown(std::int64_t handle) {
  const std::lock_guard lock(mutex_);
  if (const auto found = entries_.find(handle); found != entries_.end()) found->second.owner = 0;
}

bool UntypedHandleTable::hasAnyOf(std::uint64_t owner) const {
  const std::lock_guard lock(mutex_);
  return std::ranges::any_of(entries_,
                             [&](const auto& each) { return each.second.resource && each.second.owner == owner; });
}

std::vector<std::int64_t> UntypedHandleTable::handlesOf(std::uint64_t owner) const {
  std::vector<std::int64_t> handles;
  const std::lock_guard lock(mutex_);
  for (const auto& [handle, entry] : entries_) {
    if (entry.owner == owner) handles.push_back(handle);
  }
  return handles;
}

std::vector<std::shared_ptr<void>> UntypedHandleTable::takeAllOf(std::uint64_t owner) {
  std::vector<std::shared_ptr<void>> taken;
  const std::lock_guard lock(mutex_);
  for (auto& [handle, entry] : entries_) {
    if (entry.owner == owner) taken.push_back(std::exchange(entry, {}).resource);
  }
  return taken;
}

std::shared_ptr<void> UntypedHandleTable::findUntyped(std::int64_t handle) const {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(handle);
  return found == entries_.end() ? nullptr : found->second.resource;
}

std::shared_ptr<void> UntypedHandleTable::removeUntyped(std::int64_t handle) {
  const std::lock_guard lock(mutex_);
  auto node = entries_.extract(handle);
  return node ? std::move(node.mapped().resource) : nullptr;
}

}  // namespace classload::vm
