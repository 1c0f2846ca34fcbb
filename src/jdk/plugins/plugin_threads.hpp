#pragma once

#include <list>
#include <string>
#include <vector>

#include "heap/heap.hpp"
#include "jdk/plugins/clean_up.hpp"

namespace classload::vm {

/// The threads, pools and Timers of a plug-in that is being stopped.
class PluginThreads {
 public:
  explicit PluginThreads(CleanUp cleanUp) : cleanUp_(std::move(cleanUp)) {}

  /// Shuts down the pools and Timers, interrupts the threads, and closes the WatchServices. It does not wait.
  void askToEnd(Deadline deadline);
  /// Notes which threads have not ended although they were asked to.
  void noteSurvivors();
  /// A sentence for each thing that was left running.
  std::vector<std::string> sentences() const;

 private:
  /// A pool or a thread.
  struct Found {
    Found(Thread& thread, Ref found) : object(thread, found, "a plug-in that is being stopped") {}

    GlobalRoot object;
    /// Of a thread: its name in quotes, and its pool if it has one.
    std::string name{};
    Ref pool = nullptr;
    /// Empty if there is nothing to report.
    std::string sentence{};
  };

  void findThreads(Thread& thread, std::string_view action, std::string_view reason);
  void shutDownPool(Thread& thread, Found& pool) const;
  static void interruptThread(Thread& thread, Found& found);
  static void closeWatchService(Thread& thread, Found& found);

  CleanUp cleanUp_;
  std::list<Found> pools_;
  std::list<Found> threads_;
};

/// Ends the threads of the plug-in's own java.lang.ref.Cleaners, which swallow interrupts and Errors alike. It only
/// takes those that are idle, as they hold no lock.
void haltIdleCleaners(Thread& thread, const PluginState& plugin);

}  // namespace classload::vm
