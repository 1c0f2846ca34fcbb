#pragma once

#include <classload/plugin.hpp>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

namespace classload::vm {

enum class PluginPhase : std::uint8_t {
  Running,
  Closing,  // the host's new calls are refused, while running calls, hooks and threads finish
  Ended,    // its code is stopped wherever it runs, and it can start no thread and open no file
};

/// What the heap knows of one plug-in; see heap/plugin_heaps.hpp.
struct HeapAccount {
  /// The objects that it held at the last collection, and what it has allocated since.
  std::atomic<std::size_t> kept{0};
  std::atomic<std::size_t> allocated{0};
  /// Its direct buffers and other memory outside the heap.
  std::atomic<std::size_t> nativeBytes{0};
  /// How much it may allocate before a collection has to tell what it holds.
  std::atomic<std::int64_t> allowance{0};
  /// The least allowance that it gets while it is within its limit.
  std::atomic<std::size_t> slack{0};
  /// What the last collection left it of the Runtime's heap. Negative if it has more than its share.
  std::atomic<std::int64_t> roomInHeap{0};
  /// Whether it has been refused, and has not come back within its limit since.
  std::atomic<bool> isRefused{false};
  std::atomic<std::chrono::steady_clock::time_point> nextCollection{};
  /// Its number in the collection under way.
  std::uint16_t label = 0;

  /// An object that it has made, and the bytes that this stands for; see heap/allocation_samples.hpp.
  struct Sample {
    std::byte* object;
    std::size_t bytes;
  };
  std::vector<Sample> samples;
  std::mutex samplesMutex;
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

  HeapAccount heap;

  /// Whether DriverManager has looked for its JDBC drivers.
  std::atomic<bool> hasFoundDrivers{false};
  /// The log handlers, cached jars and zip file systems that it has made, by address. Their identity hashes tell them
  /// from later objects.
  std::unordered_map<const void*, std::uint32_t> jdkObjects;
  std::mutex jdkObjectsMutex;

  bool hasEnded() const { return phase.load() == PluginPhase::Ended; }
};

}  // namespace classload::vm
