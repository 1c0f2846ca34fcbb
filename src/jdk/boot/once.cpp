#include "jdk/boot/once.hpp"

#include "loader/loaders.hpp"

namespace classload::vm {

bool Once::run(Thread& thread, FunctionRef<void()> stage) {
  if (isDone()) return true;
  if (runner_ == &thread) return false;
  thread.waitUntil(this, [&] {
    const Thread* none = nullptr;
    return runner_.compare_exchange_strong(none, &thread);
  });
  const auto leave = [&] {
    runner_ = nullptr;
    thread.wakeAll(this);
  };
  try {
    const ExemptScope exempt(thread);
    const LocalScope scope(thread);
    if (!isDone()) stage();
    done_ = true;
  } catch (...) {
    leave();
    throw;
  }
  leave();
  return true;
}

Ref LazyObject::get(Thread& thread, FunctionRef<Ref()> make) {
  Ref first = object_.load(std::memory_order_acquire);
  if (first != nullptr) return first;
  const ExemptScope exempt(thread);
  Ref made = thread.world().loaders->bootstrap().space().retain(make());
  return object_.compare_exchange_strong(first, made) ? made : first;
}

}  // namespace classload::vm
