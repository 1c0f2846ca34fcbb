#pragma once

#include <memory>
#include <span>
#include <vector>

#include "heap/tracer.hpp"

namespace classload::vm {

/// Decides, while one collection marks, which plug-in holds each object.
///
/// An object is held by the plug-in whose statics, threads and results reach it. If another plug-in reaches it too, or
/// shared code does, no plug-in holds it. There are two exceptions, which keep a plug-in's own data its own:
/// - An instance of a plug-in's class is that plug-in's, unless only another plug-in reaches it.
/// - The value of a thread local belongs to the holder of the ThreadLocal, on whatever thread it is.
///
/// What no plug-in holds counts against the one that made it, so that none can hoard in shared state.
class Attribution {
 public:
  /// An object that has been marked, and the holder of what it refers to.
  struct Postponed {
    Ref object = nullptr;
    const PluginState* holder = nullptr;
  };

  Attribution(ObjectMemory& memory, std::span<const std::shared_ptr<PluginState>> plugins);

  /// Notes that `holder` reaches `object`. True if the object has to be scanned, which may be for a second time.
  bool reach(Ref object, const PluginState* holder, Claim claim);
  /// Of a marked object. Null if no plug-in holds it.
  const PluginState* holderOf(Ref object) const;
  /// True for an object that must not be scanned before takePostponed() returns it.
  bool postponesScan(Ref object);
  /// The next object to scan, once nothing else is left. It is null at the end.
  Postponed takePostponed();

  /// Adds to each plug-in's bytes what it has made of the objects that are marked so far and have no holder, but for
  /// the first `freeBytes`.
  void chargeMakers(std::size_t freeBytes);

  std::size_t bytesOf(const PluginState& plugin) const;
  bool hasEndedPlugins() const { return hasEndedPlugins_; }

 private:
  struct Holder {
    const PluginState* plugin = nullptr;
    std::size_t bytes = 0;
  };

  void charge(Ref object, const PluginState* holder, bool isSole);
  Postponed takeUnmarked(std::vector<Postponed>& claims);

  ObjectMemory& memory_;
  /// By label. The first stands for no plug-in.
  std::vector<Holder> holders_;
  bool hasEndedPlugins_ = false;
  /// Set once the usual roots are done with. The weaker claims after them take nothing from a plug-in.
  bool isSettled_ = false;
  std::vector<Postponed> claimsOfPlugins_;
  std::vector<Ref> threadLocalEntries_;
  std::vector<Postponed> claimsOfHost_;
};

}  // namespace classload::vm
