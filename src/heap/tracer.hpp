#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "model/object.hpp"

namespace classload::vm {

class Attribution;
class Mutator;
class ObjectMemory;
struct PluginState;

/// What a collection does with a soft reference whose referent nothing else holds.
enum class SoftReferences : std::uint8_t {
  Keep,
  ClearIdleToUnload,  // as ClearToUnload, unless it was made or read since the last collection of this kind
  ClearToUnload,      // it is cleared if it would keep a loader alive
  Clear,
};

/// How firmly a root makes a plug-in the holder of an object. See heap/attribution.hpp.
enum class Claim : std::uint8_t {
  Usual,     // unless others reach the object too
  Sole,      // whoever else reaches it
  Fallback,  // only if nothing else reaches it
};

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

  /// Whether this trace counts what each plug-in holds.
  bool countsPlugins() const { return attribution_ != nullptr; }
  /// Says who holds the roots that are reported next. Null stands for the Runtime.
  void chargeRootsTo(const PluginState* plugin, Claim claim = Claim::Usual) {
    holder_ = plugin;
    claim_ = claim;
  }
  /// For traceWaiting(): whether marking `object` would keep a loader of a plug-in that has ended.
  bool wouldKeepEndedPlugin(Ref object);

  bool isLive(Ref object) const;
  bool isLive(const ClassSpace& space) const { return space.reachedInTrace == id_; }

 private:
  friend class Heap;

  /// How an object or a space was first reached: its referrer, and the field or element that holds the reference.
  struct Edge {
    const void* from = nullptr;
    std::string label;
  };

  /// A trial of what marking an object would keep alive.
  struct Probe;

  /// With an `asker`, paths are recorded.
  Tracer(ObjectMemory& memory, std::uint64_t id, const Mutator* asker, Attribution* attribution)
      : memory_(memory),
        id_(id),
        asker_(asker),
        attribution_(attribution),
        isPlain_(asker == nullptr && attribution == nullptr) {}

  void markWithCare(Ref object);
  void markWithCare(ClassSpace& space);
  void drain();
  void drainWithCare();
  void followSoftReferences(SoftReferences soft, const PluginState* shortOfMemory);
  bool wouldKeepLoader(Ref object, bool ofEndedPlugin);
  void scan(Ref object);
  void scanPeer(Ref object);
  void scan(ClassSpace& space);
  void noteField(Ref object, std::uint32_t offset);
  void noteStatic(const RuntimeClass& owner, std::uint32_t offset);
  std::vector<std::string> pathTo(const ClassSpace& space) const;

  ObjectMemory& memory_;
  std::uint64_t id_;
  const Mutator* asker_;
  Attribution* attribution_;
  Probe* probe_ = nullptr;
  /// Whether it only marks.
  bool isPlain_;
  const PluginState* holder_ = nullptr;
  Claim claim_ = Claim::Usual;
  std::deque<Ref> pendingObjects_;
  std::deque<ClassSpace*> pendingSpaces_;
  std::vector<Ref> references_;
  std::vector<Ref> softReferences_;
  /// What probes of soft references have passed on their way to a loader.
  std::unordered_set<Ref> suspects_;

  Edge via_;
  std::unordered_map<const void*, Edge> edges_;
};

}  // namespace classload::vm
