#pragma once

#include <classload/class_loader.hpp>
#include <classload/class_path.hpp>
#include <classload/class_registry.hpp>
#include <classload/event.hpp>
#include <classload/limits.hpp>
#include <classload/module_error.hpp>
#include <classload/permissions.hpp>

#include <chrono>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace classload {

namespace vm {
class RuntimeParts;
struct RuntimeWithFlags;
struct VmFlags;
}  // namespace vm

/// An optional component that a host can add to a Runtime, such as jni::extension().
class Extension;

/// Where the classes of `java.*` come from.
enum class Core {
  Auto,     ///< a JDK; or, if `javaHome` is empty and none is found, the built-in core
  Jdk,      ///< a JDK, or an Error
  BuiltIn,  ///< a few declarations, enough to load, link and run simple initializers with no Java installed
};

/// Keeps a subscriber subscribed. It may outlive its Runtime, and any one thread at a time may use it.
class CLASSLOAD_API Subscription {
 public:
  /// No subscription.
  Subscription() = default;
  /// Takes over the subscription of `other`.
  Subscription(Subscription&& other) noexcept = default;
  /// Ends this subscription, and takes over that of `other`.
  Subscription& operator=(Subscription&& other) noexcept = default;
  /// Ends the subscription, as reset() does.
  ~Subscription() = default;

