#pragma once

#include <atomic>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "base/arena.hpp"
#include "base/opaque_pointer.hpp"
#include "model/value.hpp"

namespace classload::vm {

class Loader;
struct RuntimeClass;

/// The unit of unloading: the classes of one loader, or one hidden class, with all their memory. The collector keeps a
/// space while an instance, a mirror, a frame, the host or another live space refers to it. Thread-safe.
class ClassSpace {
 public:
  /// A permanent space is never unloaded.
  ClassSpace(Loader& loader, bool permanent) : loader_(loader), permanent_(permanent) {}

  Arena& arena() { return arena_; }
  Loader& loader() const { return loader_; }
  bool isPermanent() const { return permanent_; }

  /// Whether it is certain to live for as long as `other` does.
  bool outlives(const ClassSpace& other) const;

  /// From now on the collector traces the statics of `defined`.
  void add(RuntimeClass& defined);
  std::vector<RuntimeClass*> classes() const;

  /// Keeps `object` for as long as this space lives, so that metadata may point at it. Returns it.
  Ref retain(Ref object);
  /// Keeps `other` alive as long as this space. `other` belongs to a parent loader, or holds a class that this space
  /// uses.
  void dependOn(ClassSpace& other);
  /// The same for ClassLoader::dependOn(), whose dependencies are listed, and named in a path to a root.
  void declareDependency(ClassSpace& other);
  std::vector<ClassSpace*> declaredDependencies() const;

  /// The host's handles into this space; see api/host_references.hpp. Null until the host has had one.
  OpaquePointer hostReferences;
  /// The machine code of its methods; see jit/code_memory.hpp. Null until one has been compiled.
  OpaquePointer machineCode;
  /// What it counts for against the limits on class memory. The lock of Loaders guards it.
  std::size_t classBytes = 0;

  /// All that a space keeps alive.
  struct Contents {
    std::vector<RuntimeClass*> classes;
    std::vector<Ref> retained;
    std::unordered_set<ClassSpace*> dependencies;
    std::vector<ClassSpace*> declaredDependencies;
  };
  // For the collector, while the world is stopped.
  const Contents& contents() const { return contents_; }
  /// The number of the last trace that reached this space.
  std::uint64_t reachedInTrace = 0;

 private:
  Arena arena_;
  Loader& loader_;
  bool permanent_;

  mutable std::mutex mutex_;
  Contents contents_;
};

}  // namespace classload::vm
