#include "heap/tracer.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "heap/attribution.hpp"
#include "heap/mark_stack.hpp"
#include "heap/object_memory.hpp"
#include "heap/stores.hpp"
#include "model/loader.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

constexpr std::uint8_t kPrefetchDistance = 16;

std::string nameOf(const RuntimeClass& type) { return type.isArray() ? sourceName(type.name) : type.binaryName(); }

std::string nameOfField(const RuntimeClass& type, std::uint32_t offset, bool isStatic) {
  for (const RuntimeClass* owner = &type; owner != nullptr; owner = owner->superclass) {
    for (const RuntimeField& field : owner->fields) {
      if (field.offset == offset && field.flags().isStatic() == isStatic)
        return concat('.', modifiedToUtf8(field.name()));
    }
  }
  return {};
}

/// Marks all that `stack` leads to. It is the collector's inner loop. `visit` gets each object that it marks.
template <class Visit>
[[gnu::flatten]] void markAll(MarkStack& stack, Visit visit) {
  while (Ref object = stack.pop()) {
    if (ObjectMemory::mark(object)) visit(object);
  }
}

void prefetchWhatFollows(Ref object) {
  constexpr std::size_t kMostElements = 16;
  for (const std::uint32_t offset : object->type().referenceOffsets) ObjectMemory::prefetch(object->load<Ref>(offset));
  if (object->type().kind != ObjectKind::ReferenceArray) return;
  const std::span<const Ref> elements = object->elements<Ref>();
  for (Ref element : elements.first(std::min(elements.size(), kMostElements))) ObjectMemory::prefetch(element);
}

/// Whether a soft reference has been made or read since the last time that this was asked.
bool takeSignOfUse(Ref reference) {
  // SoftReference's constructor and its get() set the field to a clock, which is never negative.
  constexpr std::int64_t kTaken = -1;
  constexpr std::size_t kDepthOfSoftReference = 2;
  if (reference->type().lineage.size() <= kDepthOfSoftReference) return false;
  const RuntimeField* lastUse = reference->type().lineage[kDepthOfSoftReference]->findField("timestamp", "J");
  if (lastUse == nullptr || reference->load<std::int64_t>(lastUse->offset) == kTaken) return false;
  storeField(reference, lastUse->offset, kTaken);
  return true;
}

}  // namespace

struct Tracer::Probe {
  bool wantsEndedPlugin;
  bool hasFound = false;
  // What it has marked.
  std::vector<Ref> objects{};
  std::vector<ClassSpace*> spaces{};
};

void Tracer::mark(Ref object) {
  if (object == nullptr) return;
  if (!isPlain_) return markWithCare(object);
  if (ObjectMemory::mark(object) && object->type().kind != ObjectKind::PrimitiveArray)
    pendingObjects_.push_back(object);
}

[[gnu::noinline]] void Tracer::markWithCare(Ref object) {
  if (probe_ != nullptr) {
    if (probe_->hasFound || isLive(object)) return;
    probe_->objects.push_back(object);
    ObjectMemory::mark(object);
    probe_->hasFound = !probe_->wantsEndedPlugin && suspects_.contains(object);
  } else if (attribution_ != nullptr) {
    if (!attribution_->reach(object, holder_, claim_)) return;
  } else {
    if (!ObjectMemory::mark(object)) return;
    edges_.emplace(object, via_);
  }
  if (object->type().kind != ObjectKind::PrimitiveArray) pendingObjects_.push_back(object);
}

[[gnu::noinline]] void Tracer::mark(ClassSpace& space) {
  if (isLive(space)) return;
  if (!isPlain_) markWithCare(space);
  space.reachedInTrace = id_;
  pendingSpaces_.push_back(&space);
}

[[gnu::noinline]] void Tracer::markWithCare(ClassSpace& space) {
  if (wantsNames()) edges_.emplace(&space, via_);
  if (probe_ == nullptr) return;
  probe_->spaces.push_back(&space);
  const PluginState* plugin = space.loader().plugin();
  const bool isWanted = !probe_->wantsEndedPlugin || (plugin != nullptr && plugin->hasEnded());
  if (isWanted && !isLive(space.loader().space())) probe_->hasFound = true;
}

void Tracer::markIfObject(std::uint64_t bits) { mark(memory_.objectAt(bits)); }

bool Tracer::isLive(Ref object) const {  // NOLINT(readability-convert-member-functions-to-static)
  return ObjectMemory::isMarked(object);
}

