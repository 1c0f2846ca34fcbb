#include "jdk/boot/once.hpp"

#include "loader/loaders.hpp"

namespace classload::vm {

bool Once::run(Thread& thread, FunctionRef<void()> stage) {
  if (isDone()) return true;
  if (runner_ == &thread) return false;
  const auto describe = [] { return std::string("a stage of the JDK's start-up"); };
  const auto holder = [&] { return runner_.load(); };
  thread.waitForLock({describe, holder}, this, [&] {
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
  return publishOnce(object_, [&] {
    const ExemptScope exempt(thread);
    return thread.world().get<Loaders>().bootstrap().space().retain(make());
  });
}

}  // namespace classload::vm
