#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace classload::vm {

/// A HandleTable for resources of any type. An owner is the loaderId of a plug-in, or 0 for none.
class UntypedHandleTable {
 public:
  explicit UntypedHandleTable(std::int32_t first = 1) : first_(first), next_(first) {}

  std::int32_t add(const std::shared_ptr<void>& resource, std::uint64_t owner = 0);
  /// For a table whose numbers come from elsewhere.
  void addAs(std::int64_t handle, std::shared_ptr<void> resource, std::uint64_t owner);
  void disown(std::int64_t handle);
  bool hasAnyOf(std::uint64_t owner) const;
  std::vector<std::int64_t> handlesOf(std::uint64_t owner) const;
  /// Java code may still have the numbers. They find nothing, and are not given out again until they are removed.
  std::vector<std::shared_ptr<void>> takeAllOf(std::uint64_t owner);

 protected:
  std::shared_ptr<void> findUntyped(std::int64_t handle) const;
  std::shared_ptr<void> removeUntyped(std::int64_t handle);

 private:
  struct Entry {
    std::shared_ptr<void> resource;
    std::uint64_t owner;
  };

  mutable std::mutex mutex_;
  std::unordered_map<std::int64_t, Entry> entries_;
  std::int32_t first_;
  std::int32_t next_;
};

/// Resources that Java code knows by number. A number that was never given out, or is stale, finds nothing.
/// Thread-safe.
template <class T>
class HandleTable : public UntypedHandleTable {
 public:
  using UntypedHandleTable::UntypedHandleTable;

  std::shared_ptr<T> find(std::int64_t handle) const { return std::static_pointer_cast<T>(findUntyped(handle)); }
  /// The resource itself ends with its last user.
  std::shared_ptr<T> remove(std::int64_t handle) { return std::static_pointer_cast<T>(removeUntyped(handle)); }
};

}  // namespace classload::vm