// A plain trace goes depth first, which is quicker. One that records paths goes breadth first, so that they are short.
void Tracer::drain() {
  if (attribution_ != nullptr) return drainWithCare();
  MarkStack stack;
  const auto pushReferences = [&](Ref object) {
    const RuntimeClass& type = object->type();
    if (type.kind == ObjectKind::PrimitiveArray) return;
    if (!isLive(*type.space)) mark(*type.space);
    if (type.kind == ObjectKind::ReferenceArray) return stack.pushElements(object->elements<Ref>());
    if (type.kind != ObjectKind::Plain) scanPeer(object);
    stack.pushFields(object, type.referenceOffsets);
  };
  while (!pendingObjects_.empty() || !pendingSpaces_.empty()) {
    for (; !pendingSpaces_.empty(); pendingSpaces_.pop_front()) scan(*pendingSpaces_.front());
    for (; !pendingObjects_.empty(); pendingObjects_.pop_front()) {
      if (isPlain_) {
        pushReferences(pendingObjects_.front());
      } else {
        scan(pendingObjects_.front());
      }
    }
    markAll(stack, pushReferences);
  }
}

// Depth first too. The latest objects wait in a short queue while what they refer to is fetched.
void Tracer::drainWithCare() {
  ShortQueue queue;
  for (;;) {
    for (; !queue.isFull() && !pendingObjects_.empty(); pendingObjects_.pop_back()) {
      if (pendingObjects_.size() > kPrefetchDistance) ObjectMemory::prefetch(pendingObjects_.end()[-kPrefetchDistance]);
      ObjectMemory::prefetchLabel(pendingObjects_.back());
      prefetchWhatFollows(pendingObjects_.back());
      queue.push(pendingObjects_.back());
    }
    if (!pendingSpaces_.empty()) {
      chargeRootsTo(pendingSpaces_.front()->loader().plugin());
      scan(*pendingSpaces_.front());
      pendingSpaces_.pop_front();
    } else if (!queue.isEmpty()) {
      Ref object = queue.pop();
      chargeRootsTo(attribution_->holderOf(object));
      if (!attribution_->postponesScan(object)) scan(object);
    } else if (const Attribution::Postponed next = attribution_->takePostponed(); next.object != nullptr) {
      chargeRootsTo(next.holder);
      if (next.object->type().kind != ObjectKind::PrimitiveArray) scan(next.object);
    } else {
      return chargeRootsTo(nullptr);
    }
  }
}

void Tracer::followSoftReferences(SoftReferences soft, const PluginState* shortOfMemory) {
  while (!softReferences_.empty()) {
    Ref reference = softReferences_.back();
    softReferences_.pop_back();
    Ref referent = reference->peer<HeapObject>();
    const bool mayUnload = soft == SoftReferences::ClearToUnload ||
                           (soft == SoftReferences::ClearIdleToUnload && !takeSignOfUse(reference));
    if (isLive(referent)) continue;
    chargeRootsTo(attribution_ != nullptr ? attribution_->holderOf(reference) : nullptr);
    if (soft == SoftReferences::Clear || (shortOfMemory != nullptr && holder_ == shortOfMemory) ||
        (mayUnload && wouldKeepLoader(referent, false))) {
      references_.push_back(reference);
      continue;
    }
    if (wantsNames()) via_ = {reference, nameOf(reference->type())};
    mark(referent);
    drain();
  }
  chargeRootsTo(nullptr);
}

bool Tracer::wouldKeepEndedPlugin(Ref object) {
  return attribution_ != nullptr && attribution_->hasEndedPlugins() && wouldKeepLoader(object, true);
}

