#include "jdk/plugins/leftovers/removal.hpp"

#include <algorithm>
#include <array>

#include "jdk/plugins/clean_up.hpp"
#include "loader/loaders.hpp"
#include "model/inheritance.hpp"
#include "runtime/monitors.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

constexpr std::chrono::milliseconds kTimeForAttempt{500};
/// After so many attempts have used up their time, the rest get only a moment.
constexpr int kMostOverruns = 3;

struct Rule {
  std::string_view className;
  void (*apply)(Removal& removal, Ref instance);
};

// In the order in which they apply. The plug-in's own code runs in the first ones, while its logging still works.
constexpr Rule kRules[] = {
    {"javax/management/NotificationBroadcasterSupport", cleanListeners},
    {"sun/management/NotificationEmitterSupport", cleanListeners},
    {"com/sun/jmx/interceptor/DefaultMBeanServerInterceptor", cleanMBeans},
    {"sun/security/jca/ProviderList", cleanProviders},
    {"javax/imageio/spi/SubRegistry", cleanImageProviders},
    {"java/util/concurrent/CompletableFuture$UniCompletion", cleanStage},
    {"java/util/concurrent/CompletableFuture$AsyncRun", cleanStage},
    {"java/util/concurrent/CompletableFuture$AsyncSupply", cleanStage},
    {"java/util/concurrent/FutureTask", cleanFutureTask},
    {"java/util/concurrent/DelayScheduler$ScheduledForkJoinTask", cleanDelayedTask},
    {"java/util/concurrent/ThreadPoolExecutor", cleanPool},
    {"java/util/concurrent/ForkJoinPool$WorkQueue", cleanWorkQueue},
    {"java/util/TaskQueue", cleanTimer},
    {"java/util/logging/Logger", cleanLogger},
    {"java/util/logging/Handler", cleanLogHandler},
    {"java/util/logging/LogManager", cleanLogManager},
    {"jdk/internal/ref/CleanerImpl$PhantomCleanableRef", cleanCleanable},
    {"java/beans/ThreadGroupContext", cleanBeanInfos},
    {"sun/net/www/protocol/jar/JarFileFactory", cleanJarCache},
    {"jdk/nio/zipfs/ZipFileSystemProvider", cleanZipFileSystems},
    {"java/lang/invoke/MethodHandle", cleanMethodHandle},
    {"java/lang/Throwable", cleanBacktrace},
    {"java/lang/Class", cleanClassValues},
    {"java/lang/ThreadLocal$ThreadLocalMap$Entry", cleanThreadLocal},
    {"java/lang/Thread", cleanThread},
    {"java/lang/ThreadGroup", cleanThreadGroup},
};
constexpr std::size_t kNoRule = std::size(kRules);

std::size_t ruleFor(const RuntimeClass& type) {
  return std::ranges::find_if(kRules, [&](const Rule& rule) { return inheritsFromJdk(type, rule.className); }) - kRules;
}

/// For each rule, the objects that it applies to.
using Instances = std::array<std::vector<Ref>, kNoRule>;

/// Searching the heap finds every timer, logger and server, wherever it is kept, and initializes no class.
Instances findInstances(Thread& thread, Belongings& belongings) {
  Instances instances;
  std::unordered_map<const RuntimeClass*, std::size_t> rules;
  thread.world().get<Heap>().forEachObject(thread, [&](Ref object) {
    belongings.noteFieldsOf(object);
    const auto [rule, isNew] = rules.try_emplace(&object->type());
    if (isNew) rule->second = ruleFor(object->type());
    if (rule->second != kNoRule) instances[rule->second].push_back(thread.keep(object));
  });
  return instances;
}

/// An object may be half constructed, and an untested JDK may lack a field. Neither must keep the other rules from
/// working.
void applyRule(Thread& thread, FunctionRef<void()> rule) {
  const LocalScope scope(thread);
  try {
    rule();
  } catch (const JavaException&) {  // NOLINT(bugprone-empty-catch): StopReport::whyAlive names what stays
  }
}

}  // namespace

