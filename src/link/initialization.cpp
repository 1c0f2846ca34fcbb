#include "link/initialization.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/scope_exit.hpp"
#include "base/text.hpp"
#include "link/engine.hpp"
#include "link/link_state.hpp"
#include "link/linking.hpp"
#include "loader/class_access.hpp"
#include "loader/error_facts.hpp"
#include "loader/events.hpp"

namespace classload::vm {
namespace {

constexpr const char* kInitializerError = "java.lang.ExceptionInInitializerError";

bool needsInitializingWithSubclass(const RuntimeClass* type) {
  return !type->isInitialized() && isInitializedWithSubclasses(*type);
}

/// Step 7: the superinterfaces that have default methods, each after its own, from left to right.
std::vector<RuntimeClass*> interfacesToInitialize(const RuntimeClass& type) {
  std::vector<RuntimeClass*> ordered;
  if (std::none_of(type.allInterfaces.begin(), type.allInterfaces.end(), needsInitializingWithSubclass)) return ordered;

  std::unordered_set<const RuntimeClass*> seen;
  std::vector<std::span<RuntimeClass* const>> unfinished{type.interfaces};
  while (!unfinished.empty()) {
    if (unfinished.back().empty()) {
      unfinished.pop_back();
      if (unfinished.empty()) break;
      if (RuntimeClass* finished = unfinished.back().front(); needsInitializingWithSubclass(finished)) {
        ordered.push_back(finished);
      }
    } else if (const RuntimeClass* next = unfinished.back().front(); seen.insert(next).second) {
      unfinished.push_back(next->interfaces);
      continue;
    }
    unfinished.back() = unfinished.back().subspan(1);
  }
  return ordered;
}

std::string summarize(const JavaException::Parts& parts) {
  return parts.message.empty() ? parts.javaType : concat(parts.javaType, ": ", parts.message);
}

/// One thread's attempt to initialize one class. The steps are those of JVMS 5.5.
class Initialization {
 public:
  Initialization(Mutator& mutator, RuntimeClass& type)
      : mutator_(mutator), engine_(mutator.world().get<Engine>()), type_(type), state_(linkStateOf(type)) {}

  /// Steps 1 to 6. False if the class is initialized, or this thread is at it already.
  bool claim() {
    while (true) {
      LifeStage stage = LifeStage::Linked;
      if (type_.stage.compare_exchange_strong(stage, LifeStage::Initializing)) break;
      if (stage == LifeStage::Initialized || state_.initializer.load() == &mutator_) return false;
      if (stage == LifeStage::Failed) throwEarlierFailure();
      const auto describe = [&] { return "the initialization of " + type_.binaryName(); };
      const auto holder = [&] { return state_.initializer.load(); };
      mutator_.waitForLock({describe, holder}, &type_, [&] { return type_.stage.load() != LifeStage::Initializing; });
    }
    state_.initializer.store(&mutator_);
    return true;
  }

  /// Steps 7 to 12.
  void run(std::string_view trigger) {
    try {
      prepareStringConstants(mutator_, type_);
      if (!type_.isInterface()) initializeSupertypes();
      announceStart(trigger);
      hasBegun_ = true;
      engine_.runInitializer(mutator_, type_);
    } catch (const JavaException& error) {
      failWith(error);
      if (!hasBegun_ || engine_.isInstance(mutator_, error, "java/lang/Error")) throw;
      throw ExceptionInInitializerError({.javaType = kInitializerError,
                                         .account = "while initializing " + describeWithOrigin(type_),
                                         .cause = std::make_shared<JavaException>(error)});
    } catch (const std::exception& error) {
      cutShort(error.what());
      throw;
    } catch (...) {
      cutShort("an exception of the host's");
      throw;
    }
    finish(LifeStage::Initialized);
    announce(mutator_, EventKind::Initialized, type_);
  }

 private:
  void initializeSupertypes() {
    const auto initialize = [&](RuntimeClass& supertype) {
      if (supertype.isInitialized()) return;
      initializeSlowly(mutator_, supertype,
                       mutator_.world().events.active() ? "its subclass " + type_.binaryName() : "");
    };
    if (type_.superclass != nullptr) initialize(*type_.superclass);
    for (RuntimeClass* superinterface : interfacesToInitialize(type_)) initialize(*superinterface);
  }

  void announceStart(std::string_view trigger) {
    if (!mutator_.world().events.active()) return;
    Event event = eventAbout(EventKind::Initializing, type_);
    const std::string caller = engine_.describeCaller(mutator_);
    event.detail = concat(trigger, caller.empty() ? "" : " in ", caller);
    mutator_.publish(event);
  }

