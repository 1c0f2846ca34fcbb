#pragma once

#include <classload/class_loader.hpp>

#include <array>
#include <mutex>

#include "heap/heap.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

class ThreadRegistry;

/// What a handle shares with its copies. It may outlive the Runtime.
struct Anchor {
  std::shared_ptr<ThreadRegistry> threadRegistry;
};

/// What the host holds of one ClassSpace. It lives in that space's arena, so the host's loader ends with the space.
/// Nothing counts the host's references but the shared pointers themselves: the collector asks how many owners they
/// have.
struct HostReferences {
  HostReferences(ClassSpace& home, const std::shared_ptr<ThreadRegistry>& threadRegistry);

  /// The anchor for the handles that this thread makes of the space's classes.
  const std::shared_ptr<const Anchor>& anchorFor(const Mutator& mutator) const {
    return anchors[static_cast<const Thread&>(mutator).id() % anchors.size()];
  }
  bool hasHandles() const;

  ClassSpace& space;
  /// Several, so that threads that ask for one class do not fight over one count.
  std::array<std::shared_ptr<const Anchor>, 8> anchors;
  /// The host's own loader, or its view of another. HostReferenceTable guards it.
  std::shared_ptr<ClassLoader> loader{};
  /// How many threads hold `loader` only to ask why it is alive.
  std::atomic<long> askers{0};
};

/// The HostReferenceTable of one Runtime, which are its roots for as long as the host shares them. Thread-safe; all
/// callers must be running.
class HostReferenceTable final : public CollectionParticipant {
 public:
  explicit HostReferenceTable(std::shared_ptr<ThreadRegistry> threadRegistry)
      : threadRegistry_(std::move(threadRegistry)) {}

  HostReferences& of(ClassSpace& space) {
    auto* references = space.hostReferences.get<HostReferences>();
    return references != nullptr ? *references : add(space);
  }

  /// The public face of the loader that `space` belongs to; null if it has none yet.
  std::shared_ptr<ClassLoader> loaderOf(ClassSpace& space);
  /// Makes `candidate` that face, unless another thread was first. Returns the one that counts.
  std::shared_ptr<ClassLoader> adopt(ClassSpace& space, const std::shared_ptr<ClassLoader>& candidate);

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
