#pragma once

#include <classload/class_loader.hpp>

#include <array>
#include <mutex>

#include "heap/heap.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

class ThreadRegistry;

/// The shared part of a handle. While the host holds a copy, what the handle refers to is kept. It may outlive the
/// Runtime.
struct Anchor {
  std::shared_ptr<ThreadRegistry> threadRegistry;
};

/// The host's references to one ClassSpace. This object lives in the space's arena, so the host's loader is released
/// with the space. The collector reads the use counts of the shared pointers to see whether the host still holds any.
struct HostReferences {
  HostReferences(ClassSpace& home, const std::shared_ptr<ThreadRegistry>& threadRegistry);

  /// The anchor for the handles that this thread makes of the space's classes.
  const std::shared_ptr<const Anchor>& anchorFor(const Mutator& mutator) const {
    return anchors[static_cast<const Thread&>(mutator).id() % anchors.size()];
  }
  bool hasHandles() const;

  ClassSpace& space;
  /// There are several, so that threads that use the same class do not contend for one reference count.
  std::array<std::shared_ptr<const Anchor>, 8> anchors;
  /// The host's own loader, or its view of another. HostReferenceTable guards it.
  std::shared_ptr<ClassLoader> loader{};
  /// How many threads hold `loader` only to ask why it is alive.
  std::atomic<long> askers{0};
};

/// All HostReferences of one Runtime. Each is a garbage collection root while the host holds one of its pointers.
/// Thread-safe. Do not call it in a SafeRegion.
class HostReferenceTable final : public CollectionParticipant {
 public:
  explicit HostReferenceTable(std::shared_ptr<ThreadRegistry> threadRegistry)
      : threadRegistry_(std::move(threadRegistry)) {}

  HostReferences& of(ClassSpace& space) {
    auto* references = space.hostReferences.get<HostReferences>();
    return references != nullptr ? *references : add(space);
  }

  /// The ClassLoader object of the loader that owns `space`. Null if it has none yet.
  std::shared_ptr<ClassLoader> loaderOf(ClassSpace& space);
  /// Makes `candidate` that object, unless another thread has set one first. Returns the one that is set.
  std::shared_ptr<ClassLoader> adopt(ClassSpace& space, const std::shared_ptr<ClassLoader>& candidate);
  /// Forgets the entry of a space that was destroyed before the collector knew of it.
  void withdraw(const HostReferences* references);

  std::size_t size() const;
  /// How many have been unloaded so far.
  std::uint64_t dropped() const { return dropped_; }

  void traceRoots(Tracer& tracer) override;
  void dropUnreached(const Tracer& tracer) override;

 private:
  HostReferences& add(ClassSpace& space);

  std::shared_ptr<ThreadRegistry> threadRegistry_;
  mutable std::mutex mutex_;
  std::vector<HostReferences*> entries_;
  std::atomic<std::uint64_t> dropped_{0};
};

}  // namespace classload::vm