  /// Ends the subscription, and waits until no other thread is running the subscriber. A subscriber may end its own
  /// subscription; then this does not wait.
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
    /// System properties, as with `-D`. One that asks for a security manager or stands for a module flag is an Error.
    std::map<std::string, std::string> properties{};
    /// What Java code may use.
    Limits limits{};
    /// What Java code may access. By default, only the JDK's files and the class paths of its loaders.
    Permissions permissions{};
    /// Receives the output of System.out, on the thread that writes. By default the output is dropped.
    /// To tell Java code that the write failed, throw a JavaException of the type "java.io.IOException".
    std::function<void(std::string_view text)> out{};
    /// The same for System.err.
    std::function<void(std::string_view text)> err{};
    /// Receives what ends a thread that Java code started, or a task on one: a limit, an exit, a C++ exception, or a
    /// JavaException that Java's own handler for uncaught exceptions has seen. It runs on that thread.
    std::function<void(std::exception_ptr error)> onUncaught{};
    /// Packages to export, as with `--add-exports`: "java.base/sun.nio.ch=acme.io". With no "=", the package is
    /// exported to all classes that are in no module.
    std::vector<std::string> addExports{};
    /// The same for packages to open to reflection, as with `--add-opens`: "java.base/java.lang".
    std::vector<std::string> addOpens{};
    /// Which `assert` statements run, as java's flags in order: "-ea", "-da:acme.util...", "-esa". By default, none.
    std::vector<std::string> assertions{};
    /// Whether classes that use the JDK's preview features are accepted, as with `--enable-preview`.
    bool enablePreview = false;
    /// Whether the JDK's own classes are verified too, as with `-Xverify:all`.
    bool verifyJdk = false;
    /// Further modules to resolve, as with `--add-modules`: "acme.cart", "jdk.incubator.vector" or "ALL-MODULE-PATH".
    std::vector<std::string> addModules{};
    /// How long the destructor waits for shutdown hooks.
    std::chrono::nanoseconds shutdownGrace = std::chrono::seconds(2);
    /// Modules, and folders of modules, as with `--module-path`. The system loader gets those that `mainModule` and
    /// `addModules` name, with all that they need.
    ClassPath modulePath{};
    /// What runMainModule() runs, as with `--module`: "acme.shop", or "acme.shop/acme.shop.Main". With it, only those
    /// modules of the JDK are resolved that are needed.
    std::string mainModule{};
    /// Further modules that a module reads, as with `--add-reads`: "acme.shop=java.sql,ALL-UNNAMED".
    std::vector<std::string> addReads{};
    /// For a module's name, jars and folders that are searched before its own files, as with `--patch-module`.
    std::map<std::string, ClassPath> patchModules{};
    /// If not empty, only these modules, what they require and the named roots are found, as with `--limit-modules`.
    std::vector<std::string> limitModules{};
    /// The optional components to turn on, such as jni::extension(). A null one is an Error.
    std::vector<std::shared_ptr<const Extension>> extensions{};
  };

  /// A Runtime with the default options. Throws as Runtime(Options) does.
  Runtime();
  /// Runs no Java code and starts no thread. Throws Error if the JDK is missing or an option is malformed, and
  /// ModuleError if the modules cannot be resolved.
  explicit Runtime(Options options);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  /// Runs the shutdown hooks and deletes the files marked with `deleteOnExit`, within `shutdownGrace`. Then it stops
  /// the running calls and Java threads, waits for them, releases all loaders and frees all memory.
  ~Runtime();

  /// The root loader.
  std::shared_ptr<BootstrapLoader> bootstrapLoader() const;
  /// The child of the bootstrap loader. It loads the rest of the JDK, and `extensionPath`.
  std::shared_ptr<ClassLoader> platformLoader() const;
  /// The child of the platform loader. It is named "app", and loads `classPath`.
  std::shared_ptr<ClassLoader> systemLoader() const;
  /// Every class and loader.
  const ClassRegistry& registry() const { return registry_; }

  /// Has the system loader search `location` after all that it has. A class that a reference has already failed to
  /// find stays missing for that reference (JVMS 5.4.3).
  void appendToClassPath(const Location& location);

  /// Passes each class that any loader defines from now on through `transformer`, after the loader's own transformers.
  /// The Runtime's transformers and agents run in the order in which they were added. Throws Error if it is null.
  void addTransformer(Transformer transformer);
  /// Starts a Java agent, as `-javaagent:jar=options` does: it appends `jar` to the class path, and calls the `premain`
  /// of its Premain-Class. Throws Error if the jar is no agent or the core is built in, and what `premain` throws.
  void startAgent(const std::string& jar, const std::optional<std::string>& options = std::nullopt);

  /// Calls `subscriber` for each event until the Subscription ends. The subscriber runs on the thread that causes the
  /// event, and may call back into the Runtime. If it throws, the call that caused the event throws. Throws Error if
  /// `subscriber` is null.
  [[nodiscard]] Subscription subscribe(std::function<void(const Event&)> subscriber);

  /// Runs the garbage collector, which also unloads unreachable loaders. When this returns, their destructors have run
  /// and their Unloaded events have been delivered.
  void collect();
  /// Why `loader` is not unloaded: the chain of references from a root, as in "thread main -> ... -> acme.Cache". The
  /// answer names a `std::shared_ptr` to the loader only if nothing else holds it. It is empty if the loader has
  /// expired or nothing holds it. Throws Error for a loader of another Runtime.
  std::string whyAlive(const std::weak_ptr<ClassLoader>& loader);
  /// The bytes that objects take, garbage included.
  std::size_t heapBytesUsed() const;
  /// Every thread with its state, its stack and its locks, and then any deadlock, as text like that of `jstack`.
  std::string threadDump() const;

  /// Ends every running call with LimitExceeded, and the threads that those calls started. It does not wait for them.
  /// Other threads go on, and later calls work as before.
  void cancel();

  /// Runs a program from the system loader as `java` does, and returns its exit status. It calls `main` and prints an
  /// uncaught exception on System.err. Then it waits for the non-daemon threads and runs the shutdown hooks. Throws
  /// LimitExceeded if a limit stops the program, and Error on the built-in core.
  int runMain(std::string_view className, const std::vector<std::string>& arguments = {});
  /// As runMain(), for `Options::mainModule`. Throws Error if that is empty.
  int runMainModule(const std::vector<std::string>& arguments = {});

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
