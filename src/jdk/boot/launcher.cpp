#include "jdk/boot/launcher.hpp"

#include "jdk/agents/agents.hpp"
#include "jdk/boot/loader_objects.hpp"
#include "jdk/boot/main_method.hpp"
#include "jdk/boot/properties.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/java_values.hpp"
#include "jdk/plugins/shutdown_hooks.hpp"
#include "link/engine.hpp"
#include "link/initialization.hpp"
#include "loader/loaders.hpp"
#include "runtime/calls.hpp"
#include "runtime/threads.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {

struct ProgramRun {
  Program program;
  std::atomic<bool> isHalted{false};
  std::atomic<int> haltStatus{0};
};

namespace {

constexpr int kFailure = 1;

void callMain(Thread& thread, const MainMethod& main, const std::vector<std::string>& arguments) {
  initializeClass(thread, *main.type, "the launcher");
  Ref array = newStringArray(thread, arguments);
  std::vector<Slot> slots;
  RuntimeMethod* method = main.method;
  if (main.constructor != nullptr) {
    Ref receiver = thread.newObject(*main.type);
    call(thread, *main.constructor, receiver);
    slots.push_back(Slot::of(receiver));
    method = &dispatch(*main.type, *method);
  }
  if (slots.size() < method->argumentSlots()) slots.push_back(Slot::of(array));
  invoke(thread, *method, slots);
}

/// The loader that `java` would take the main class from.
Loader& launchingLoader(Thread& thread, Loader& given) {
  if (given.kind() != LoaderKind::System || !hostProperty(thread, "java.system.class.loader")) return given;
  return Jdk::of(thread).loaderOf(thread, systemLoaderObject(thread));
}

/// As under `java`, an agent that fails ends the program at once: no hook runs, and no thread is awaited.
void startAgents(Thread& thread) {
  for (const AgentJar& agent : Jdk::of(thread).settings().flags.agents) {
    try {
      startAgent(thread, agent);
    } catch (const JavaException& error) {
      dispatchUncaught(thread, error);
      printToHost(thread, concat("Error: the agent in ", agent.path, " failed to start\n"));
      haltProgram(thread, kFailure);
    }
  }
}

int runMainThread(Thread& thread, Loader& loader, const Program& program) {
  const LocalScope scope(thread);
  try {
    if (loader.kind() != LoaderKind::System) {
      setContextLoader(thread, currentThreadObject(thread), Jdk::of(thread).loaderObject(thread, loader));
    }
    Loader& launching = launchingLoader(thread, loader);
    const MainMethod main = program.module != nullptr ? findMainMethod(thread, *program.module, program.mainClass)
                                                      : findMainMethod(thread, launching, program.mainClass);
    callMain(thread, main, program.arguments);
    return 0;
  } catch (const LaunchFailure& failure) {
    printToHost(thread, concat(failure.what(), '\n'));
  } catch (const JavaException& error) {
    dispatchUncaught(thread, error);
  }
  return kFailure;
}

void shutDown(Thread& thread, const ProgramRun& run) {
  if (thread.object != nullptr) endThreadObject(thread);
  thread.world().get<Threads>().awaitNonDaemons(thread, [&] { return run.isHalted.load(); });
  if (run.isHalted || !mayHaveShutdownWork(thread.world())) return;
  attachThreadObject(thread, "DestroyJavaVM");
  callStatic(thread, "java/lang/Shutdown", "shutdown", "()V");
}

}  // namespace

int runProgram(Thread& thread, Loader& loader, const Program& program) {
  auto* run = &thread.world().get<Loaders>().bootstrap().space().arena().make<ProgramRun>();
  run->program = program;
  StartUp::of(thread).program = run;
  thread.world().get<Engine>().prepareThread(thread);
  int status = 0;
  try {
    startAgents(thread);
    status = runMainThread(thread, loader, program);
    shutDown(thread, *run);
  } catch (const Error&) {
    if (!run->isHalted) throw;
  }
  return run->isHalted ? run->haltStatus.load() : status;
}

std::string commandLineOf(const ProgramRun& run) {
  const Module* module = run.program.module;
  std::string line = (module != nullptr ? module->name() + '/' : "") + run.program.mainClass;
  for (const std::string& argument : run.program.arguments) line += ' ' + argument;
  return line;
}

bool hasProgramHalted(const Thread& thread) {
  const ProgramRun* run = StartUp::of(thread).program;
  return run != nullptr && run->isHalted;
}

void haltProgram(Thread& thread, int status) {
  // Shutdown.halt holds a lock, so no two threads are here at once.
  ProgramRun* run = StartUp::of(thread).program;
  if (run == nullptr) throw ExitRequested(status);
  // A thread may get here before it notices an earlier halt, such as a hook's. The first status counts.
  if (!run->isHalted) {
    run->haltStatus = status;
    run->isHalted = true;
  }
  thread.world().get<Threads>().haltAll();
  throw ExitRequested(run->haltStatus);
}

}  // namespace classload::vm
