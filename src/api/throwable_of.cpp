#include "api/access.hpp"
#include "runtime/throwable_link.hpp"

namespace classload {

std::optional<Object> throwableOf(const JavaException& error) {
  const vm::ThrowableLink* link = vm::ThrowableLink::of(error);
  const std::shared_ptr<vm::ThreadRegistry> threadRegistry = link != nullptr ? link->threadRegistry() : nullptr;
  if (!threadRegistry) return std::nullopt;
  try {
    return vm::enter(threadRegistry, [&](vm::Thread& thread) -> std::optional<Object> {
      if (vm::Ref throwable = link->object(thread)) return vm::handleOf(thread, throwable);
      return std::nullopt;
    });
  } catch (const RuntimeClosed&) {
    return std::nullopt;
  }
}

}  // namespace classload
