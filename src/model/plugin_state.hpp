#pragma once

#include <classload/plugin.hpp>

#include <atomic>
#include <memory>
#include <string>

namespace classload::vm {

enum class PluginPhase : std::uint8_t {
  Running,
  Closing,  // the host's new calls are refused, while running calls, hooks and threads finish
  Ended,    // its code is stopped wherever it runs, and it can start no thread and open no file
};

/// What all parts know of one Plugin. Its loaders, threads and open files share it, so it may outlive the Runtime.
/// Thread-safe.
struct PluginState : std::enable_shared_from_this<PluginState> {
  PluginState(std::uint64_t id, std::string loaderName, Plugin::Options given)
      : loaderId(id), name(std::move(loaderName)), options(std::move(given)) {}

  /// Of its topmost loader.
  const std::uint64_t loaderId;
  const std::string name;
  /// Its limits for one call or one thread are filled in from the Runtime's. The others are zero if it has none.
  const Plugin::Options options;
  std::atomic<PluginPhase> phase{PluginPhase::Running};
  /// Set when stop() begins to interrupt its threads. What ends them from then on goes into the StopReport, and not to
  /// `onUncaught`.
  std::atomic<bool> isEndingThreads{false};
  /// How often it has been cancelled. A call ends when this changes.
  std::atomic<std::uint32_t> cancellations{0};

  // The fields of Usage.
  std::atomic<std::size_t> heapBytes{0};
  std::atomic<std::size_t> classBytes{0};
  std::atomic<std::size_t> threads{0};
  std::atomic<std::size_t> openFiles{0};
  std::atomic<std::uint64_t> outputBytes{0};
  std::atomic<std::int64_t> cpuNanoseconds{0};

  /// Set once closeFilesOf() has flushed its output. Its `out` and `err` are not called after that.
  std::atomic<bool> isSilenced{false};

  bool hasEnded() const { return phase.load() == PluginPhase::Ended; }
};

}  // namespace classload::vm
