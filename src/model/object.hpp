#pragma once

#include <atomic>
#include <span>

#include "model/layout.hpp"
#include "model/runtime_class.hpp"

namespace classload::vm {

/// The header of a Java object or array. Nothing here checks a type or a bound, and nothing adds a root.
class HeapObject {
 public:
  RuntimeClass& type() const { return *type_; }

  std::byte* addressAt(std::size_t offset) { return reinterpret_cast<std::byte*>(this) + offset; }
  template <class T>
  T load(std::size_t offset) {
    return loadValue<T>(addressAt(offset));
  }

  /// The C++ pointer that some objects carry in a slot that Java cannot see. ObjectKind says which, and what it points
  /// to.
  template <class T>
  T* peer() {
    return load<T*>(kPeerOffset);
  }
  /// For a peer that is no Java object, or null.
  void setPeer(void* peer) {
    __atomic_store_n(reinterpret_cast<void**>(addressAt(kPeerOffset)), peer, __ATOMIC_RELEASE);
  }
  void setPeer(Ref referent) = delete;
  void setPeer(std::nullptr_t) { setPeer(static_cast<void*>(nullptr)); }

  /// Of an array.
  std::int32_t length() const {
    return *reinterpret_cast<const std::int32_t*>(reinterpret_cast<const std::byte*>(this) + kArrayLengthOffset);
  }
  /// References are read-only here: heap/stores.hpp writes them.
  template <class T>
  std::span<std::conditional_t<std::is_same_v<T, Ref>, const T, T>> elements() {
    return {reinterpret_cast<T*>(addressAt(kArrayDataOffset)), static_cast<std::size_t>(length())};
  }
  template <class T>
  T element(std::size_t index) {
    return load<T>(kArrayDataOffset + index * sizeof(T));  // NOLINT(bugprone-sizeof-expression)
  }

  std::size_t sizeInBytes() const {
    return type().isArray() ? kArrayDataOffset + std::size_t{type().elementSize} * length() : type().instanceSize;
  }

  /// The state of the object's monitor; see runtime/monitors.cpp.
  std::atomic<std::uint32_t>& lockWord() { return lockWord_; }
  /// The identity hash, or 0 before it is first asked for.
  std::atomic<std::uint32_t>& hashWord() { return hash_; }
  /// Makes zeroed memory an object.
  void becomeInstanceOf(RuntimeClass& type) { type_ = &type; }

 private:
  RuntimeClass* type_;
  std::atomic<std::uint32_t> lockWord_;
  std::atomic<std::uint32_t> hash_;
};

static_assert(sizeof(HeapObject) == kHeaderBytes);

}  // namespace classload::vm
