#include "jni/environment.hpp"

#include <list>

#include "jni/function_table.hpp"
#include "jni/jni_runtime.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/stopper.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

// These are plain values, because libraries detach their threads after thread-local objects have been destroyed.
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
thread_local std::list<Environment>* ownEnvironments = nullptr;
thread_local bool isOwnThreadEnding = false;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

struct EnvironmentsEnd {
  ~EnvironmentsEnd() {
    isOwnThreadEnding = true;
    // The Runtime ends a thread's Java object by itself at this time.
    for (Environment& each : *ownEnvironments) each.attachment.hasMadeThreadObject = false;
    Environment::dropUnused();
  }
};

std::string describeStop(const std::exception_ptr& stop) {
  try {
    std::rethrow_exception(stop);
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "an exception of the host's";
  }
}

}  // namespace

Environment::Environment(std::shared_ptr<JniRuntime> runtime) : JNIEnv{&functionTable()}, runtime_(std::move(runtime)) {
  runtime_->enlist(*this);
}

Environment::~Environment() { runtime_->delist(*this); }

Environment* Environment::find(const JniRuntime& runtime) {
  if (ownEnvironments == nullptr) return nullptr;
  for (Environment& each : *ownEnvironments) {
    if (each.runtime_.get() == &runtime) return &each;
  }
  return nullptr;
}

Environment& Environment::of(JniRuntime& runtime) {
  if (Environment* known = find(runtime)) return *known;
  if (ownEnvironments == nullptr) ownEnvironments = new std::list<Environment>;
  thread_local const EnvironmentsEnd atThreadEnd;
  ownEnvironments->remove_if(
      [](const Environment& each) { return each.runtime_->hasEnded() && each.attachment.through == nullptr; });
  return ownEnvironments->emplace_back(runtime.shared_from_this());
}

bool Environment::isThreadEnding() { return isOwnThreadEnding; }

void Environment::dropUnused() {
  ownEnvironments->remove_if([](const Environment& each) { return !each.isInUse(); });
  if (ownEnvironments->empty()) delete std::exchange(ownEnvironments, nullptr);
}

Ref Environment::runNative(Thread& thread, Loader* loader, FunctionRef<void()> work) {
  locals.pushFrame();
  Stay stay{.loader = loader, .findsClasses = loader != nullptr, .frames = locals.depth(), .outer = stay_};
  stay_ = &stay;
  const ScopeExit leave([&, outer = std::exchange(thread_, &thread)] {
    locals.popTo(stay.frames - 1);
    stay_ = stay.outer;
    thread_ = outer;
  });
  work();
  if (stay.stop) std::rethrow_exception(stay.stop);
  return thread.keep(stay.pending);
}

void Environment::serve(FunctionRef<void()> function) noexcept {
  if (thread_ == nullptr) {
    try {
      serveFromOutside(function);
    } catch (...) {
      stay_->stop = std::current_exception();  // the Runtime is closing, and ExceptionCheck says so from now on
    }
    return;
  }
  const RunningRegion running(*thread_);
  const LocalScope scope(*thread_);
  try {
    serveInside(function);
  } catch (...) {
    holdStop(std::current_exception());
  }
}

void Environment::serveInside(FunctionRef<void()> function) {
  try {
    function();
  } catch (const JavaException& error) {
    stay_->pending = throwableOf(*thread_, error);
  }
}

void Environment::holdStop(const std::exception_ptr& stop) {
  stay_->stop = stop;
  try {
    if (thread_->stopper().soften(stop)) stay_->pending = thread_->takePendingException();
  } catch (...) {  // NOLINT(bugprone-empty-catch): with no object to show, ExceptionCheck still tells of the stop
  }
}

/// Each function is a call from the host of its own. No caller waits for a stop, so it goes to `onUncaught`.
void Environment::serveFromOutside(FunctionRef<void()> function) {
  const auto enter = [&](FunctionRef<void()> work) {
    runtime_->enter([&](Thread& thread) {
      thread_ = &thread;
      const ScopeExit leave([&] { thread_ = nullptr; });
      serveInside(work);
    });
  };
  std::exception_ptr stop;
  try {
    enter(function);
    return;
  } catch (...) {
    stop = std::current_exception();
  }
  enter([&] {
    const Loader* loader = stay_->loader;
    const PluginState* plugin = loader != nullptr ? loader->plugin() : nullptr;
    if (loader != nullptr) thread_->keep(stay_->loader->space());
    thread_->world().get<Threads>().reportUncaught(*thread_, stop, plugin);
    throwJava("java.lang.Error", describeStop(stop));
  });
}

Ref Environment::require(jobject reference) const { return requireNonNull(objectOf(reference)); }

RuntimeClass& Environment::requireClass(jclass reference) const {
  Ref mirror = require(reference);
  if (mirror->type().kind != ObjectKind::Mirror) {
    throwJava("java.lang.IllegalArgumentException", concat("JNI needs a class, not a ", mirror->type().binaryName()));
  }
  return classOf(mirror);
}

void Environment::trace(Tracer& tracer) const {
  locals.trace(tracer);
  for (const Stay* stay = stay_; stay != nullptr; stay = stay->outer) tracer.mark(stay->pending);
}

}  // namespace classload::vm
