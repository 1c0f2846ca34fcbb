#pragma once

#include <classload/class_path.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "heap/heap.hpp"
#include "loader/layers/boot_layer_settings.hpp"
#include "loader/loader_delegate.hpp"
#include "loader/transformers.hpp"
#include "source/jar/jar_settings.hpp"
#include "source/jdk/jdk_home.hpp"

namespace classload::vm {

class LoaderConstraints;
class LockWaits;
class SearchPath;
class SystemModules;
struct FoundFile;

struct LoaderSettings {
  /// Without a JDK, the bootstrap loader reads `core`, and all of it is the module java.base.
  std::optional<JdkHome> jdk{};
  std::shared_ptr<const ByteSource> core{};
  /// Why the core is in use, for not-found errors: "no JDK was found: ...". May be empty.
  std::string coreReason{};
  ClassPath bootAppend{};
  /// A folder here stands for its jars, and then for itself. Empty means lib/ext on JDK 8.
  ClassPath extensionPath{};
  ClassPath classPath{};
  bool previewEnabled = false;
  /// Checks and verifies the JDK's own classes like any others.
  bool verifyJdk = false;
  BootLayerSettings modules{};
  JarSettings jars{};
  /// Gets the message of each VerifyError before it is thrown. May be empty.
  std::function<void(std::string_view)> onVerifyError{};
  /// The limit on the memory of all classes but the JDK's.
  std::size_t classBytes = SIZE_MAX;
  /// Whether the running Java code may have a resource from a folder that a manifest names. Empty means that it may.
  std::function<bool(Mutator&, const SearchPath&, const FoundFile&)> mayHaveResource{};
};

/// All loaders of one World: it makes them, lists them and their classes, and unloads them. Thread-safe.
/// Whatever a function that takes a Mutator returns is kept until the LocalScope ends.
class Loaders final : public CollectionParticipant {
 public:
  static constexpr PartId kPart = PartId::Loaders;

  /// Loads no class and opens no jar. Throws SourceError for a broken JDK image, and Error for a malformed flag.
  /// It installs itself in `world`; the caller adds it to the heap's participants.
  Loaders(World& world, LoaderSettings settings);
  /// Destroys all loaders, the latest first. It publishes no event.
  ~Loaders();

  const LoaderSettings& settings() const { return settings_; }
  /// The highest class file version that the class library takes.
  std::uint16_t highestMajorVersion() const;

  Loader& bootstrap() const { return *builtIn_[0]; }
  /// The extension loader, on JDK 8.
  Loader& platform() const { return *builtIn_[1]; }
  Loader& system() const { return *builtIn_[2]; }
  SystemModules& modules() const { return *modules_; }
  /// Those for the classes of every loader.
  Transformers& transformers() { return transformers_; }

  /// JDK 8's own jars, or the core; null where the class library is an image.
  const SearchPath* classLibraryPath() const { return classLibraryPath_.get(); }
  /// The locations that a built-in loader searches, as text. The JDK image comes first if the loader has modules in it.
  /// It opens nothing.
  std::vector<std::string> locationsOf(const Loader& builtIn) const;

  /// `kind` is Host or Java. The new loader keeps `parent` alive. Neither other threads nor the collector know of it
  /// before enlist(), so finish it first, and pass no safepoint in between.
  std::unique_ptr<Loader> create(Mutator& mutator, LoaderKind kind, std::string name, Loader& parent,
                                 std::unique_ptr<LoaderDelegate> delegate);
  /// The loader joins `plugin`, or else the plug-in of its parent.
  Loader& enlist(Mutator& mutator, std::unique_ptr<Loader> loader, PluginState* plugin = nullptr);
  /// A space of its own for a hidden class of `loader`, so that it can be unloaded alone.
  ClassSpace& createHiddenSpace(Mutator& mutator, Loader& loader);
  /// In the order in which they were made.
  std::vector<Loader*> all(Mutator& mutator) const;

  /// Gives `root` and the loaders below it to `plugin`, apart from those that are plug-ins of their own. Throws Error
  /// if `root` is built in, or is the root of a plug-in already.
  void addPlugin(Loader& root, const std::shared_ptr<PluginState>& plugin);
  /// Whether a plug-in has ever been added. Until then, no one needs to look for one.
  bool hasPlugins() const { return hasPlugins_.load(std::memory_order_relaxed); }

