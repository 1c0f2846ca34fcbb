#pragma once

#include <classload/class_loader.hpp>
#include <classload/limits.hpp>
#include <classload/permissions.hpp>

#include <chrono>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace classload {

/// What a Plugin uses at one moment.
struct Usage {
  std::size_t heapBytes = 0;           ///< the objects that it kept alive at the last garbage collection
  std::size_t classBytes = 0;          ///< the memory of its loaded classes
  std::size_t threads = 0;             ///< its threads that are alive
  std::size_t openFiles = 0;           ///< the files that it has open
  std::uint64_t outputBytes = 0;       ///< what it has written to System.out and System.err so far
  std::chrono::nanoseconds cpuTime{};  ///< the processor time that its code has taken so far, on any thread
};

/// How Plugin::stop() went.
struct StopReport {
  bool unloaded = false;                 ///< whether its loader is gone
  std::vector<std::string> cleanedUp{};  ///< a sentence for each thing that the plug-in left behind
  std::string whyAlive{};                ///< if it is not unloaded, what keeps it, as Runtime::whyAlive() says it
};

/// A loader and all loaders below it, with their own limits, permissions, output and life. Any thread may call it. A
/// Plugin that has been moved from throws Error. After its Runtime has gone, loader() and cancel() throw RuntimeClosed.
class CLASSLOAD_API Plugin {
 public:
  /// How to make a Plugin.
  struct Options {
    /// What it may use. A limit of zero is the Runtime's. The Runtime's limits on totals, such as `heapBytes`, still
    /// hold for all plug-ins together.
    Limits limits{};
    /// What it may access. By default, only the JDK's files and its own class path, whatever the Runtime may.
    Permissions permissions{};
    /// Receives what it writes to System.out. If this is empty, the Runtime's `out` does.
    std::function<void(std::string_view text)> out{};
    /// The same for System.err.
    std::function<void(std::string_view text)> err{};
    /// Receives what ends one of its threads. If this is empty, the Runtime's `onUncaught` does.
    std::function<void(std::exception_ptr error)> onUncaught{};
  };

  /// A plug-in with the default options. Throws as the other constructor does.
  explicit Plugin(std::shared_ptr<ClassLoader> loader);
  /// Makes `loader` a plug-in. Do so before any of its code runs. Throws Error if `loader` is null, is one of the
  /// Runtime's own, or has been made a Plugin before.
  Plugin(std::shared_ptr<ClassLoader> loader, Options options);
  /// Takes over the plug-in of `other`.
  Plugin(Plugin&& other) noexcept;
  /// Stops this plug-in, and takes over that of `other`.
  Plugin& operator=(Plugin&& other) noexcept;
  /// Stops the plug-in, as stop() does.
  ~Plugin();

  /// Its loader. Throws Error once the plug-in has been stopped.
  std::shared_ptr<ClassLoader> loader() const;
  /// What it uses now.
  Usage usage() const;

  /// Ends its running calls with LimitExceeded, and the threads that those calls started. It does not wait for them.
  /// Its other threads go on, and later calls work as before.
  void cancel();
  /// Ends the plug-in for good. It lets running calls finish, runs the plug-in's shutdown hooks, and interrupts and
  /// then ends its threads, all within `grace`. Then it removes what the JDK holds of the plug-in, closes its files and
  /// unloads it. From then on, a call into its code throws Error, and its `out`, `err` and `onUncaught` are not called.
  /// Calling stop() again tries again to unload it.
  StopReport stop(std::chrono::nanoseconds grace = std::chrono::seconds(2));

 private:
  friend struct vm::Access;
  friend class PluginSlot;
  class State;

  std::shared_ptr<State> state() const;
  /// For PluginSlot: stops the plug-in, and closes `instance` first if that is AutoCloseable.
  void retire(std::optional<Object> instance) noexcept;

  std::shared_ptr<State> state_;
};

}  // namespace classload
