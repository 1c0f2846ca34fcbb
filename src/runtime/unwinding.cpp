#include "runtime/unwinding.hpp"

#include "link/resolution.hpp"
#include "runtime/monitors.hpp"
#include "runtime/rethrowing_handlers.hpp"
#include "runtime/stopper.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

constexpr std::int64_t kThrowInstructions = 100;

/// If the class that a handler names cannot be resolved, that error takes the throwable's place, as on HotSpot.
std::optional<std::size_t> findHandler(Thread& thread, const Frame& frame, Ref& throwable, const auto& mayCatch) {
  const MethodBody& body = *frame.code->body;
  if (body.handlers.empty()) return std::nullopt;
  std::uint16_t offset = body.bytecodeOffsetOf(frame);
  for (const ExceptionHandler& handler : body.handlers) {
    if (offset < handler.start || offset >= handler.end || !mayCatch(handler)) continue;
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

bool anyHandler(const ExceptionHandler& /*handler*/) { return true; }

/// In the stopped code, only what cleans up runs.
[[gnu::noinline]] std::optional<std::size_t> findHandlerInStop(Thread& thread, const Frame& frame, Ref& throwable) {
  const Handlers allowed = thread.stopper().handlersFor(frame, throwable);
  if (allowed == Handlers::None || frame.code->body == nullptr) return std::nullopt;
  if (allowed == Handlers::All) return findHandler(thread, frame, throwable, anyHandler);

  Stop& stop = *thread.stopper().current();
  if (throwable != stop.error) {
    const auto isPartOfCleanUp = [&](const ExceptionHandler& handler) {
      return stop.isInsideCleanUp(frame, handler.start);
    };
    if (const std::optional<std::size_t> inner = findHandler(thread, frame, throwable, isPartOfCleanUp)) return inner;
    throwable = thread.keep(stop.error);
  }
  const std::optional<std::size_t> found = findHandler(thread, frame, throwable, [&](const ExceptionHandler& handler) {
    return handler.catchType == 0 || alwaysRethrows(*frame.code->method, handler.handler);
  });
  if (found) stop.noteCleanUp(frame, frame.code->body->handlers[*found].handler);
  return found;
}

}  // namespace

bool unwindToHandler(Thread& thread) {
  const LocalScope scope(thread);
  // Resolving a handler's class may run Java code, which must find nothing pending.
  Ref throwable = thread.keep(thread.takePendingException());
  thread.charge(kThrowInstructions);
  for (JavaStack& stack = thread.stack();; stack.pop()) {
    Frame& frame = *stack.top();
    const MethodBody* body = frame.code->body;
    std::optional<std::size_t> handler;
    if (thread.isStopping()) [[unlikely]] {
      handler = findHandlerInStop(thread, frame, throwable);
    } else if (body != nullptr) {
      handler = findHandler(thread, frame, throwable, anyHandler);
    }
    if (handler) {
      body->enterHandler(thread, frame, *handler, throwable);
      return true;
    }
    if (frame.isBoundary()) break;
    if (body != nullptr) body->abandon(thread, frame);
    Monitors::releaseFrom(thread, &frame);
  }
  thread.setPendingException(throwable);
  return false;
}

}  // namespace classload::vm
