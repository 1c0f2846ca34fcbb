#include "runtime/stopper.hpp"

#include "heap/tracer.hpp"
#include "runtime/class_library.hpp"
#include "runtime/threads.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

std::string messageOf(const std::exception_ptr& exception) {
  try {
    std::rethrow_exception(exception);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of the host's";
  }
}

}  // namespace

void Stopper::dropCancellation() {
  Thread::Cancellation soft = Thread::Cancellation::Soft;
  thread_.cancellation_.compare_exchange_strong(soft, Thread::Cancellation::None);
}

void Stopper::dropIdleCancellation() {
  if (thread_.isCancelled() && thread_.levels().isPoolWorker() && !thread_.hasGuestFrames()) dropCancellation();
}

void Stopper::notice(bool isWaiting) {
  if (stop_ != nullptr) return;
  dropIdleCancellation();
  const std::optional<Breach> breach = thread_.levels().findBreach(isWaiting);
  if (!breach) return;
  if (thread_.isHalted()) throw LimitExceeded(breach->error);
  begin(std::make_unique<Stop>(thread_, *breach));
  if (stop_->cancelledCall) thread_.world().get<Threads>().cancelStartedBy(thread_, *stop_->cancelledCall);
}

void Stopper::begin(std::unique_ptr<Stop> stop) {
  stop->outer = std::move(stop_);
  stop_ = std::move(stop);
  thread_.isStopping_ = true;
  thread_.budget().refuel(0);
}

std::unique_ptr<Stop> Stopper::end() {
  std::unique_ptr<Stop> ended = std::move(stop_);
  stop_ = std::move(ended->outer);
  thread_.isStopping_ = stop_ != nullptr;
  if (ended->hasInterrupted()) thread_.world().get<ClassLibrary>().clearInterrupt(thread_);
  return ended;
}

bool Stopper::endIfOverAt(const Frame* frame) {
  if (!stop_->isOverAt(frame)) return false;
  Ref error = thread_.keep(stop_->error);
  const std::unique_ptr<Stop> ended = end();
  if (error != nullptr) spent_ = {error, thread_.identityHash(error), ended->cause};
  if (thread_.isInHostCall()) {
    thread_.levels().endVisit();
    return true;
  }
  thread_.levels().renew();
  if (ended->cancelledCall) dropCancellation();
  if (error != nullptr) thread_.world().get<Threads>().reportUncaught(thread_, ended->cause, ended->plugin.get());
  return true;
}

Ref Stopper::newError(std::string_view message) {
  const ExemptScope exempt(thread_);  // for the reserves of stack and heap
  return throwableOf(thread_, JavaException("java.lang.Error", std::string(message)));
}

void Stopper::makeError() {
  if (stop_->error != nullptr) return;
  const LocalScope scope(thread_);
  const LimitExceeded& limit = *stop_->limit;
  std::vector<StackFrame> trace;
  if (thread_.hasFrames()) {
    stop_->error = newError(limit.what());
    trace = thread_.world().get<ClassLibrary>().stackTraceOf(thread_, stop_->error);
  }
  stop_->cause = std::make_exception_ptr(LimitExceeded(limit.limit(), limit.what(), std::move(trace)));
}

void Stopper::strike() {
  makeError();
  stop_->noteStrike(thread_);
  std::rethrow_exception(stop_->cause);
}

void Stopper::poll(Poll where) {
  notice(false);
  if (stop_ == nullptr) return;
  if (thread_.isHalted()) throw LimitExceeded(Limit::Cancelled, "the program has ended");
  const LocalScope scope(thread_);
  JavaStack& stack = thread_.stack();
  if (!thread_.hasFrames()) strike();
  if (endIfOverAt(stack.top()) || stop_->sparesInitializer(thread_)) return;
  thread_.budget().refuel(0);
  if (stop_->strikesAt(*stack.top(), where)) strike();
  if (where != Poll::Return) return;
  if (stop_->refusesReturnTo(stack.top()[1])) {
    stack.pop();
    std::rethrow_exception(stop_->cause);
  }
  // A call that returns before it is struck fails all the same, and this is the last chance for a stack trace.
  const bool mayEndCall =
      stack.top()[1].isBoundary() && (stop_->code().contains(*stack.top()) || stack.frames().size() <= 2);
  if (mayEndCall && stop_->reach == Breach::Reach::Call) makeError();
  endIfOverAt(stack.top() + 1);
}

void Stopper::checkInWait() {
  notice(true);
  if (stop_ == nullptr) return;
  if (thread_.isHalted()) throw LimitExceeded(Limit::Cancelled, "the program has ended");
  const LocalScope scope(thread_);
  if (!thread_.hasFrames()) strike();
  if (endIfOverAt(thread_.stack().top()) || stop_->sparesInitializer(thread_)) return;
  if (stop_->strikesInWait() && !isParked_) strike();
}

