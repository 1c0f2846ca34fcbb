#include "runtime/unwinding.hpp"

#include "link/resolution.hpp"
#include "runtime/monitors.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::int64_t kThrowInstructions = 100;

/// If the class that a handler names cannot be resolved, that error takes the throwable's place, as on HotSpot.
std::optional<std::size_t> findHandler(Thread& thread, const Frame& frame, Ref& throwable) {
  const MethodBody& body = *frame.code->body;
  if (body.handlers.empty()) return std::nullopt;
  std::uint16_t offset = body.bytecodeOffsetOf(frame);
  for (const ExceptionHandler& handler : body.handlers) {
    if (offset < handler.start || offset >= handler.end) continue;
    try {
      if (handler.catchType == 0 ||
          throwable->type().isSubclassOf(resolveClass(thread, *frame.code->method->owner, handler.catchType))) {
        return &handler - body.handlers.data();
      }
    } catch (const JavaException& error) {
      throwable = throwableOf(thread, error);
      offset = handler.handler;
    }
  }
  return std::nullopt;
}

}  // namespace

bool unwindToHandler(Thread& thread) {
  const LocalScope scope(thread);
  // Resolving a handler's class may run Java code, which must find nothing pending.
  Ref throwable = thread.keep(thread.takePendingException());
  thread.charge(kThrowInstructions);
  for (JavaStack& stack = thread.stack(); !stack.top()->isBoundary(); stack.pop()) {
    Frame& frame = *stack.top();
    if (const MethodBody* body = frame.code->body) {
      if (const std::optional<std::size_t> handler = findHandler(thread, frame, throwable)) {
        body->enterHandler(thread, frame, *handler, throwable);
        return true;
      }
      body->abandon(thread, frame);
    }
    Monitors::releaseFrom(thread, &frame);
  }
  thread.setPendingException(throwable);
  return false;
}

}  // namespace classload::vm
