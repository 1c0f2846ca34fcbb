#include "loader/loading_lock.hpp"

#include "base/scope_exit.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/loaders.hpp"
#include "loader/tables.hpp"

namespace classload::vm {

void Claims::add(Claim& claim) {
  claim.next = first_;
  first_ = &claim;
}

bool Claims::tryToLock(Claim& claim) {
  const std::lock_guard guard(lock_);
  Claim* holder = nullptr;
  bool isReentry = false;
  for (Claim* other = first_; other != nullptr; other = other->next) {
    if (other->kind == Kind::Deriving || other->name != claim.name) continue;
    if (other->kind == Kind::Holding) holder = other;
    isReentry |= other->thread == claim.thread;
    claim.isContested |= other->isContested;
  }
  if (holder != nullptr && !isReentry) {
    holder->isAwaited = true;
    return false;
  }
  claim.kind = isReentry ? Kind::Following : Kind::Holding;
  add(claim);
  return true;
}

void Claims::contest(Claim& claim) {
  const std::lock_guard guard(lock_);
  claim.kind = Kind::Following;
  add(claim);
  for (Claim* each = first_; each != nullptr; each = each->next) each->isContested |= each->name == claim.name;
}

std::size_t Claims::tryToDerive(Claim& claim) {
  const std::lock_guard guard(lock_);
  std::size_t depth = 1;
  for (const Claim* other = first_; other != nullptr; other = other->next) {
    if (other->kind != Kind::Deriving || other->thread != claim.thread) continue;
    if (other->name == claim.name) return 0;
    ++depth;
  }
  add(claim);
  return depth;
}

bool Claims::remove(Claim& claim) {
  const std::lock_guard guard(lock_);
  Claim** link = &first_;
  while (*link != &claim) link = &(*link)->next;
  *link = claim.next;
  return claim.isAwaited;
}

std::string_view Claims::derivedBefore(const Claim& claim, std::size_t levels) const {
  const std::lock_guard guard(lock_);
  const Claim* earlier = &claim;
  while (levels > 0) {
    earlier = earlier->next;
    if (earlier->kind == Kind::Deriving && earlier->thread == claim.thread) --levels;
  }
  return earlier->name;
}

const Mutator* Claims::holderOf(std::string_view name) const {
  const std::lock_guard guard(lock_);
  for (const Claim* each = first_; each != nullptr; each = each->next) {
    if (each->kind == Kind::Holding && each->name == name) return each->thread;
  }
  return nullptr;
}

bool Claims::isContested(std::string_view name, const Mutator& thread) const {
  const std::lock_guard guard(lock_);
  for (const Claim* each = first_; each != nullptr; each = each->next) {
    if (each->isContested && each->thread == &thread && each->name == name) return true;
  }
  return false;
}

bool LockWaits::begin(const Mutator& waiter, const Claims& claims, std::string_view name) {
  const std::lock_guard guard(mutex_);
  const Mutator* holder = claims.holderOf(name);
  // A thread that has just got its lock still seems to wait for itself, so the steps are counted.
  for (std::size_t steps = 0; steps < waits_.size(); ++steps) {
    const auto wait = waits_.find(holder);
    if (wait == waits_.end()) break;
    holder = wait->second.claims->holderOf(wait->second.name);
    if (holder == &waiter) return false;
  }
  waits_[&waiter] = {&claims, name};
  return true;
}

void LockWaits::end(const Mutator& waiter) {
  const std::lock_guard guard(mutex_);
  waits_.erase(&waiter);
}

LoadingLock::LoadingLock(Mutator& mutator, Loader& loader, std::string_view name)
    : mutator_(mutator), claims_(loader.tables().claims), claim_{name, &mutator, Claims::Kind::Holding} {
  if (claims_.tryToLock(claim_)) return;
  LockWaits& waits = mutator.world().loaders->lockWaits();
  if (!waits.begin(mutator, claims_, name)) {
    claims_.contest(claim_);
    return;
  }
  const ScopeExit endWait([&] { waits.end(mutator); });
  mutator.waitUntil(&claims_, [&] { return claims_.tryToLock(claim_); });
}

LoadingLock::~LoadingLock() {
  if (claims_.remove(claim_)) mutator_.wakeAll(&claims_);
}

DerivationMark::DerivationMark(Mutator& mutator, Loader& loader, std::string_view name)
    : claims_(loader.tables().claims),
      claim_{name, &mutator, Claims::Kind::Deriving},
      depth_(claims_.tryToDerive(claim_)) {
  if (depth_ == 0) {
    throw ClassCircularityError(modifiedToUtf8(name),
                                concat(binaryName(name), " is its own supertype in loader \"", loader.name(), '"'));
  }
}

}  // namespace classload::vm
