#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "heap/mutator.hpp"

// A thread that blocks while it is running holds up the next collection, and with it every other thread. So natives
// call the file system through systemCall(), and hold what has to be closed in an InUse.
namespace classload::vm {

/// Calls `function` in a SafeRegion. The arguments are worked out before the region begins.
template <class Function, class... Arguments>
auto systemCall(Mutator& mutator, const Function& function, Arguments&&... arguments) {
  const SafeRegion safe(mutator);
  return std::invoke(function, std::forward<Arguments>(arguments)...);
}

/// A running thread's share of an open file or the like; it may be null. The last share closes the file, which may
/// block, so the destructor gives the share up in a SafeRegion.
template <class T>
class InUse {
 public:
  InUse() = default;
  InUse(Mutator& user, std::shared_ptr<T> resource) : user_(&user), resource_(std::move(resource)) {}
  InUse(InUse&& other) noexcept = default;
  InUse& operator=(InUse&& other) noexcept {
    std::swap(user_, other.user_);
    resource_.swap(other.resource_);
    return *this;
  }
  ~InUse() {
    if (!resource_) return;
    const SafeRegion safe(*user_);
    resource_.reset();
  }

  explicit operator bool() const { return resource_ != nullptr; }
  T* get() const { return resource_.get(); }
  T* operator->() const { return get(); }
  /// Another share, for an owner that outlives the call.
  std::shared_ptr<T> share() const { return resource_; }

 private:
  Mutator* user_ = nullptr;
  std::shared_ptr<T> resource_;
};

}  // namespace classload::vm
