#include "jdk/lang/finalizers.hpp"

#include <algorithm>

#include "jdk/boot/start_up.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/finalization.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

/// A queue is stuck once a finalizer has taken this long.
constexpr std::chrono::seconds kPatienceWithFinalizer{1};

bool hasEnded(const PluginState* plugin) { return plugin != nullptr && plugin->hasEnded(); }

void callFinalizer(Thread& thread, Ref object) {
  thread.prepare();
  if (thread.object == nullptr) attachThreadObject(thread, "Finalizer");
  thread.world().get<ClassLibrary>().clearInterrupt(thread);  // the last finalizer may have left one
  try {
    call(thread, *finalizerOf(object->type()), object);
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): JLS 12.6 has them ignored
  }
}

}  // namespace

void Jdk::registerFinalizer(Thread& thread, Ref object) { startUp().finalizers.add(thread, object); }

void Finalizers::add(Thread& thread, Ref object) {
  if (finalizerOf(object->type()) == nullptr) return;
  PluginState* plugin = object->type().loader().plugin();
  if (plugin == nullptr) plugin = thread.owningPlugin();
  const std::lock_guard guard(mutex_);
  watched_.push_back({object, plugin != nullptr ? plugin->weak_from_this() : std::weak_ptr<PluginState>()});
  isInUse_.store(true, std::memory_order_relaxed);
}

/// What a plug-in that has ended made of shared classes is finalized with the objects of no plug-in.
Finalizers::Queue& Finalizers::queueOf(const std::shared_ptr<PluginState>& plugin) {
  if (hasEnded(plugin.get())) return queueOf(nullptr);
  const auto found = std::ranges::find(queues_, plugin, &Queue::plugin);
  return found != queues_.end() ? *found : queues_.emplace_back(Queue{plugin});
}

void Finalizers::findDue(Tracer& tracer) {
  for (Queue& queue : queues_) {
    if (!hasEnded(queue.plugin.get())) continue;
    for (; !queue.due.empty(); queue.due.pop_front()) queueOf(nullptr).due.push_back(queue.due.front());
  }
  const auto unreached = std::partition(watched_.begin(), watched_.end(),
                                        [&](const Finalizable& each) { return tracer.isLive(each.object); });
  for (auto left = watched_.end() - unreached; left > 0; --left) {
    queueOf(watched_.back().plugin.lock()).due.push_back(watched_.back().object);
    watched_.pop_back();
  }
  for (Queue& queue : queues_) {
    std::erase_if(queue.due, [&](Ref object) {
      return hasEnded(object->type().loader().plugin()) || tracer.wouldKeepEndedPlugin(object);
    });
  }
  // The collection keeps every plug-in's state, so none is destroyed here.
  queues_.remove_if([](const Queue& queue) { return queue.due.empty() && !queue.isServed; });
}

void Finalizers::traceWaiting(Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  if (!tracer.wantsNames()) findDue(tracer);
  tracer.nameRoots("an object that waits for its finalizer");
  for (const Queue& queue : queues_) {
    tracer.chargeRootsTo(queue.plugin.get());
    for (Ref object : queue.due) tracer.mark(object);
  }
  tracer.chargeRootsTo(nullptr);
}

void Finalizers::afterCollection(Mutator& mutator) {
  std::vector<Queue*> unserved;
  {
    const std::lock_guard guard(mutex_);
    unserved.reserve(queues_.size());
    for (Queue& queue : queues_) {
      if (queue.isServed || queue.due.empty()) continue;
      queue.isServed = true;
      queue.lastProgress = Clock::now();
      unserved.push_back(&queue);
    }
  }
  for (Queue* queue : unserved) startServer(Thread::of(mutator), *queue);
}

void Finalizers::startServer(Thread& starter, Queue& queue) {
  try {
    starter.world().get<Threads>().start(starter, {.isDaemon = true,
                                                   .kind = {.role = Thread::Role::JdkService, .owner = queue.plugin},
                                                   .body = [this, &queue](Thread& thread) { serve(thread, queue); }});
  } catch (const std::exception&) {
    const std::lock_guard guard(mutex_);
    queue.isServed = false;  // the next collection tries again
  }
}

void Finalizers::serve(Thread& thread, Queue& queue) {
  const Threads& threads = thread.world().get<Threads>();
  for (bool hasWork = true; hasWork && !threads.isClosing();) {
    const LocalScope scope(thread);
    Ref object = takeNext(thread, queue);
    hasWork = object != nullptr;
    if (hasWork) threads.runTask(thread, [&] { callFinalizer(thread, object); });
  }
  thread.wakeAll(this);
  if (thread.object != nullptr) endThreadObject(thread);
}

/// Null ends the service, after which `queue` may be gone.
Ref Finalizers::takeNext(Thread& thread, Queue& queue) {
  const std::lock_guard guard(mutex_);
  queue.lastProgress = Clock::now();
  queue.isServed = !queue.due.empty() && !hasEnded(queue.plugin.get());
  queue.server = queue.isServed ? &thread : nullptr;
  if (!queue.isServed) return nullptr;
  Ref object = thread.keep(queue.due.front());
  queue.due.pop_front();
  return object;
}

/// When the last queue that is still worth waiting for will count as stuck.
Deadline Finalizers::nextGivingUp(const Thread& waiter) const {
  const std::lock_guard guard(mutex_);
  Deadline latest{};
  for (const Queue& queue : queues_) {
    if (queue.isServed && queue.server != &waiter) {
      latest = std::max(latest, queue.lastProgress + kPatienceWithFinalizer);
    }
  }
  return latest;
}

void Finalizers::await(Thread& thread, Clock::duration atMost) {
  const Contention contention(thread);
  const Deadline end = Clock::now() + atMost;
  const auto deadline = [&] { return std::min(end, nextGivingUp(thread)); };
  const auto isOver = [&] { return deadline() <= Clock::now(); };
  while (!isOver()) thread.waitUntil(this, isOver, deadline());
}

void Finalizers::awaitCleanUp(Mutator& mutator) {
  if (isInUse()) await(Thread::of(mutator), std::chrono::seconds(2));
}

}  // namespace classload::vm
