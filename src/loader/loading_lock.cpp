#include "loader/loading_lock.hpp"

#include "base/scope_exit.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/loaders.hpp"
#include "loader/tables.hpp"

namespace classload::vm {

void LoadsUnderWay::add(Load& load) {
  load.next = first_;
  first_ = &load;
}

bool LoadsUnderWay::tryToLock(Load& load) {
  const std::lock_guard guard(lock_);
  Load* holder = nullptr;
  bool isReentry = false;
  for (Load* other = first_; other != nullptr; other = other->next) {
    if (other->kind == Kind::Deriving || other->name != load.name) continue;
    if (other->kind == Kind::Holding) holder = other;
    isReentry |= other->thread == load.thread;
    load.isContested |= other->isContested;
  }
  if (holder != nullptr && !isReentry) {
    holder->isAwaited = true;
    return false;
  }
  load.kind = isReentry ? Kind::Following : Kind::Holding;
  add(load);
  return true;
}

void LoadsUnderWay::contest(Load& load) {
  const std::lock_guard guard(lock_);
  load.kind = Kind::Following;
  add(load);
  for (Load* each = first_; each != nullptr; each = each->next) each->isContested |= each->name == load.name;
}

std::size_t LoadsUnderWay::tryToDerive(Load& load) {
  const std::lock_guard guard(lock_);
  std::size_t depth = 1;
  for (const Load* other = first_; other != nullptr; other = other->next) {
    if (other->kind != Kind::Deriving || other->thread != load.thread) continue;
    if (other->name == load.name) return 0;
    ++depth;
  }
  add(load);
  return depth;
}

bool LoadsUnderWay::remove(Load& load) {
  const std::lock_guard guard(lock_);
  Load** link = &first_;
  while (*link != &load) link = &(*link)->next;
  *link = load.next;
  return load.isAwaited;
}

std::string_view LoadsUnderWay::derivedBefore(const Load& load, std::size_t levels) const {
  const std::lock_guard guard(lock_);
  const Load* earlier = &load;
  while (levels > 0) {
    earlier = earlier->next;
    if (earlier->kind == Kind::Deriving && earlier->thread == load.thread) --levels;
  }
  return earlier->name;
}

const Mutator* LoadsUnderWay::holderOf(std::string_view name) const {
  const std::lock_guard guard(lock_);
  for (const Load* each = first_; each != nullptr; each = each->next) {
    if (each->kind == Kind::Holding && each->name == name) return each->thread;
  }
  return nullptr;
}

bool LoadsUnderWay::isContested(std::string_view name, const Mutator& thread) const {
  const std::lock_guard guard(lock_);
  for (const Load* each = first_; each != nullptr; each = each->next) {
    if (each->isContested && each->thread == &thread && each->name == name) return true;
  }
  return false;
}

bool LockWaits::begin(const Mutator& waiter, const LoadsUnderWay& loads, std::string_view name) {
  const std::lock_guard guard(mutex_);
  const Mutator* holder = loads.holderOf(name);
  // A thread that has just got its lock still seems to wait for itself. Counting the steps keeps this walk finite.
  for (std::size_t steps = 0; steps < waits_.size(); ++steps) {
    const auto wait = waits_.find(holder);
    if (wait == waits_.end()) break;
    holder = wait->second.loads->holderOf(wait->second.name);
    if (holder == &waiter) return false;
  }
  waits_[&waiter] = {&loads, name};
  return true;
}

void LockWaits::end(const Mutator& waiter) {
  const std::lock_guard guard(mutex_);
  waits_.erase(&waiter);
}

LoadingLock::LoadingLock(Mutator& mutator, Loader& loader, std::string_view name)
    : mutator_(mutator), loads_(tablesOf(loader).loads), load_{name, &mutator, LoadsUnderWay::Kind::Holding} {
  if (loads_.tryToLock(load_)) return;
  LockWaits& waits = mutator.world().get<Loaders>().lockWaits();
  if (!waits.begin(mutator, loads_, name)) {
    loads_.contest(load_);
    return;
  }
  const ScopeExit endWait([&] { waits.end(mutator); });
  const auto describe = [&] {
    return concat("the loading of ", binaryName(name), " by loader \"", loader.name(), '"');
  };
  const auto holder = [&] { return loads_.holderOf(name); };
  mutator.waitForLock({describe, holder}, &loads_, [&] { return loads_.tryToLock(load_); });
}

LoadingLock::~LoadingLock() {
  if (loads_.remove(load_)) mutator_.wakeAll(&loads_);
}

DerivationMark::DerivationMark(Mutator& mutator, Loader& loader, std::string_view name)
    : loads_(tablesOf(loader).loads),
      load_{name, &mutator, LoadsUnderWay::Kind::Deriving},
      depth_(loads_.tryToDerive(load_)) {
  if (depth_ == 0) {
    throw ClassCircularityError(modifiedToUtf8(name),
                                concat(binaryName(name), " is its own supertype in loader \"", loader.name(), '"'));
  }
}

}  // namespace classload::vm
