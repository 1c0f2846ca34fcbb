#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>

namespace classload::vm {

/// Resources that Java code knows by number. A number that was never given out, or is stale, finds nothing.
/// Thread-safe.
template <class T>
class HandleTable {
 public:
  explicit HandleTable(std::int32_t first = 1) : first_(first), next_(first) {}

  std::int32_t add(std::shared_ptr<T> resource) {
    const std::lock_guard lock(mutex_);
    while (true) {
      const std::int32_t handle = next_;
      next_ = handle == INT32_MAX ? first_ : handle + 1;
      if (resources_.try_emplace(handle, resource).second) return handle;
    }
  }

  std::shared_ptr<T> find(std::int64_t handle) const {
    const std::lock_guard lock(mutex_);
    const auto found = resources_.find(handle);
    return found == resources_.end() ? nullptr : found->second;
  }

  /// The resource itself ends with its last user.
  std::shared_ptr<T> remove(std::int64_t handle) {
    const std::lock_guard lock(mutex_);
    auto node = resources_.extract(handle);
    return node ? std::move(node.mapped()) : nullptr;
  }

 private:
  mutable std::mutex mutex_;
  std::unordered_map<std::int64_t, std::shared_ptr<T>> resources_;
  std::int32_t first_;
  std::int32_t next_;
};

}  // namespace classload::vm
