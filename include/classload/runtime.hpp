#pragma once

#include <classload/class_loader.hpp>
#include <classload/class_path.hpp>
#include <classload/class_registry.hpp>
#include <classload/event.hpp>
#include <classload/permissions.hpp>

#include <chrono>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace classload {

namespace vm {
class RuntimeParts;
struct RuntimeWithFlags;
struct VmFlags;
}  // namespace vm

/// Where the classes of `java.*` come from.
enum class Core {
  Auto,     ///< a JDK; or, if `javaHome` is empty and none is found, the built-in core
  Jdk,      ///< a JDK, or an Error
  BuiltIn,  ///< a few declarations, enough to load, link and run simple initializers with no Java installed
};

/// What Java code may use. Zero stands for the default, which is "no limit" unless the field says otherwise.
struct Limits {
  /// All objects together; past it, OutOfMemoryError. By default, as on HotSpot: a quarter of the memory
  /// that the machine or the container has, and up to half if that is less than 500 MiB.
  std::size_t heapBytes = 0;
  /// Each thread's Java stack; past it, StackOverflowError. By default, 1 MiB.
  std::size_t stackBytes = 0;
  /// The threads that Java code may have started and running; past it, OutOfMemoryError.
  std::size_t threads = 0;
  /// Instructions, counted roughly, for each outermost call from the host; past it, LimitExceeded. On a thread that
  /// Java code started, this and `callTime` apply to each stretch between two waits.
  std::uint64_t instructions = 0;
  /// Wall time for each outermost call from the host, waits included; past it, LimitExceeded.
  std::chrono::nanoseconds callTime{};
};

/// Keeps a subscriber subscribed. It may outlive its Runtime, and any one thread at a time may use it.
class CLASSLOAD_API Subscription {
 public:
  /// No subscription.
  Subscription() = default;
  /// Takes over that of `other`.
  Subscription(Subscription&& other) noexcept = default;
  /// Ends this subscription, and takes over that of `other`.
  Subscription& operator=(Subscription&& other) noexcept = default;
  /// Ends it, as reset() does.
  ~Subscription() = default;

  /// Ends it, and waits for the calls of its subscriber that other threads have under way. A subscriber may end its own
  /// subscription, and then nothing is waited for.
  void reset() noexcept { ticket_.reset(); }

 private:
  friend class Runtime;
  std::shared_ptr<void> ticket_;
};

/// One isolated world of loaders, classes, objects and threads. A process may have any number, at once or in turn.
/// Any thread may call it. While it is being destroyed, a call that is still under way throws RuntimeClosed.
class CLASSLOAD_API Runtime {
 public:
  /// How to make a Runtime.
  struct Options {
    /// Where the classes of `java.*` come from.
    Core core = Core::Auto;
    /// The JDK's folder. By default JAVA_HOME, or else that of the `java` on PATH.
    std::string javaHome{};
    /// What the bootstrap loader searches after the JDK, as with `-Xbootclasspath/a:`.
    ClassPath bootAppend{};
    /// Folders whose jars the platform loader searches, as with `-Djava.ext.dirs`.
    ClassPath extensionPath{};
    /// What the system loader searches. By default, nothing.
    ClassPath classPath{};
    /// System properties, as with `-D`. One that asks for a security manager or a module path is an Error.
    std::map<std::string, std::string> properties{};
    /// What Java code may use.
    Limits limits{};
    /// What Java code may reach. By default, nothing outside the JDK and its loaders' locations.
    Permissions permissions{};
    /// Gets what is written to System.out, on the thread that writes. By default it is dropped.
    /// To tell Java code that the write failed, throw a JavaException of the type "java.io.IOException".
    std::function<void(std::string_view text)> out{};
    /// The same for System.err.
    std::function<void(std::string_view text)> err{};
    /// Gets what ends a thread that Java code started, on that thread: a limit, an exit or an exception of the host's.
    std::function<void(std::exception_ptr error)> onUncaught{};
    /// Packages of the JDK that all classes may use, as with `--add-exports`: "java.base/sun.nio.ch".
    std::vector<std::string> addExports{};
    /// Packages of the JDK that all classes may reflect on, as with `--add-opens`: "java.base/java.lang".
    std::vector<std::string> addOpens{};
    /// Which `assert` statements run, as java's flags in order: "-ea", "-da:acme.util...", "-esa". By default, none.
    std::vector<std::string> assertions{};
    /// Whether classes that use the JDK's preview features are accepted, as with `--enable-preview`.
    bool enablePreview = false;
    /// Whether the JDK's own classes are verified too, as with `-Xverify:all`.
    bool verifyJdk = false;
    /// Modules of the JDK to resolve besides the default ones, as with `--add-modules`: "jdk.incubator.vector".
    std::vector<std::string> addModules{};
  };

  /// A Runtime with the default options. Throws as the next one does.
  Runtime();
  /// Runs no Java code and starts no thread. Throws Error if the JDK is missing or an option is malformed.
  explicit Runtime(Options options);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  /// Ends the calls and Java threads under way, waits for them to leave, lets go of all loaders and frees all memory.
  /// It runs no shutdown hook, and delivers no event.
  ~Runtime();

  /// The root loader.
  std::shared_ptr<BootstrapLoader> bootstrapLoader() const;
  /// Its child, with the rest of the JDK and `extensionPath`.
  std::shared_ptr<ClassLoader> platformLoader() const;
  /// The child of that, named "app", with `classPath`.
  std::shared_ptr<ClassLoader> systemLoader() const;
  /// Every class and loader.
  const ClassRegistry& registry() const { return registry_; }

  /// Calls `subscriber` for each event, on the thread that causes it, until the Subscription ends. It may call back
  /// into the Runtime, and what it throws reaches whoever caused the event. Throws Error if it is null.
  [[nodiscard]] Subscription subscribe(std::function<void(const Event&)> subscriber);

  /// Frees the objects and unloads the loaders that nothing reaches. When it returns, their destructors have run and
  /// their Unloaded events have been delivered.
  void collect();
  /// What keeps `loader` from being unloaded: the way to it from a root, as in "thread main -> ... -> acme.Cache".
  /// A `std::shared_ptr` to it is named only if nothing else holds it. Empty if it has expired, or nothing holds it.
  /// Throws Error for a loader of another Runtime.
  std::string whyAlive(const std::weak_ptr<ClassLoader>& loader);
  /// The bytes that objects take, garbage included.
  std::size_t heapBytesUsed() const;

  /// Ends every call under way and every thread that Java code has started, with LimitExceeded. It does not wait for
  /// them, and later calls work as before.
  void cancel();

  /// Runs a program of the system loader as `java` does: calls its `main`, reports what that throws on System.err,
  /// waits for the threads that are no daemons, and runs the shutdown hooks. Returns the exit status. Throws
  /// LimitExceeded, and Error on the built-in core.
  int runMain(std::string_view className, const std::vector<std::string>& arguments = {});

  /// The JDK's folder; empty on the built-in core.
  const std::string& javaHome() const noexcept;
  /// The JDK's feature release, such as 17; 0 on the built-in core.
  int javaVersion() const noexcept;

 private:
  friend struct vm::Access;
  friend struct vm::RuntimeWithFlags;
  Runtime(Options options, const vm::VmFlags& flags);

  std::shared_ptr<vm::RuntimeParts> parts_;
  ClassRegistry registry_;
};

}  // namespace classload
