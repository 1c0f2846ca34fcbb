#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "heap/object.hpp"

namespace classload::vm {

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
  bool wantsNames() const { return recordsPaths_; }
  /// What people would call the roots that follow: "thread main", "a handle held by the host".
  void nameRoots(std::string_view name);

  bool isLive(Ref object) const;
  bool isLive(const ClassSpace& space) const { return space.reachedInTrace_ == id_; }

 private:
  friend class Heap;

  /// How an object or a space was first reached.
  struct Edge {
    const void* from;
    std::string label;
  };

  Tracer(ObjectMemory& memory, std::uint64_t id, bool keepsSoftReferents, bool recordsPaths);
  void drain();
  void scan(Ref object);
  void scan(ClassSpace& space);
  void scanField(Ref object, std::uint32_t offset);
  void record(const void* reached, std::string_view what);
  std::vector<std::string> pathTo(const ClassSpace& space) const;

  ObjectMemory& memory_;
  std::uint64_t id_;
  bool keepsSoftReferents_;
  bool recordsPaths_;
  std::vector<Ref> pendingObjects_;
  std::vector<ClassSpace*> pendingSpaces_;
  std::vector<Ref> references_;

  Edge via_{};
  std::unordered_map<const void*, Edge> edges_;
};

}  // namespace classload::vm
