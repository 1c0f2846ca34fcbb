#pragma once

#include <string>
#include <vector>

#include "jdk/plugins/clean_up.hpp"
#include "jdk/process/child_processes.hpp"

namespace classload::vm {

/// The child processes of a plug-in that is being stopped.
class PluginProcesses {
 public:
  explicit PluginProcesses(CleanUp cleanUp) : cleanUp_(std::move(cleanUp)) {}

  /// Ends and reaps those that it has now. Returns a sentence for each that was left running.
  std::vector<std::string> end();
  /// Waits a moment for the threads that served those children: they close the pipes, and may hold the plug-in's
  /// objects. The plug-in has ended.
  void awaitServingThreads();

 private:
  CleanUp cleanUp_;
  ChildList ended_;
};

}  // namespace classload::vm
