#include "jdk/memory/object_access.hpp"

#include "base/errors.hpp"
#include "jdk/memory/field_offsets.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {
namespace {

[[noreturn]] void throwMiss(Ref base, std::int64_t offset, std::string_view wanted) {
  throwJava("java.lang.InternalError", concat("bad unsafe memory access: no ", wanted, " at offset ", offset, " of ",
                                              base == nullptr ? "null" : base->type().binaryName()));
}

bool isStatic(Ref base, std::int64_t offset) {
  return base->type().kind == ObjectKind::Mirror && offset >= kStaticOffsetTag;
}

bool isWithin(std::size_t at, std::size_t bytes, std::size_t begin, std::size_t end) {
  return at >= begin && at <= end && bytes <= end - at;
}

const RuntimeField* staticFieldHolding(Ref mirror, std::int64_t offset, std::size_t bytes) {
  for (const RuntimeField& field : classOf(mirror).fields) {
    if (field.flags().isStatic() &&
        isWithin(offset - kStaticOffsetTag, bytes, field.offset, field.offset + sizeOfType(field.type))) {
      return &field;
    }
  }
  return nullptr;
}

}  // namespace

bool holdsOnlyPrimitives(Ref base, std::size_t at, std::size_t bytes) {
  const RuntimeClass& type = base->type();
  if (type.isArray()) {
    return type.kind == ObjectKind::PrimitiveArray && isWithin(at, bytes, kArrayDataOffset, base->sizeInBytes());
  }
  const std::size_t begin = type.kind == ObjectKind::Plain ? kHeaderBytes : kPeerOffset + sizeof(void*);
  if (!isWithin(at, bytes, begin, type.instanceSize)) return false;
  for (const std::size_t reference : type.referenceOffsets) {
    if (reference < at + bytes && at < reference + sizeof(void*)) return false;
  }
  return true;
}

bool holdsReference(Ref base, std::size_t at) {
  const RuntimeClass& type = base->type();
  if (type.kind == ObjectKind::ReferenceArray) {
    return at % sizeof(void*) == 0 && isWithin(at, sizeof(void*), kArrayDataOffset, base->sizeInBytes());
  }
  for (const std::size_t reference : type.referenceOffsets) {
    if (reference == at) return true;
  }
  return at == kPeerOffset && type.kind >= ObjectKind::SoftReference && type.kind <= ObjectKind::PhantomReference;
}

std::byte* primitiveAddress(Ref base, std::int64_t offset, std::size_t bytes) {
  if (holdsOnlyPrimitives(base, offset, bytes)) return base->addressAt(offset);
  const RuntimeField* field = isStatic(base, offset) ? staticFieldHolding(base, offset, bytes) : nullptr;
  if (field == nullptr || field->type == 'L') throwMiss(base, offset, concat(bytes, " bytes of primitive data"));
  return field->owner->statics.data() + (offset - kStaticOffsetTag);
}

std::byte* referenceAddress(Ref base, std::int64_t offset) {
  if (base == nullptr) throwMiss(base, offset, "reference");
  if (holdsReference(base, offset)) return base->addressAt(offset);
  const RuntimeField* field = isStatic(base, offset) ? staticFieldHolding(base, offset, sizeof(void*)) : nullptr;
  if (field == nullptr || field->type != 'L') throwMiss(base, offset, "reference");
  return static_cast<std::byte*>(field->staticAddress());
}

const RuntimeField* referenceFieldAt(Ref base, std::int64_t offset) {
  referenceAddress(base, offset);
  if (isStatic(base, offset)) return staticFieldHolding(base, offset, sizeof(void*));
  for (const RuntimeClass* type : base->type().lineage) {
    for (const RuntimeField& field : type->fields) {
      if (!field.flags().isStatic() && field.offset == offset) return &field;
    }
  }
  return nullptr;
}

}  // namespace classload::vm
