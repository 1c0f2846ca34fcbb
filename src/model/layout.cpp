#include "model/layout.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace classload::vm {
namespace {

constexpr std::string_view kReferenceClass = "java/lang/ref/Reference";
constexpr std::array<std::pair<std::string_view, ObjectKind>, 8> kSpecialClasses{{
    {"java/lang/Class", ObjectKind::Mirror},
    {"java/lang/ClassLoader", ObjectKind::LoaderObject},
    {"java/lang/Module", ObjectKind::Peered},
    {"java/lang/Thread", ObjectKind::Peered},
    {"java/lang/invoke/MemberName", ObjectKind::Peered},
    {"java/lang/ref/SoftReference", ObjectKind::SoftReference},
    {"java/lang/ref/WeakReference", ObjectKind::WeakReference},
    {"java/lang/ref/PhantomReference", ObjectKind::PhantomReference},
}};

/// Groups fields by size so that none needs padding: references first, then primitives from the largest down.
class FieldPlacer {
 public:
  void count(char type) { next_[groupOf(type)] += sizeOfType(type); }
  std::uint32_t referenceCount() const { return next_[0] / sizeof(Ref); }

  /// Ends the counting. Returns where the fields end, rounded up to 8 bytes.
  std::uint32_t startAt(std::uint32_t offset) {
    for (std::uint32_t& next : next_) offset += std::exchange(next, offset);
    return (offset + 7) & ~7U;
  }
  std::uint32_t place(char type) { return (next_[groupOf(type)] += sizeOfType(type)) - sizeOfType(type); }

 private:
  static std::size_t groupOf(char type) { return type == 'L' ? 0 : 4 - std::countr_zero(sizeOfType(type)); }

  std::array<std::uint32_t, 5> next_{};
};

/// Returns the field that takes the peer's slot, if there is one.
const RuntimeField* applySpecialKind(RuntimeClass& made) {
  for (const auto& [name, kind] : kSpecialClasses) {
    if (made.name != name) continue;
    made.kind = kind;
    if (kind <= ObjectKind::Peered) made.instanceSize += sizeof(void*);
  }
  RuntimeField* referent = made.name == kReferenceClass ? made.findField("referent") : nullptr;
  if (referent != nullptr) {
    referent->offset = kPeerOffset;
    made.instanceSize += sizeof(Ref);
  }
  return referent;
}

void listReferences(RuntimeClass& made, std::uint32_t first, std::uint32_t count) {
  if (count == 0) return;
  const std::span<const std::uint32_t> inherited = made.referenceOffsets;
  const std::span<std::uint32_t> offsets = made.space->arena().makeArray<std::uint32_t>(inherited.size() + count);
  std::copy(inherited.begin(), inherited.end(), offsets.begin());
  for (std::uint32_t i = 0; i < count; ++i) offsets[inherited.size() + i] = first + i * sizeof(Ref);
  made.referenceOffsets = offsets;
}

}  // namespace

void layOut(RuntimeClass& made, bool definedByBootstrap) {
  made.instanceSize = kHeaderBytes;
  if (made.superclass != nullptr) {
    made.kind = made.superclass->kind;
    made.instanceSize = made.superclass->instanceSize;
    made.referenceOffsets = made.superclass->referenceOffsets;
  }
  const RuntimeField* placed = definedByBootstrap ? applySpecialKind(made) : nullptr;

  FieldPlacer instance;
  FieldPlacer statics;
  for (const RuntimeField& field : made.fields) {
    if (&field != placed) (field.flags().isStatic() ? statics : instance).count(field.type);
  }
  listReferences(made, made.instanceSize, instance.referenceCount());
  made.staticReferenceCount = static_cast<std::uint16_t>(statics.referenceCount());
  made.instanceSize = instance.startAt(made.instanceSize);
  made.statics = made.space->arena().makeArray<std::byte>(statics.startAt(0));
  for (RuntimeField& field : made.fields) {
    if (&field != placed) field.offset = (field.flags().isStatic() ? statics : instance).place(field.type);
  }
}

}  // namespace classload::vm
