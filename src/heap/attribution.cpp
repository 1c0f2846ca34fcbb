#include "heap/attribution.hpp"

#include <algorithm>

#include "heap/allocation_samples.hpp"
#include "heap/object_memory.hpp"
#include "model/loader.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

/// In a label: the object stays with its holder, whoever else reaches it.
constexpr std::uint16_t kSole = 0x8000;

/// The plug-in of an object's class, or of the class or the loader that the object stands for.
const PluginState* homeOf(Ref object) {
  const RuntimeClass& type = object->type();
  if (type.kind == ObjectKind::Mirror && object->peer<void>() != nullptr) {
    return object->peer<RuntimeClass>()->loader().plugin();
  }
  if (type.kind == ObjectKind::LoaderObject && object->peer<void>() != nullptr) {
    return object->peer<ClassSpace>()->loader().plugin();
  }
  return type.space->isPermanent() ? nullptr : type.loader().plugin();
}

}  // namespace

Attribution::Attribution(ObjectMemory& memory, std::span<const std::shared_ptr<PluginState>> plugins)
    : memory_(memory), holders_(1) {
  for (const std::shared_ptr<PluginState>& plugin : plugins) {
    plugin->heap.label = holders_.size() < kSole ? static_cast<std::uint16_t>(holders_.size()) : 0;
    holders_.push_back({plugin.get()});
    hasEndedPlugins_ = hasEndedPlugins_ || plugin->hasEnded();
  }
}

[[gnu::flatten]] bool Attribution::reach(Ref object, const PluginState* holder, Claim claim) {
  if (ObjectMemory::isMarked(object)) {
    const std::uint16_t label = ObjectMemory::labelOf(object);
    const bool isContested = label != 0 && holders_[label % kSole].plugin != holder && claim == Claim::Usual;
    if (isSettled_ || label >= kSole || !(isContested || claim == Claim::Sole)) return false;
    holders_[label].bytes -= ObjectMemory::footprintOf(object);
    memory_.setLabel(object, 0);
    if (claim == Claim::Sole) charge(object, holder, true);
    return true;
  }
  if (const PluginState* home = claim == Claim::Sole ? nullptr : homeOf(object)) {
    claim = holder == nullptr || holder == home ? Claim::Sole : Claim::Fallback;
    if (claim == Claim::Sole) holder = home;
  }
  if (claim == Claim::Fallback) {
    (holder != nullptr ? claimsOfPlugins_ : claimsOfHost_).push_back({object, holder});
    return false;
  }
  ObjectMemory::mark(object);
  charge(object, holder, claim == Claim::Sole);
  return true;
}

void Attribution::charge(Ref object, const PluginState* holder, bool isSole) {
  if (holder == nullptr || holder->heap.label == 0) return;
  memory_.setLabel(object, holder->heap.label + (isSole ? kSole : 0));
  holders_[holder->heap.label].bytes += ObjectMemory::footprintOf(object);
}

const PluginState* Attribution::holderOf(Ref object) const {
  return holders_[ObjectMemory::labelOf(object) % kSole].plugin;
}

bool Attribution::postponesScan(Ref object) {
  const RuntimeClass& type = object->type();
  if (type.kind != ObjectKind::WeakReference || type.name != "java/lang/ThreadLocal$ThreadLocalMap$Entry") return false;
  threadLocalEntries_.push_back(object);
  return true;
}

Attribution::Postponed Attribution::takePostponed() {
  isSettled_ = true;
  if (const Postponed claimed = takeUnmarked(claimsOfPlugins_); claimed.object != nullptr) return claimed;
  if (threadLocalEntries_.empty()) return takeUnmarked(claimsOfHost_);
  Ref entry = threadLocalEntries_.back();
  threadLocalEntries_.pop_back();
  Ref threadLocal = entry->peer<HeapObject>();
  const PluginState* holder = threadLocal != nullptr ? holderOf(threadLocal) : nullptr;
  return {entry, holder != nullptr ? holder : holderOf(entry)};
}

Attribution::Postponed Attribution::takeUnmarked(std::vector<Postponed>& claims) {
  while (!claims.empty()) {
    const Postponed claim = claims.back();
    claims.pop_back();
    if (!ObjectMemory::mark(claim.object)) continue;
    charge(claim.object, claim.holder, false);
    return claim;
  }
  return {};
}

void Attribution::chargeMakers(std::size_t freeBytes) {
  for (Holder& each : holders_) {
    if (each.plugin == nullptr || each.plugin->hasEnded()) continue;
    each.bytes += std::max(sharedBytesMadeBy(each.plugin->heap, *this), freeBytes) - freeBytes;
  }
}

std::size_t Attribution::bytesOf(const PluginState& plugin) const {
  return plugin.heap.label != 0 ? holders_[plugin.heap.label].bytes : 0;
}

}  // namespace classload::vm