void Stopper::atEntryOfEndedCode() {
  if (stop_ != nullptr || thread_.isInHostCall()) return;
  for (const Frame& caller : thread_.stack().frames().subspan(1)) {
    if (!caller.isBoundary() && !caller.code->method->owner->isJdkCode) return;
  }
  thread_.poll(Poll::Loop);
}

void Stopper::afterNative() {
  if (stop_->refusesReturnTo(*thread_.stack().top())) std::rethrow_exception(stop_->cause);
}

void Stopper::strikeIfCalledByStoppedCode() {
  if (thread_.isExemptFromLimits()) return;
  notice(true);
  if (stop_ != nullptr && stop_->isDueInCaller(thread_) && !stop_->sparesInitializer(thread_)) strike();
}

bool Stopper::parkUntil(const void* key, FunctionRef<bool()> isWoken, Deadline deadline) {
  const bool wasParked = std::exchange(isParked_, true);
  const ScopeExit leave([&] { isParked_ = wasParked; });
  bool hasWoken = false;
  const auto wakes = [&] { return hasWoken = isWoken(); };
  const auto isStopped = [&] {
    return stop_ != nullptr && !thread_.isExemptFromLimits() && !stop_->sparesInitializer(thread_);
  };
  if (!thread_.waitUntil(
          key, [&] { return wakes() || isStopped(); }, deadline) ||
      hasWoken)
    return false;
  if (thread_.waitUntil(key, wakes, std::min(deadline, Clock::now() + stop_->patience(thread_)))) return false;
  if (stop_ == nullptr || Clock::now() >= deadline) return false;
  stop_->noteInterrupt();
  return true;
}

bool Stopper::soften(const std::exception_ptr& exception) {
  if (!exception || thread_.isHalted() || thread_.world().get<Threads>().isClosing()) return false;
  const LocalScope scope(thread_);
  thread_.takePendingException();
  if (stop_ == nullptr || exception != stop_->cause || stop_->error == nullptr) {
    Ref error = newError(messageOf(exception));
    if (exception == spent_.cause) {
      spent_ = {error, thread_.identityHash(error), exception};
      thread_.setPendingException(error);
      return true;
    }
    if (stop_ == nullptr || stop_->callDepth < thread_.callDepth()) {
      begin(std::make_unique<Stop>(thread_, thread_.isInHostCall() ? Breach::Reach::Call : Breach::Reach::Task));
    }
    stop_->cause = exception;
    stop_->error = error;
    stop_->noteStrike(thread_);
  }
  thread_.budget().refuel(0);
  thread_.setPendingException(stop_->error);
  return true;
}

void Stopper::rethrowIfStop(Ref throwable) {
  if (stop_ != nullptr && throwable == stop_->error) std::rethrow_exception(stop_->cause);
  if (isSpentError(throwable)) std::rethrow_exception(spent_.cause);
}

void Stopper::runWhole(FunctionRef<void()> work) {
  const Stop* before = stop_.get();
  const int strikesBefore = before != nullptr ? before->strikes() : 0;
  work();
  if (stop_ != nullptr && stop_->strikes() != (stop_.get() == before ? strikesBefore : 0)) {
    std::rethrow_exception(stop_->cause);
  }
}

bool Stopper::isSpentError(Ref throwable) const {
  return throwable == spent_.address && thread_.identityHash(throwable) == spent_.hash;
}

Handlers Stopper::handlersFor(const Frame& frame, Ref& throwable) {
  if (thread_.isExemptFromLimits() && throwable != stop_->error) return Handlers::All;
  if (!stop_->hasStruck()) {
    if (endIfOverAt(&frame) || !stop_->code().contains(frame) || stop_->sparesInitializer(thread_))
      return Handlers::All;
    makeError();
    stop_->noteStrike(thread_);
  }
  if (stop_->replacesThrowableAt(frame)) throwable = thread_.keep(stop_->error);
  if (endIfOverAt(&frame)) return Handlers::All;
  stop_->noteUnwindingTo(frame);
  return throwable == stop_->error || stop_->isCleaningUpIn(frame) ? stop_->handlersOf(frame) : Handlers::All;
}

std::exception_ptr Stopper::finishCall() {
  if (stop_ == nullptr || stop_->callDepth < thread_.callDepth()) return nullptr;
  const std::unique_ptr<Stop> ended = end();
  abandonCall();
  return ended->cause ? ended->cause : std::make_exception_ptr(*ended->limit);
}

void Stopper::abandonCall() {
  while (stop_ != nullptr && stop_->callDepth >= thread_.callDepth()) end();
}

void Stopper::finishTask(std::exception_ptr failure) {
  if (const std::exception_ptr cause = finishCall(); !failure) failure = cause;
  if (failure && failure != spent_.cause) thread_.world().get<Threads>().reportUncaught(thread_, failure);
  spent_ = {};
}

void Stopper::traceRoots(Tracer& tracer) const {
  for (const Stop* stop = stop_.get(); stop != nullptr; stop = stop->outer.get()) tracer.mark(stop->error);
}

}  // namespace classload::vm
