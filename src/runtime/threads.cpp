#include "runtime/threads.hpp"

#include <list>
#include <system_error>

#include "base/errors.hpp"
#include "os/system_thread.hpp"
#include "runtime/thread_registry.hpp"

namespace classload::vm {
namespace {

/// Deeper recursion goes on in segments; see NativeStack.
constexpr std::size_t kNativeStackBytes = std::size_t{1} << 20;

}  // namespace

/// The system threads that were started and have not been joined yet.
class Threads::Started {
 public:
  explicit Started(UncaughtHandler onUncaught) : onUncaught_(std::move(onUncaught)) {}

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
    runStep(*attachment.thread, [&](Thread& thread) { launch.body(thread); });
    runStep(*attachment.thread, [&](Thread& thread) {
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

  void runStep(Thread& thread, FunctionRef<void(Thread&)> step) const {
    const Threads& threads = thread.world().get<Threads>();
    if (threads.isClosing()) return;
    try {
      const RunningRegion running(thread);
      const LocalScope scope(thread);
      thread.restartLimits();
      step(thread);
    } catch (...) {
      try {
        if (onUncaught_ && !threads.isClosing()) onUncaught_(std::current_exception());
      } catch (...) {  // NOLINT(bugprone-empty-catch): the last resort itself has failed, and the host must go on
      }
    }
  }

  UncaughtHandler onUncaught_;
  std::mutex mutex_;
  List running_;
  List finished_;
};

Threads::Threads(World& world, const ThreadLimits& limits, UncaughtHandler onUncaught)
    : threadRegistry_(std::make_shared<ThreadRegistry>(world, limits)),
      started_(std::make_unique<Started>(std::move(onUncaught))) {}

Threads::~Threads() { close(); }

void Threads::start(Thread& starter, Launch launch) {
  {
    const SafeRegion safe(starter);
    started_->joinFinished();
  }
  std::unique_ptr<AttachedThread> attachment(
      new AttachedThread{.threadRegistry = threadRegistry_, .depth = 1, .holdsUpExit = !launch.isDaemon});
  threadRegistry_->admit(*attachment, launch.role, launch.stackBytes);
  attachment->thread->object = launch.object;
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

void Threads::cancelAll() {
  forEach([](Thread& thread) {
    if (thread.role() != Thread::Role::JdkService) thread.cancel();
  });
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
