#include "model/class_space.hpp"

#include <algorithm>

#include "model/runtime_class.hpp"

#include "model/loader.hpp"

namespace classload::vm {
namespace {

/// To save memory, only this many of the most recently loaded classes keep both the compressed and the parsed copy of
/// their file. Older classes keep just the parsed copy. See SharedFile.
constexpr std::size_t kRecentClasses = 1024;

}  // namespace

void ClassSpace::add(RuntimeClass& defined) {
  std::unique_lock lock(mutex_);
  contents_.classes.push_back(&defined);
  if (contents_.classes.size() <= kRecentClasses) return;
  RuntimeClass& older = *contents_.classes[contents_.classes.size() - kRecentClasses - 1];
  lock.unlock();
  older.file.shared().dropDeflated();
}

std::vector<RuntimeClass*> ClassSpace::classes() const {
  const std::lock_guard guard(mutex_);
  return contents_.classes;
}

Ref ClassSpace::retain(Ref object) {
  const std::lock_guard guard(mutex_);
  if (object != nullptr) contents_.retained.push_back(object);
  return object;
}

bool ClassSpace::outlives(const ClassSpace& other) const {
  return permanent_ || this == &other || (this == &loader_.space() && other.loader_.isAtOrBelow(loader_));
}

void ClassSpace::dependOn(ClassSpace& other) {
  if (other.isPermanent() || &other == this) return;
  const std::lock_guard guard(mutex_);
  contents_.dependencies.insert(&other);
}

void ClassSpace::declareDependency(ClassSpace& other) {
  const std::lock_guard guard(mutex_);
  std::vector<ClassSpace*>& declared = contents_.declaredDependencies;
  if (&other != this && std::ranges::find(declared, &other) == declared.end()) declared.push_back(&other);
}

std::vector<ClassSpace*> ClassSpace::declaredDependencies() const {
  const std::lock_guard guard(mutex_);
  return contents_.declaredDependencies;
}

}  // namespace classload::vm
