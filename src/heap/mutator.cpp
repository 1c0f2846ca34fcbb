#include "heap/mutator.hpp"

#include "base/errors.hpp"
#include "base/scope_exit.hpp"
#include "heap/heap.hpp"
#include "heap/object_copy.hpp"
#include "heap/safepoints.hpp"
#include "heap/waiting_room.hpp"

namespace classload::vm {

Mutator::Mutator(World& world, std::uint32_t id)
    : world_(world), stopRequested_(&world.get<Heap>().safepoints_->request()), hashState_(id * 0x9E3779B9U | 1U) {}

void Mutator::joinHeap() { world_.get<Heap>().safepoints_->add(*this); }
void Mutator::leaveHeap() { world_.get<Heap>().safepoints_->remove(*this); }

void Mutator::traceRoots(Tracer& tracer) {
  if (!tracer.wantsLocalsOf(*this)) return;
  for (Ref object : localRoots_) tracer.mark(object);
  for (ClassSpace* space : localSpaces_) tracer.mark(*space);
}

std::byte* Mutator::allocateSlowly(std::size_t bytes) { return world_.get<Heap>().allocate(*this, bytes); }

Ref Mutator::allocateArray(RuntimeClass& arrayType, std::int32_t length) {
  if (length < 0) throwJava("java.lang.NegativeArraySizeException", concat(length));
  if (length > INT32_MAX - 2) world_.get<Heap>().throwOutOfMemory("Requested array size exceeds VM limit");
  Ref array = allocate(arrayType, kArrayDataOffset + std::size_t{arrayType.elementSize} * length);
  storeField(array, kArrayLengthOffset, length);
  return array;
}

Ref Mutator::shallowCopy(Ref original) {
  Ref copy = keep(allocate(original->type(), original->sizeInBytes()));
  copyContents(original, copy);
  return copy;
}

std::int32_t Mutator::identityHash(Ref object) {
  std::uint32_t hash = object->hashWord().load(std::memory_order_relaxed);
  while (hash == 0) {
    hashState_ ^= hashState_ << 13U;  // xorshift
    hashState_ ^= hashState_ >> 17U;
    hashState_ ^= hashState_ << 5U;
    if (object->hashWord().compare_exchange_strong(hash, hashState_ >> 1U)) hash = hashState_ >> 1U;
  }
  return static_cast<std::int32_t>(hash);
}

void Mutator::yieldToStop() {
  for (; stopRequested_->load(); running_ = true) {
    becomeSafe();
    world_.get<Heap>().safepoints_->awaitEndOfStop();
  }
}

void Mutator::reportSafe() { world_.get<Heap>().safepoints_->reportSafe(); }

void Mutator::safepoint() { yieldToStop(); }

bool Mutator::waitUntil(const void* key, FunctionRef<bool()> ready, Deadline deadline) {
  if (ready()) return true;
  WaitingRoom& room = *world_.get<Heap>().waitingRoom_;
  room.add(key, *this);
  ++waitDepth_;
  const ScopeExit leave([&] {
    room.remove(key, *this);
    if (--waitDepth_ != 0) wake();  // this wait may have taken the outer one's wake-up
  });
  while (!ready()) {
    checkLimits();
    if (deadline != kNever && Clock::now() >= deadline) return false;
    sleepUntil(std::min(deadline, waitLimit()));
    afterWaiting();
  }
  return true;
}

bool Mutator::waitForDescriptor(os::DescriptorWatch watch, const void* key, FunctionRef<bool()> isOver,
                                Deadline deadline) {
  WaitingRoom& room = *world_.get<Heap>().waitingRoom_;
  room.add(key, *this);
  const ScopeExit leave([&] {
    room.remove(key, *this);
    if (waitDepth_ != 0) wake();  // as in waitUntil()
  });
  checkLimits();
  if (isOver()) return false;
  const bool isReady = sleepOn(watch, std::min(deadline, waitLimit()));
  afterWaiting();
  if (!isReady) checkLimits();
  return isReady;
}

// The wake-up lives for one sleep, so that a thread which is not waiting holds no descriptor.
bool Mutator::sleepOn(os::DescriptorWatch watch, Deadline deadline) {
  const SafeRegion safe(*this);
  const os::WakeUp wakeUp;
  std::unique_lock guard(sleepMutex_);
  if (std::exchange(woken_, false)) return false;
  descriptorWakeUp_ = &wakeUp;
  guard.unlock();
  const bool isReady = wakeUp.await(watch, deadline == kNever ? std::nullopt : std::optional(deadline - Clock::now()));
  guard.lock();
  descriptorWakeUp_ = nullptr;
  woken_ = false;
  return isReady;
}

void Mutator::sleepUntil(Deadline deadline) {
  const SafeRegion safe(*this);
  std::unique_lock guard(sleepMutex_);
  if (deadline == kNever) {
    wakeUp_.wait(guard, [&] { return woken_; });
  } else {
    wakeUp_.wait_until(guard, deadline, [&] { return woken_; });
  }
  woken_ = false;
}

void Mutator::wakeAll(const void* key) { world_.get<Heap>().waitingRoom_->wakeAll(key); }

void Mutator::wake() {
  const std::lock_guard guard(sleepMutex_);
  woken_ = true;
  wakeUp_.notify_one();
  if (descriptorWakeUp_ != nullptr) descriptorWakeUp_->send();
}

void Mutator::publish(const Event& event) {
  recurse([&] {
    const SafeRegion safe(*this);
    world_.events.publish(event);
  });
}

}  // namespace classload::vm
