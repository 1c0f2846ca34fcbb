#pragma once

#include <classload/export.hpp>

#include <compare>
#include <cstddef>
#include <functional>
#include <memory>

/// @cond
namespace classload::vm {
struct Access;
struct Anchor;
}  // namespace classload::vm

// Not for hosts: what Class, Object and Method have in common.
namespace classload::detail {

class CLASSLOAD_API Handle {
 protected:
  std::strong_ordering compare(const Handle& other) const noexcept;

 private:
  friend struct vm::Access;
  friend struct HandleHash;

  // The anchor keeps the target alive while the Runtime is, and may itself outlive both.
  std::shared_ptr<const vm::Anchor> anchor_;
  void* target_ = nullptr;
};

struct HandleHash {
  std::size_t operator()(const Handle& handle) const noexcept {
    return std::hash<void*>{}(handle.anchor_ ? handle.target_ : nullptr);
  }
};

}  // namespace classload::detail
/// @endcond
