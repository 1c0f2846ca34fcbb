#include "runtime/threads.hpp"

#include <list>
#include <system_error>

#include "base/errors.hpp"
#include "heap/stores.hpp"
#include "model/plugin_state.hpp"
#include "os/system_thread.hpp"
#include "runtime/stopper.hpp"
#include "runtime/thread_registry.hpp"

namespace classload::vm {
namespace {

/// Deeper recursion goes on in segments; see NativeStack.
constexpr std::size_t kNativeStackBytes = std::size_t{1} << 20;

}  // namespace

/// The system threads that were started and have not been joined yet.
class Threads::Started {
 public:
  /// Takes `attachment` unless it throws.
  void spawn(std::unique_ptr<AttachedThread>& attachment, Launch launch) {
    const std::lock_guard guard(mutex_);
    const auto entry = running_.emplace(running_.end());
    try {
      *entry = os::SystemThread(
          [this, entry, taken = attachment.get(), launch = std::move(launch)]() mutable {
            main(std::unique_ptr<AttachedThread>(taken), std::move(launch), entry);
          },
          kNativeStackBytes);
      static_cast<void>(attachment.release());
    } catch (const std::system_error& error) {
      running_.erase(entry);
      throwJava("java.lang.OutOfMemoryError", concat("unable to create native thread: ", error.what()));
    }
  }

  void joinFinished() {
    List finished;
    {
      const std::lock_guard guard(mutex_);
      finished.swap(finished_);
    }
    for (os::SystemThread& each : finished) each.join();
  }

 private:
  using List = std::list<os::SystemThread>;

  void main(std::unique_ptr<AttachedThread> owned, Launch launch, List::iterator entry) {
    os::blockAsynchronousSignals();
    AttachedThread& attachment = *owned;
    ThreadRegistry::adopt(std::move(owned));
    Thread& thread = *attachment.thread;
    const Threads& threads = thread.world().get<Threads>();
    threads.runTask(thread, [&] {
      attachment.threadRegistry->nameOwnThread(thread);
      thread.checkLimits();  // a thread that is cancelled from the start runs no code, and so starts no other
      launch.body(thread);
    });
    threads.runTask(thread, [&] {
      const ExemptScope exempt(thread);
      if (launch.epilogue) launch.epilogue(thread);
    });
    launch = {};
    {
      const std::lock_guard guard(mutex_);
      finished_.splice(finished_.end(), running_, entry);
    }
    // From here on, the Runtime and this object may be gone.
    attachment.threadRegistry->dismiss(attachment);
    attachment.threadRegistry->leave(attachment);
  }

  std::mutex mutex_;
  List running_;
  List finished_;
};

Threads::Threads(World& world, const Limits& limits, UncaughtHandler onUncaught)
    : onUncaught_(std::move(onUncaught)),
      threadRegistry_(std::make_shared<ThreadRegistry>(world, callLimitsOf(limits), limits.threads)),
      started_(std::make_unique<Started>()) {}

Threads::~Threads() { close(); }

Limits Threads::withDefaults(Limits limits) const {
  const CallLimits filled = callLimitsOf(limits).orElse(threadRegistry_->callLimits());
  limits.instructions = filled.instructions;
  limits.callTime = filled.callTime;
  limits.stackBytes = filled.stackBytes;
  return limits;
}

void Threads::runTask(Thread& thread, FunctionRef<void()> task) const {
  if (isClosing()) return;
  const RunningRegion running(thread);
  const LocalScope scope(thread);
  std::exception_ptr failure;
  try {
    thread.restartLimits();
    task();
  } catch (...) {
    failure = std::current_exception();
  }
  thread.stopper().finishTask(failure);
  if (thread.owner() != nullptr) thread.levels().finish();
}

bool Threads::hasUncaughtHandler(const Thread& thread) const {
  return onUncaught_ || (thread.owner() != nullptr && thread.owner()->options.onUncaught);
}

void Threads::reportUncaught(Thread& thread, const std::exception_ptr& error, const PluginState* plugin) const {
  if (isClosing() || thread.isHalted()) return;
  if (plugin == nullptr) plugin = thread.owner();
  if (plugin != nullptr && plugin->isEndingThreads) return;  // its StopReport tells
  const UncaughtHandler& handler =
      plugin != nullptr && plugin->options.onUncaught ? plugin->options.onUncaught : onUncaught_;
  const SafeRegion safe(thread);
  try {
    if (handler) handler(error);
  } catch (...) {  // NOLINT(bugprone-empty-catch): the last resort itself has failed, and the host must go on
  }
}

void Threads::start(Thread& starter, Launch launch) {
  {
    const SafeRegion safe(starter);
    started_->joinFinished();
  }
  std::unique_ptr<AttachedThread> attachment(
      new AttachedThread{.threadRegistry = threadRegistry_, .holdsUpExit = !launch.isDaemon});
  threadRegistry_->admit(*attachment, launch.kind, launch.stackBytes);
  const bool isPartOfCall =
      launch.kind.role == Thread::Role::Guest && !launch.kind.isShared && !starter.levels().isInCleanUp();
  if (launch.isPoolWorker) attachment->thread->levels().becomePoolWorker();
  threadRegistry_->inherit(*attachment->thread, starter, isPartOfCall);
  // A cancelled call may still start threads while it unwinds.
  if (const Stop* stop = starter.stopper().current(); isPartOfCall && stop != nullptr && stop->cancelledCall) {
    cancelStartedBy(starter, *stop->cancelledCall);
  }
  storeValue(&attachment->thread->object, launch.object);  // the thread is listed already
  if (launch.object != nullptr) launch.object->setPeer(attachment->thread.get());
  try {
    started_->spawn(attachment, std::move(launch));
  } catch (...) {
    threadRegistry_->dismiss(*attachment);
    throw;
  }
}

void Threads::withThread(Ref object, FunctionRef<void(Thread&)> action) { threadRegistry_->withThread(object, action); }
void Threads::forEach(FunctionRef<void(Thread&)> action) { threadRegistry_->forEach(action); }

void Threads::awaitNonDaemons(Thread& waiter, FunctionRef<bool()> stop) {
  waiter.waitUntil(this, [&] { return stop() || !threadRegistry_->hasNonDaemons(); });
}

void Threads::cancelCalls() { threadRegistry_->cancelCalls(nullptr); }

void Threads::cancelCalls(PluginState& plugin) {
  ++plugin.cancellations;
  threadRegistry_->cancelCalls(&plugin);
  wakeAll();
}

void Threads::cancelStartedBy(const Thread& caller, std::uint64_t callNumber) {
  threadRegistry_->cancelStartedBy({caller.id(), callNumber}, caller.levels().pluginOfCall(callNumber));
}

void Threads::haltAll() {
  forEach([](Thread& thread) {
    if (thread.role() != Thread::Role::JdkService) thread.cancel(Thread::Cancellation::Halt);
  });
}

void Threads::wakeAll() {
  forEach([](Thread& thread) { thread.wake(); });
}

void Threads::close() {
  threadRegistry_->close();
  started_->joinFinished();
  ThreadRegistry::forgetDismissed();
}

bool Threads::isClosing() const { return threadRegistry_->isClosing(); }

bool Threads::closeLaterIfInside(std::shared_ptr<void> owner) {
  AttachedThread* own = threadRegistry_->ownAttachment();
  if (own == nullptr || !own->inside) return false;
  own->dropWhenOutside = std::move(owner);
  threadRegistry_->beginClosing();
  return true;
}

}  // namespace classload::vm
