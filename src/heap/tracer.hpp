#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/object.hpp"

namespace classload::vm {

class Mutator;
class ObjectMemory;

/// Finds what is reachable, while the world is stopped.
class Tracer {
 public:
  /// Reports a root. Null is ignored.
  void mark(Ref object);
  void mark(ClassSpace& space);
  /// For a slot that may hold a number instead of a reference.
  void markIfObject(std::uint64_t bits);

  /// Whether this trace is to tell why something is alive. Then each root is reported after a nameRoots().
  bool wantsNames() const { return asker_ != nullptr; }
  /// Names the roots that are reported next, for whyAlive(): "thread main", "a handle held by the host".
  void nameRoots(std::string_view name) { via_ = {nullptr, std::string(name)}; }
  /// False for the thread that asks why something is alive: its local roots exist only because of the question.
  bool wantsLocalsOf(const Mutator& mutator) const { return &mutator != asker_; }

  bool isLive(Ref object) const;
  bool isLive(const ClassSpace& space) const { return space.reachedInTrace == id_; }

 private:
  friend class Heap;

  /// How an object or a space was first reached: its referrer, and the field or element that holds the reference.
  struct Edge {
    const void* from = nullptr;
    std::string label;
  };

  /// With an `asker`, paths are recorded.
  Tracer(ObjectMemory& memory, std::uint64_t id, bool keepsSoftReferents, const Mutator* asker)
      : memory_(memory), id_(id), keepsSoftReferents_(keepsSoftReferents), asker_(asker) {}

  void drain();
  void scan(Ref object);
  void scanPeer(Ref object);
  void scan(ClassSpace& space);
  void noteField(Ref object, std::uint32_t offset);
  void noteStatic(const RuntimeClass& owner, std::uint32_t offset);
  std::vector<std::string> pathTo(const ClassSpace& space) const;

  ObjectMemory& memory_;
  std::uint64_t id_;
  bool keepsSoftReferents_;
  const Mutator* asker_;
  std::deque<Ref> pendingObjects_;
  std::deque<ClassSpace*> pendingSpaces_;
  std::vector<Ref> references_;

  Edge via_;
  std::unordered_map<const void*, Edge> edges_;
};

}  // namespace classload::vm