bool Removal::applyRules() {
  const LocalScope scope(thread);
  hasRunCode_ = false;
  threadsOfLocals.clear();
  const Instances instances = findInstances(thread, belongings_.emplace(thread, root_, plugin_));
  const Loaders& loaders = thread.world().get<Loaders>();
  if (const RuntimeClass* drivers = loaders.platform().findLoaded("java/sql/DriverManager")) {
    if (drivers->isInitialized()) applyRule(thread, [&] { cleanDrivers(*this, *drivers); });
  }
  for (std::size_t rule = 0; rule < kNoRule; ++rule) {
    for (Ref instance : instances[rule]) applyRule(thread, [&] { kRules[rule].apply(*this, instance); });
  }
  for (Loader* loader : {&loaders.bootstrap(), &loaders.platform()}) {
    for (const RuntimeClass* type : loader->space().classes()) {
      if (type->isJdkCode && type->isInitialized()) applyRule(thread, [&] { cleanStatics(*this, *type); });
    }
  }
  return hasRunCode_;
}

std::vector<std::string> Removal::report() const {
  std::vector<std::string> sentences;
  sentences.reserve(notes_.size());
  for (const Note& each : notes_) {
    sentences.push_back(each.count == 1 ? each.sentence : concat(each.sentence, " (", each.count, " times)"));
  }
  return sentences;
}

void Removal::note(std::string sentence) {
  const auto same = std::ranges::find(notes_, sentence, &Note::sentence);
  if (same == notes_.end()) {
    notes_.push_back({std::move(sentence), 1});
  } else {
    ++same->count;
  }
}

void Removal::noteHolder(std::string_view what, Ref own) {
  if (own != nullptr) note(concat(what, " that held ", describeOwn(own)));
}

bool Removal::attempt(FunctionRef<void()> work) {
  hasRunCode_ = true;
  const Deadline deadline = Clock::now() + (overruns_ < kMostOverruns ? kTimeForAttempt : Clock::duration::zero());
  const CleanUp steps(thread.world().get<Threads>().threadRegistry(), &plugin_);
  const bool hasFailed = steps.attempt(deadline, [&](Thread&) { work(); }) != nullptr;
  if (hasFailed && Clock::now() >= deadline) ++overruns_;
  return !hasFailed;
}

void Removal::alone(FunctionRef<void()> work) { thread.world().get<Heap>().stopTheWorld(thread, work); }

bool Removal::isInUse(Ref object, std::string_view methodName) {
  bool isFound = false;
  const auto compare = [&](Slot slot) { isFound |= slot.bits == Slot::of(object).bits; };
  thread.world().get<Threads>().forEach([&](Thread& each) {
    bool isCalling = false;
    for (const Frame& frame : each.stack().frames()) {
      const Executable& code = *frame.code;
      if (code.body != nullptr && (methodName.empty() || code.method->name() == methodName)) {
        code.body->forEachLiveSlot(frame, isCalling, compare);
      }
      isCalling = !frame.isBoundary();
    }
  });
  return isFound;
}

void Removal::awaitAlone(FunctionRef<bool()> step) {
  constexpr std::chrono::microseconds kPause{200};
  while (true) {
    const Clock::time_point start = Clock::now();
    bool isDone = false;
    alone([&] { isDone = step(); });
    if (isDone || patience_ <= Clock::duration::zero()) return;
    const auto never = [] { return false; };
    thread.waitUntil(this, never, Clock::now() + kPause);
    patience_ -= Clock::now() - start;
  }
}

Ref Removal::clear(Ref holder, const RuntimeField& field) {
  Ref old = readField<Ref>(thread, holder->addressAt(field.offset));
  Ref own = belongings_->ownInShared(old);
  if (own != nullptr) storeReference<Write::CompareAndExchange>(holder->addressAt(field.offset), nullptr, old);
  return own;
}

Ref Removal::replace(Ref holder, const RuntimeField& field, FunctionRef<Ref(Ref)> make) {
  Ref old = readField<Ref>(thread, holder->addressAt(field.offset));
  Ref own = belongings_->ownInShared(old);
  const auto store = [&] {
    storeReference<Write::CompareAndExchange>(holder->addressAt(field.offset), make(old), old);
  };
  return own != nullptr && attempt(store) ? own : nullptr;
}

bool Removal::removeFromList(Ref list, Ref element) {
  bool wasThere = false;
  attempt([&] {
    const MonitorGuard lock(thread, getField(thread, list, "lock"));
    Ref old = getField(thread, list, "array");
    const auto removed = static_cast<std::int32_t>(std::ranges::count(old->elements<Ref>(), element));
    Ref rest = thread.newArray(old->type(), old->length() - removed);
    std::size_t index = 0;
    for (Ref each : old->elements<Ref>()) {
      if (each != element) storeElement(rest, index++, each);
    }
    setField(list, "array", rest);
    wasThere = removed != 0;
  });
  return wasThere;
}

}  // namespace classload::vm
