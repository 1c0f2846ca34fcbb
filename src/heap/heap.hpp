#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "heap/mutator.hpp"
#include "heap/tracer.hpp"

namespace classload::vm {

class Heap;
class ObjectMemory;
class PluginHeaps;
class RootList;
class Safepoints;
class WaitingRoom;

/// A part that has roots or weak tables of its own.
class CollectionParticipant {
 public:
  /// Reports this part's roots. The world is stopped, but threads in a SafeRegion keep running.
  virtual void traceRoots(Tracer& /*tracer*/) {}
  /// Reports what is alive only because it waits for a finalizer or a reference queue. All else has been marked, and
  /// weak references have been cleared, but phantom references have not.
  virtual void traceWaiting(Tracer& /*tracer*/) {}
  /// Removes dead entries from weak tables. Marking is done and the world is still stopped, so run no host code here.
  virtual void dropUnreached(const Tracer& /*tracer*/) {}
  /// Runs on the collecting thread after the world has resumed. That thread may be in the middle of any allocation.
  virtual void afterCollection(Mutator& /*mutator*/) {}
  /// Gives the clean-up that collections have started a moment to finish.
  virtual void awaitCleanUp(Mutator& /*mutator*/) {}

 protected:
  ~CollectionParticipant() = default;
};

/// Keeps one object alive. Any thread may destroy it, in any state, and after the Heap too.
class GlobalRoot {
 public:
  /// `name` describes the holder in the answers of Runtime::whyAlive(). It must be a string literal.
  GlobalRoot(Mutator& mutator, Ref object, const char* name);
  GlobalRoot(const GlobalRoot&) = delete;
  GlobalRoot& operator=(const GlobalRoot&) = delete;
  ~GlobalRoot();

  Ref get() const { return object_; }
  bool belongsTo(const Heap& heap) const;

 private:
  friend class RootList;

  std::shared_ptr<RootList> list_;
  Ref object_;
  const char* name_;
  /// The plug-in whose code gave the object to its holder.
  std::weak_ptr<PluginState> giver_;
  GlobalRoot* previous_ = nullptr;
  GlobalRoot* next_ = nullptr;
};

struct HeapSettings {
  std::size_t limitBytes = std::size_t{1} << 30;
  /// For tests: collect at every Nth allocation and overwrite dead objects, so that a missing root shows. 0 is off.
  std::size_t stressInterval = 0;
  /// Gets the message of each OutOfMemoryError of the heap before it is thrown. May be empty.
  std::function<void(std::string_view)> onExhausted{};
};

/// A stop-the-world mark and sweep collector that moves nothing. It also finds the class spaces to unload.
class Heap {
 public:
  static constexpr PartId kPart = PartId::Heap;

  explicit Heap(const HeapSettings& settings);
  ~Heap();

  /// Call this only while the Runtime is being constructed. Participants are called in the order in which they were
  /// added.
  void addParticipant(CollectionParticipant& participant) { participants_.push_back(&participant); }

  /// From now on, collections count what `plugin` holds, and its allocations are limited.
  void addPlugin(const std::shared_ptr<PluginState>& plugin);

  /// The soft references that `shortOfMemory` holds are cleared, whatever `soft` says.
  void collect(Mutator& mutator, SoftReferences soft = SoftReferences::Keep,
               const PluginState* shortOfMemory = nullptr);
  /// Waits a moment for the finalizers and cleaners that are due, so that the next collection may free more.
  void awaitCleanUp(Mutator& mutator);
  /// Counts `bytes` towards the next collection, and collects if that is now due. Use it for memory outside the heap
  /// that only a collection can free, such as that of a direct buffer.
  void addPressure(Mutator& mutator, std::size_t bytes);
  /// The same for what only unloading can free. The collection that it brings on lets go of the loaders that only soft
  /// references hold. It does not collect, so any thread may call it in any state.
  void addLoaderPressure(std::size_t bytes) { loaderPressure_ += bytes; }
  /// Throws OutOfMemoryError unless the limit of `plugin` leaves room for `bytes` outside the heap. It may collect.
  void requireRoomOutside(Mutator& mutator, PluginState& plugin, std::size_t bytes);
  /// Runs `action` while no other thread is running. It must not use the Mutator.
  void stopTheWorld(Mutator& mutator, FunctionRef<void()> action);
  /// Visits every object, and the garbage since the last collection too. The world must be stopped.
  void forEachObject(FunctionRef<void(Ref)> visit) const;
  WaitingRoom& waitingRoom() const { return *waitingRoom_; }
  /// The steps from a root to `space`, the root first, leaving out the roots of the caller's own LocalScopes.
  /// Empty if there is none. The caller must keep the space.
  std::vector<std::string> pathTo(Mutator& mutator, const ClassSpace& space);
  /// Visits each reachable object, softly reachable ones too, while the world is stopped. It frees and clears nothing.
  /// `visit` may read any object and call keep(), but must not otherwise use the Mutator.
  void forEachObject(Mutator& mutator, FunctionRef<void(Ref)> visit);

  /// One of the References whose referents were cleared and that wait to be enqueued, or null.
  Ref takePendingReference(Mutator& mutator);

  std::size_t usedBytes() const;
  std::size_t limitBytes() const { return settings_.limitBytes; }
  [[noreturn]] void throwOutOfMemory(std::string_view message = "Java heap space") const;

 private:
  friend class GlobalRoot;
  friend class Mutator;

  std::byte* allocate(Mutator& mutator, std::size_t bytes);
  std::byte* tryAllocate(Mutator& mutator, std::size_t bytes, std::size_t limit);
  bool isCollectionDue(std::size_t moreBytes);
  void collectAsDue(Mutator& mutator);
  void trace(Tracer& tracer);
  void traceWaiting(Tracer& tracer);
  void clearReferences(Tracer& tracer, bool phantomsToo);
  void planNextCollection(SoftReferences soft);

  HeapSettings settings_;
  std::unique_ptr<ObjectMemory> memory_;
  std::unique_ptr<Safepoints> safepoints_;
  std::unique_ptr<WaitingRoom> waitingRoom_;
  std::shared_ptr<RootList> globalRoots_;
  std::vector<CollectionParticipant*> participants_;
  std::shared_ptr<PluginHeaps> plugins_;
  std::atomic<bool> hasPlugins_{false};

  std::uint64_t traces_ = 0;
  std::atomic<std::size_t> pressure_{0};
  /// Since the last collection that let go of softly held loaders, and how much of that came before the latest one.
  std::atomic<std::size_t> loaderPressure_{0};
  std::atomic<std::size_t> earlierLoaderPressure_{0};
  std::atomic<std::size_t> mostLoaderPressure_{0};
  std::atomic<std::size_t> slowAllocations_{0};
  std::atomic<std::size_t> nextCollectionAt_;
  mutable std::mutex pendingMutex_;
  std::vector<Ref> pendingReferences_;
};

}  // namespace classload::vm
