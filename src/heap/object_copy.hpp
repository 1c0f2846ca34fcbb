#pragma once

#include "heap/stores.hpp"

namespace classload::vm {

/// Copies all but the header. `copy` is new, and has the class and the size of `original`.
inline void copyContents(Ref original, Ref copy) {
  const RuntimeClass& type = original->type();
  const std::size_t bytes = original->sizeInBytes();
  if (type.kind == ObjectKind::ReferenceArray) {
    storeField(copy, kArrayLengthOffset, original->length());
    for (std::size_t offset = kArrayDataOffset; offset < bytes; offset += sizeof(Ref)) {
      storeField(copy, offset, original->load<Ref>(offset));
    }
    return;
  }
  // Whole words, so that a value that another thread is replacing is never torn.
  for (std::size_t offset = kHeaderBytes; offset + sizeof(Ref) <= bytes; offset += sizeof(Ref)) {
    storeField(copy, offset, original->load<void*>(offset));
  }
  for (std::size_t offset = bytes - bytes % sizeof(Ref); offset < bytes; ++offset) {
    storeField(copy, offset, original->load<std::int8_t>(offset));
  }
  // Some of those words are references, which the collector must see being stored.
  for (const std::uint32_t offset : type.referenceOffsets) storeField(copy, offset, copy->load<Ref>(offset));
}

}  // namespace classload::vm