/// Marks what `object` reaches until that includes a loader, and then takes the marks back.
bool Tracer::wouldKeepLoader(Ref object, bool ofEndedPlugin) {
  Probe probe{ofEndedPlugin};
  const std::size_t objectsBefore = pendingObjects_.size();
  const std::size_t spacesBefore = pendingSpaces_.size();
  const std::size_t referencesBefore = references_.size();
  const std::size_t softBefore = softReferences_.size();
  const bool wasPlain = std::exchange(isPlain_, false);
  probe_ = &probe;
  mark(object);
  for (std::size_t objects = objectsBefore, spaces = spacesBefore; !probe.hasFound;) {
    if (spaces < pendingSpaces_.size()) {
      scan(*pendingSpaces_[spaces++]);
    } else if (objects < pendingObjects_.size()) {
      scan(pendingObjects_[objects++]);
    } else {
      break;
    }
  }
  probe_ = nullptr;
  isPlain_ = wasPlain;

  for (Ref marked : probe.objects) ObjectMemory::unmark(marked);
  for (ClassSpace* marked : probe.spaces) marked->reachedInTrace = 0;
  while (pendingObjects_.size() > objectsBefore) pendingObjects_.pop_back();
  while (pendingSpaces_.size() > spacesBefore) pendingSpaces_.pop_back();
  references_.resize(referencesBefore);
  softReferences_.resize(softBefore);
  // Many soft references may lead to one large structure, which must not be searched again for each.
  if (probe.hasFound && !ofEndedPlugin) suspects_.insert(probe.objects.begin(), probe.objects.end());
  return probe.hasFound;
}

/// For a trace that is not plain.
void Tracer::scan(Ref object) {
  const RuntimeClass& type = object->type();
  if (wantsNames()) via_ = {object, nameOf(type)};
  if (!isLive(*type.space)) mark(*type.space);
  if (type.kind != ObjectKind::Plain) scanPeer(object);
  for (const std::uint32_t offset : type.referenceOffsets) {
    Ref field = object->load<Ref>(offset);
    if (field == nullptr) continue;
    if (wantsNames()) noteField(object, offset);
    markWithCare(field);
  }
}

[[gnu::noinline]] void Tracer::scanPeer(Ref object) {
  const ObjectKind kind = object->type().kind;
  if (kind == ObjectKind::ReferenceArray) {
    const std::span<const Ref> elements = object->elements<Ref>();
    for (std::size_t index = 0; index < elements.size(); ++index) {
      if (index + kPrefetchDistance < elements.size()) ObjectMemory::prefetch(elements[index + kPrefetchDistance]);
      if (Ref near =
              index + kPrefetchDistance / 2 < elements.size() ? elements[index + kPrefetchDistance / 2] : nullptr)
        ObjectMemory::prefetchLabel(near);
      mark(elements[index]);
    }
  } else if (kind == ObjectKind::Peered || object->peer<void>() == nullptr) {
    return;
  } else if (kind == ObjectKind::Mirror) {
    if (wantsNames()) via_.label = "class " + nameOf(*object->peer<RuntimeClass>());
    mark(*object->peer<RuntimeClass>()->space);
  } else if (kind == ObjectKind::LoaderObject) {
    mark(*object->peer<ClassSpace>());
  } else if (kind == ObjectKind::SoftReference) {
    softReferences_.push_back(object);
  } else {
    references_.push_back(object);
  }
}

void Tracer::scan(ClassSpace& space) {
  for (const RuntimeClass* type : space.contents().classes) {
    for (std::uint32_t offset = 0; offset < type->staticReferenceCount * sizeof(Ref); offset += sizeof(Ref)) {
      if (wantsNames()) noteStatic(*type, offset);
      mark(loadValue<Ref>(&type->statics[offset]));
    }
  }
  for (ClassSpace* dependency : space.contents().declaredDependencies) {
    if (wantsNames()) via_ = {&space, concat("a dependency of loader \"", space.loader().name(), '"')};
    mark(*dependency);
  }
  if (wantsNames()) {
    via_ = {&space, space.contents().classes.empty() ? "a loader"
                                                     : "the loader of " + nameOf(*space.contents().classes.front())};
  }
  for (ClassSpace* dependency : space.contents().dependencies) mark(*dependency);
  for (Ref object : space.contents().retained) mark(object);
}

void Tracer::noteField(Ref object, std::uint32_t offset) {
  via_ = {object, nameOf(object->type()) + nameOfField(object->type(), offset, false)};
}

void Tracer::noteStatic(const RuntimeClass& owner, std::uint32_t offset) {
  // The path ends at a class that is never unloaded. How its loader is reached would add nothing to the answer.
  via_ = {owner.space->isPermanent() ? nullptr : owner.space,
          concat("static field ", nameOf(owner), nameOfField(owner, offset, true))};
}

std::vector<std::string> Tracer::pathTo(const ClassSpace& space) const {
  std::vector<std::string> steps;
  for (auto edge = edges_.find(&space); edge != edges_.end(); edge = edges_.find(edge->second.from)) {
    steps.push_back(edge->second.label);
  }
  std::reverse(steps.begin(), steps.end());
  return steps;
}

}  // namespace classload::vm
