#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "jdk/jdk.hpp"
#include "jdk/plugins/leftovers/belongings.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {

/// The removal of one plug-in's leftovers. It shows the JDK's objects to the rules below, and gives those their tools.
class Removal {
 public:
  Removal(Thread& thread, Loader& root, PluginState& plugin) : thread(thread), root_(root), plugin_(plugin) {}

  /// Applies each rule once. Returns whether Java code has run, which may have left more behind.
  bool applyRules();
  /// The notes, each once.
  std::vector<std::string> report() const;

  const Belongings& belongings() const { return *belongings_; }
  void note(std::string sentence);
  /// Notes "`what` that held a.B".
  void noteHolder(std::string_view what, Ref own);

  /// Runs `work` as a call of its own, in which the plug-in's code may run for a short time. Returns false if `work`
  /// throws or is stopped. Everything that runs Java code or takes a monitor belongs in such a call.
  bool attempt(FunctionRef<void()> work);
  /// Runs `work` while no other thread runs. It must not allocate.
  void alone(FunctionRef<void()> work);
  /// Whether a thread has `object` in a variable that it will read again, in any method or in those of one name. Call
  /// it in alone().
  bool isInUse(Ref object, std::string_view methodName = {});
  /// Repeats `step` in alone() until it answers true, and lets the other threads go on in between. All waits together
  /// are bounded.
  void awaitAlone(FunctionRef<bool()> step);

  /// If the field holds something of the plug-in, stores null in it and returns that thing. Otherwise returns null.
  Ref clear(Ref holder, const RuntimeField& field);
  /// The same, but it stores what `make` returns for the old value.
  Ref replace(Ref holder, const RuntimeField& field, FunctionRef<Ref(Ref)> make);
  /// Removes from a CopyOnWriteArrayList by identity, as the plug-in's equals() cannot be trusted.
  bool removeFromList(Ref list, Ref element);

  Thread& thread;
  /// For the report: the thread that has each entry of a thread local. It is filled when a rule first needs it.
  std::unordered_map<Ref, std::string> threadsOfLocals;

 private:
  struct Note {
    std::string sentence;
    std::size_t count;
  };

  Loader& root_;
  PluginState& plugin_;
  std::optional<Belongings> belongings_;
  std::vector<Note> notes_;
  bool hasRunCode_ = false;
  int overruns_ = 0;
  Clock::duration patience_ = std::chrono::seconds(1);
};

// The rules. Each gets every reachable instance of one of the JDK's classes; see kRules in removal.cpp.

// threads.cpp
void cleanThreadLocal(Removal& removal, Ref entry);
void cleanThread(Removal& removal, Ref object);
void cleanThreadGroup(Removal& removal, Ref group);
// tasks.cpp
void cleanStage(Removal& removal, Ref stage);
void cleanFutureTask(Removal& removal, Ref task);
void cleanDelayedTask(Removal& removal, Ref task);
void cleanPool(Removal& removal, Ref pool);
void cleanWorkQueue(Removal& removal, Ref queue);
void cleanTimer(Removal& removal, Ref queue);
void cleanCleanable(Removal& removal, Ref cleanable);
// registries.cpp
void cleanDrivers(Removal& removal, const RuntimeClass& driverManager);
void cleanProviders(Removal& removal, Ref list);
void cleanListeners(Removal& removal, Ref broadcaster);
void cleanMBeans(Removal& removal, Ref server);
void cleanImageProviders(Removal& removal, Ref registry);
// logging.cpp
void cleanLogger(Removal& removal, Ref logger);
void cleanLogHandler(Removal& removal, Ref handler);
void cleanLogManager(Removal& removal, Ref manager);
// caches.cpp
void cleanStatics(Removal& removal, const RuntimeClass& type);
void cleanClassValues(Removal& removal, Ref mirror);
void cleanBeanInfos(Removal& removal, Ref context);
void cleanJarCache(Removal& removal, Ref factory);
void cleanZipFileSystems(Removal& removal, Ref provider);
void cleanMethodHandle(Removal& removal, Ref handle);
void cleanBacktrace(Removal& removal, Ref throwable);

}  // namespace classload::vm
