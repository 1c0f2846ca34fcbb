#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/resources.hpp"

namespace classload::vm {

/// A jar that holds a Java agent.
struct AgentJar {
  std::string path{};
  std::optional<std::string> options{};
  /// Whether it is the jar of `java -jar`, with a Launcher-Agent-Class instead of a Premain-Class.
  bool isLauncherAgent = false;
};

/// What the command's flags ask of a Runtime beyond Runtime::Options. A host gets the defaults.
struct VmFlags {
  os::Cgroups cgroups = os::Cgroups::Heeded;
  /// What availableProcessors() answers; 0 is to count them.
  unsigned processors = 0;
  /// Whether System.gc() collects.
  bool allowsExplicitGc = true;
  /// Whether a Throwable records the stack, and how many frames a stack trace has at most.
  bool hasStackTraces = true;
  std::size_t stackTraceDepth = 1024;
  /// Whether a NullPointerException says what was null.
  bool describesNullPointers = true;
  /// The agents that a program starts before its main class is loaded, in order.
  std::vector<AgentJar> agents{};
  /// These are called with the error's message before it is thrown. They must not use the Runtime.
  std::function<void(std::string_view)> onHeapExhausted{};
  std::function<void(std::string_view)> onVerifyError{};
  /// Gets java's warnings about the module flags, while the Runtime is being made.
  std::function<void(std::string_view)> onModuleWarning{};
  /// Whether `out` and `err` stand for the process's own streams, which child processes can then inherit.
  bool ownsProcess = false;

  unsigned processorCount() const { return processors != 0 ? processors : os::usableProcessors(cgroups); }
};

}  // namespace classload::vm
