#include "model/class_space.hpp"

namespace classload::vm {

void ClassSpace::add(RuntimeClass& defined) {
  const std::lock_guard guard(mutex_);
  classes_.push_back(&defined);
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