  // The registry. Names are internal. Arrays, primitive types and hidden classes are not in it.
  /// The class that `definer` has defined under `name`, or null.
  static RuntimeClass* find(const Loader& definer, std::string_view name);
  /// One for each loader that has defined `name`.
  std::vector<RuntimeClass*> findAll(Mutator& mutator, std::string_view name) const;
  /// In the order of definition.
  static std::vector<RuntimeClass*> classesOf(Loader& definer);
  /// The defining loader is among them.
  std::vector<Loader*> initiatingLoaders(Mutator& mutator, const RuntimeClass& type) const;
  /// The number of classes in the registry. The caller must not be in a SafeRegion.
  std::size_t size() const;
  /// How many classes have left the registry.
  std::size_t unloadedCount() const { return unloadedCount_; }

  /// A collection on request. When it returns, all that was unreachable has been destroyed and its Unloaded events
  /// delivered, even if another thread's collection found it first. What finalizers hold is unloaded too, if they
  /// finish soon. The finalizers and pending references of a plug-in that has ended are dropped.
  void collect(Mutator& mutator, SoftReferences soft = SoftReferences::ClearToUnload);

  /// Throws OutOfMemoryError unless `loader` may define classes of that size. It collects before it does.
  void requireClassMemory(Mutator& mutator, const Loader& loader, std::size_t bytes);
  /// Counts `bytes` until `space` is unloaded.
  void chargeClassMemory(ClassSpace& space, std::size_t bytes);
  /// The memory of all classes but the JDK's.
  std::size_t classBytes() const { return classBytes_; }

  void traceRoots(Tracer& tracer) override;
  void traceWaiting(Tracer& tracer) override;
  void dropUnreached(const Tracer& tracer) override;
  void afterCollection(Mutator& mutator) override;

  // For the rest of loader/ and for link/.
  LoaderConstraints& constraints() const { return *constraints_; }
  LockWaits& lockWaits() const { return *lockWaits_; }
  std::atomic<RuntimeClass*>& primitiveSlot(char type) { return primitives_[static_cast<std::size_t>(type - 'A')]; }
  std::uint64_t nextHiddenNumber() { return ++hiddenClasses_; }

 private:
  /// Loaders, and the spaces of hidden classes that can be unloaded alone.
  struct Population {
    std::vector<std::unique_ptr<Loader>> loaders;
    std::vector<std::unique_ptr<ClassSpace>> hiddenSpaces;

    bool empty() const { return loaders.empty() && hiddenSpaces.empty(); }
    std::vector<Event> unloadedEvents() const;
    void destroy();
  };
  /// A thread that is destroying what a collection found.
  struct Unloading {
    const Mutator* thread;
    std::uint64_t number;
  };

  void addBuiltInLoaders();
  void awaitUnloadings(Mutator& mutator);
  /// Needs the lock.
  void refundClassMemory(const ClassSpace& space);

  World& world_;
  LoaderSettings settings_;
  std::unique_ptr<LoaderConstraints> constraints_;
  std::unique_ptr<LockWaits> lockWaits_;
  std::unique_ptr<SystemModules> modules_;
  std::unique_ptr<SearchPath> classLibraryPath_;
  Transformers transformers_;
  std::array<Loader*, 3> builtIn_{};
  std::array<std::atomic<RuntimeClass*>, 26> primitives_{};
  std::atomic<std::uint64_t> hiddenClasses_{0};
  std::atomic<std::size_t> unloadedCount_{0};
  std::atomic<std::size_t> classBytes_{0};
  std::atomic<bool> hasPlugins_{false};

  mutable std::mutex mutex_;
  std::atomic<std::uint64_t> nextId_ = 0;
  Population living_;
  Population doomed_;
  /// How many loaders the last collection reached from the roots, and whether finalizers or references kept more.
  std::size_t reachedLoaders_ = 0;
  std::atomic<bool> hasWaitingLoaders_{false};
  std::vector<Unloading> unloadings_;
  std::uint64_t unloadingsBegun_ = 0;
};

}  // namespace classload::vm