  void finish(LifeStage stage) {
    state_.initializer.store(nullptr);
    type_.stage.store(stage);
    mutator_.wakeAll(&type_);
  }

  /// If a guest runs out of stack or heap in a shared class's initializer, that class must stay usable for everyone
  /// else.
  bool mayTryAgain(const JavaException& error) const {
    const std::string& thrown = error.javaType();
    return (thrown == "java.lang.StackOverflowError" || thrown == "java.lang.OutOfMemoryError") &&
           engine_.isShared(mutator_, type_);
  }

  void failWith(const JavaException& error) {
    if (mayTryAgain(error)) return finish(LifeStage::Linked);
    fail(error.parts(), [&] { return engine_.detached(mutator_, error); });
  }

  /// A limit, an exit or a host's exception ended the attempt. The class fails only if it is not shared and its
  /// initializer has begun, since it may then be half initialized. Otherwise its next user tries again.
  void cutShort(std::string_view reason) {
    if (!hasBegun_ || engine_.isShared(mutator_, type_)) return finish(LifeStage::Linked);
    JavaException::Parts parts;
    try {
      parts = {.javaType = "java.lang.InternalError", .message = concat("cut short: ", reason)};
    } catch (const std::bad_alloc&) {
      return finish(LifeStage::Failed);  // with no reason to record, but its waiters go on
    }
    fail(parts, [&] { return parts; });
  }

  /// Whatever happens while the details are gathered, the class ends up failed and its waiters go on.
  void fail(const JavaException::Parts& outline, FunctionRef<JavaException::Parts()> details) {
    Arena& arena = type_.space->arena();
    {
      const ScopeExit release([&] { finish(LifeStage::Failed); });
      state_.initializationFailure = &arena.make<JavaException>(outline.javaType, outline.message);
      state_.initializationFailure = &arena.make<JavaException>(details());
      state_.failedInThread = arena.copyText(engine_.threadName(mutator_));
    }
    if (!mutator_.world().events.active()) return;
    Event event = eventAbout(EventKind::InitializationFailed, type_);
    event.detail = summarize(state_.initializationFailure->parts());
    mutator_.publish(event);
  }

  /// Step 5. As on HotSpot, the cause is a summary of the first failure, whose object is not kept alive.
  [[noreturn]] void throwEarlierFailure() const {
    JavaException::Parts parts{.javaType = "java.lang.NoClassDefFoundError",
                               .message = "Could not initialize class " + type_.binaryName(),
                               .account = describeWithOrigin(type_) + " failed to initialize earlier"};
    if (const JavaException* first = state_.initializationFailure) {
      for (const JavaException* cause = first->cause(); cause != nullptr; cause = cause->cause()) {
        if (cause->cause() == nullptr) parts.account += "; the first cause was " + summarize(cause->parts());
      }
      parts.cause = std::make_shared<ExceptionInInitializerError>(JavaException::Parts{
          .javaType = kInitializerError,
          .message = concat("Exception ", summarize(first->parts()), " [in thread \"", state_.failedInThread, "\"]"),
          .stackTrace = first->stackTrace()});
    }
    throwWithFacts(NoClassDefFoundError(std::move(parts)), {ErrorFacts::Kind::FailedEarlier, type_.binaryName()});
  }

  Mutator& mutator_;
  Engine& engine_;
  RuntimeClass& type_;
  LinkState& state_;
  bool hasBegun_ = false;
};

}  // namespace

void initializeSlowly(Mutator& mutator, RuntimeClass& type, std::string_view trigger) {
  if (linkStateOf(type).initializer.load() == &mutator) return;
  mutator.recurse([&] {
    linkClass(mutator, type);
    mutator.world().get<Engine>().prepareThread(mutator);
    Initialization attempt(mutator, type);
    if (attempt.claim()) attempt.run(trigger);
  });
}

bool isInitializedWithSubclasses(const RuntimeClass& superinterface) {
  return std::any_of(superinterface.methods.begin(), superinterface.methods.end(), [](const auto& method) {
    return !method.flags().has(acc::kAbstract | acc::kStatic) && method.name() != "<clinit>";
  });
}

const JavaException* initializationFailure(const RuntimeClass& type) {
  return type.stage.load() == LifeStage::Failed ? knownLinkStateOf(type)->initializationFailure : nullptr;
}

}  // namespace classload::vm
