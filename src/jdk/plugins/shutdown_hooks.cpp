#include "jdk/plugins/shutdown_hooks.hpp"

#include <algorithm>
#include <list>

#include "jdk/boot/start_up.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/monitors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

struct Hook {
  Hook(Thread& thread, Ref hook, std::shared_ptr<PluginState> plugin)
      : object(thread, hook, "a shutdown hook"),
        name(toUtf8(getField(thread, hook, "name"))),
        owner(std::move(plugin)) {}

  GlobalRoot object;
  std::string name;
  std::shared_ptr<PluginState> owner;
  /// Whether a limit on threads has kept it from starting.
  bool lacksThread = false;
};

/// Moves the hooks of `plugin` from the JDK's list to `hooks`. With no plug-in it moves all, and closes that list.
void takeHooks(Thread& thread, const PluginState* plugin, std::list<Hook>& hooks) {
  RuntimeClass* type = thread.world().get<Loaders>().bootstrap().findLoaded("java/lang/ApplicationShutdownHooks");
  if (type == nullptr || !type->isInitialized() || hasProgramHalted(thread)) return;
  const MonitorGuard lock(thread, mirrorOf(thread, *type));
  Ref registered = getStatic(thread, *type, "hooks");
  if (registered == nullptr) return;
  Ref keys = callVirtual<Ref>(thread, registered, "keySet", "()Ljava/util/Set;");
  const Owners& owners = StartUp::of(thread).owners;
  for (Ref hook : callVirtual<Ref>(thread, keys, "toArray", "()[Ljava/lang/Object;")->elements<Ref>()) {
    std::shared_ptr<PluginState> owner = owners.of(hook).plugin.lock();
    if (plugin != nullptr && owner.get() != plugin) continue;
    hooks.emplace_back(thread, hook, std::move(owner));
    callVirtual(thread, registered, "remove", "(Ljava/lang/Object;)Ljava/lang/Object;", hook);
  }
  if (plugin == nullptr) setStatic<Ref>(*type, "hooks", nullptr);
}

void startHook(Thread& thread, Hook& hook) {
  try {
    callVirtual(thread, hook.object.get(), "start", "()V");
  } catch (const JavaException& error) {
    hook.lacksThread = error.javaType() == "java.lang.OutOfMemoryError";
  }
}

bool isHookRunning(Thread& thread, const Hook& hook) {
  bool isRunning = false;
  thread.world().get<Threads>().withThread(hook.object.get(), [&](Thread& /*running*/) { isRunning = true; });
  return isRunning;
}

void runHooks(const CleanUp& cleanUp, std::list<Hook>& hooks, Deadline deadline, std::vector<std::string>& failures) {
  for (Hook& hook : hooks) {
    cleanUp.actingFor(hook.owner.get()).attempt(deadline, [&](Thread& thread) { startHook(thread, hook); });
  }
  // A plug-in that has used up its threads must not lose the data that its hook saves.
  for (const Hook& hook : hooks) {
    const auto run = [&](Thread& thread) { callVirtual(thread, hook.object.get(), "run", "()V"); };
    if (hook.lacksThread && cleanUp.actingFor(hook.owner.get()).attempt(deadline, run)) {
      failures.push_back(concat("gave up on the shutdown hook \"", hook.name, "\", which did not finish"));
    }
  }
  cleanUp.await(deadline, [&](Thread& thread) {
    return std::ranges::none_of(hooks, [&](const Hook& hook) { return isHookRunning(thread, hook); });
  });
}

}  // namespace

std::vector<std::string> runShutdownHooks(const CleanUp& cleanUp, Deadline deadline) {
  std::vector<std::string> failures;
  // A plug-in's hooks may add further ones.
  while (true) {
    const bool hasTime = Clock::now() < deadline;
    std::list<Hook> hooks;
    cleanUp.actingFor(nullptr).attempt(deadline, [&](Thread& thread) { takeHooks(thread, cleanUp.plugin(), hooks); });
    if (hooks.empty() || !hasTime) {
      for (const Hook& hook : hooks) {
        failures.push_back(concat("removed the shutdown hook \"", hook.name, "\", as no time was left to run it"));
      }
      return failures;
    }
    runHooks(cleanUp, hooks, deadline, failures);
  }
}

bool mayHaveShutdownWork(const World& world) {
  return world.get<Loaders>().bootstrap().findLoaded("java/lang/Shutdown") != nullptr;
}

void shutDownJdk(World& world, std::chrono::nanoseconds grace) {
  if (!mayHaveShutdownWork(world)) return;
  const CleanUp cleanUp(world.get<Threads>().threadRegistry(), nullptr);
  const Deadline deadline = Grace(grace).end();
  runShutdownHooks(cleanUp, deadline);
  deleteMarkedFiles(cleanUp, deadline);
}

}  // namespace classload::vm
