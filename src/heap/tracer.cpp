#include "heap/tracer.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "heap/object_memory.hpp"

namespace classload::vm {
namespace {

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

}  // namespace

void Tracer::mark(Ref object) {
  if (object == nullptr || !ObjectMemory::mark(object)) return;
  if (wantsNames()) edges_.emplace(object, via_);
  if (object->type().kind != ObjectKind::PrimitiveArray) pendingObjects_.push_back(object);
}

void Tracer::mark(ClassSpace& space) {
  if (isLive(space)) return;
  space.reachedInTrace = id_;
  if (wantsNames()) edges_.emplace(&space, via_);
  pendingSpaces_.push_back(&space);
}

void Tracer::markIfObject(std::uint64_t bits) { mark(memory_.objectAt(bits)); }

bool Tracer::isLive(Ref object) const {  // NOLINT(readability-convert-member-functions-to-static)
  return ObjectMemory::isMarked(object);
}

// Breadth first, so that a recorded path is a short one.
void Tracer::drain() {
  while (!pendingObjects_.empty() || !pendingSpaces_.empty()) {
    for (; !pendingSpaces_.empty(); pendingSpaces_.pop_front()) scan(*pendingSpaces_.front());
    for (; !pendingObjects_.empty(); pendingObjects_.pop_front()) scan(pendingObjects_.front());
  }
}

void Tracer::followSoftReferences(SoftReferences soft, const PluginState* /*shortOfMemory*/) {
  while (!softReferences_.empty()) {
    Ref reference = softReferences_.back();
    softReferences_.pop_back();
    if (soft == SoftReferences::Clear) {
      references_.push_back(reference);
      continue;
    }
    if (wantsNames()) via_ = {reference, nameOf(reference->type())};
    mark(reference->peer<HeapObject>());
    drain();
  }
}

void Tracer::scan(Ref object) {
  const RuntimeClass& type = object->type();
  if (wantsNames()) via_ = {object, nameOf(type)};
  mark(*type.space);
  if (type.kind != ObjectKind::Plain) scanPeer(object);
  for (const std::uint32_t offset : type.referenceOffsets) {
    if (wantsNames()) noteField(object, offset);
    mark(object->load<Ref>(offset));
  }
}

void Tracer::scanPeer(Ref object) {
  const ObjectKind kind = object->type().kind;
  if (kind == ObjectKind::ReferenceArray) {
    for (Ref element : object->elements<Ref>()) mark(element);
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
