#pragma once

#include <map>
#include <mutex>

#include "api/callbacks/bound_function.hpp"
#include "heap/heap.hpp"

namespace classload::vm {

/// A method of an interface or an abstract class, and the function that takes its place in one object.
struct Implementation {
  RuntimeMethod* method;
  BoundFunction function;
};

/// The Java objects whose methods are a host's functions. Thread-safe.
///
/// Their class is generated, once for each supertype and set of methods, and all its methods are native. An object
/// refers to a *holder*, which Java code cannot look into, and which points at the functions. So a clone shares them,
/// and they are destroyed when the holder is collected.
class HostObjects final : public CollectionParticipant {
 public:
  HostObjects();
  HostObjects(const HostObjects&) = delete;
  HostObjects& operator=(const HostObjects&) = delete;
  ~HostObjects();

  static HostObjects& of(const Mutator& mutator);

  /// A new object that implements or extends `supertype`. No constructor has run on it.
  Ref make(Thread& thread, RuntimeClass& supertype, std::vector<Implementation> implementations);
  /// How many objects' functions have been destroyed so far.
  std::uint64_t dropped() const { return dropped_; }

  void traceRoots(Tracer& tracer) override;
  void dropUnreached(const Tracer& tracer) override;
  void afterCollection(Mutator& mutator) override;

  /// What a holder points at.
  struct Functions;

 private:
  using Shape = std::pair<const RuntimeClass*, std::vector<const RuntimeMethod*>>;

  RuntimeClass& holderClass(Thread& thread);
  RuntimeClass& classFor(Thread& thread, RuntimeClass& supertype, const std::vector<Implementation>& implementations);

  std::atomic<RuntimeClass*> holderClass_{nullptr};
  std::atomic<std::uint64_t> dropped_{0};
  std::mutex mutex_;
  std::map<Shape, RuntimeClass*> classes_;
  std::vector<std::unique_ptr<Functions>> living_;
  std::vector<std::unique_ptr<Functions>> dead_;
};

}  // namespace classload::vm
