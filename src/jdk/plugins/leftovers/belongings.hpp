#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "model/loader.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Whose an object is, as one plug-in sees it. Where several refer to an object, the last of these counts.
enum class Side : std::uint8_t {
  Plugin,
  Neighbour,  // any loader that is neither the plug-in's nor above it
  Shared,     // the JDK, and the loaders above the plug-in
};

/// Tells which objects would keep one plug-in loaded. No member allocates or runs Java code. What they return is kept.
class Belongings {
 public:
  /// Keeps all loaders, and what their static fields refer to.
  Belongings(Thread& thread, const Loader& root, PluginState& plugin);

  /// Call this for every object, so that userOf() knows the thread locals in instance fields.
  void noteFieldsOf(Ref object);

  /// By its class; or, for a Class or a ClassLoader, by what it stands for. Null is shared.
  Side ownerOf(Ref object) const;
  bool isOwn(Ref object) const { return ownerOf(object) == Side::Plugin; }
  /// Whether the plug-in has made this object of the JDK's; see jdk/patches/makers.cpp.
  bool isMadeByPlugin(Ref object) const;
  /// Who has `object` in a static field or, for a ThreadLocal, in any field. Shared if that is not known.
  Side userOf(Ref object) const;
  /// Whether another loader is known to have it there.
  bool isUsedByOthers(Ref object) const;

  /// An object of the plug-in that `object` is, wraps or contains. Null if there is none, or if there is a neighbour's
  /// beside it. The search does not enter what serves others too: a thread, a pool, a logger or the like, or whatever
  /// another loader has in a static field.
  Ref ownIn(Ref object) const;
  /// The same, but it enters `object` itself even if a static field refers to it.
  Ref ownInShared(Ref object) const;
  /// The instances of a class or an interface of the JDK in `collection`, however that is built.
  std::vector<Ref> elementsOf(Ref collection, std::string_view typeName) const;

 private:
  Side ownerOf(const Loader& loader) const;
  void noteUse(Ref object, Side user);
  bool isService(const RuntimeClass& type) const;
  /// Visits `start`, and what the objects refer to for which `enters` answers true.
  static void search(Ref start, FunctionRef<bool(Ref)> enters);

  Thread& thread_;
  const Loader& root_;
  PluginState& plugin_;
  const RuntimeClass* threadLocalClass_;
  std::unordered_map<Ref, Side> users_;
  mutable std::unordered_map<const RuntimeClass*, bool> services_;
};

/// For a report: the class of an object, "the class a.B" or "its loader".
std::string describeOwn(Ref object);

}  // namespace classload::vm
