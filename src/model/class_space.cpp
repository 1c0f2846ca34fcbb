#include "model/class_space.hpp"

#include "model/runtime_class.hpp"

namespace classload::vm {
namespace {

/// So many of the latest classes may keep their files in both forms, in case they are linked ahead: see KeptFile.
constexpr std::size_t kRecentClasses = 1024;

}  // namespace

void ClassSpace::add(RuntimeClass& defined) {
  std::unique_lock lock(mutex_);
  classes_.push_back(&defined);
  if (classes_.size() <= kRecentClasses) return;
  RuntimeClass& older = *classes_[classes_.size() - kRecentClasses - 1];
  lock.unlock();
  older.file.dropDeflated();
}

std::vector<RuntimeClass*> ClassSpace::classes() const {
  const std::lock_guard guard(mutex_);
  return classes_;
}

Ref ClassSpace::retain(Ref object) {
  const std::lock_guard guard(mutex_);
  if (object != nullptr) retained_.push_back(object);
  return object;
}

void ClassSpace::dependOn(ClassSpace& other) {
  if (other.isPermanent() || &other == this) return;
  const std::lock_guard guard(mutex_);
  dependencies_.insert(&other);
}

}  // namespace classload::vm
