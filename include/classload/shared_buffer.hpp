#pragma once

#include <classload/handles.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace classload {

class Runtime;

/// Lends the host's memory to Java code as a direct `java.nio.ByteBuffer`, with no copy. Pass it wherever an Object
/// would do. Any thread may use it. It may outlive its Runtime.
class CLASSLOAD_API SharedBuffer {
 public:
  /// Java code may read and write `memory`, which must outlive this object. Throws Error if it has more than 2^31 - 1
  /// bytes, and whatever a call into Java throws.
  SharedBuffer(Runtime& runtime, std::span<std::byte> memory);
  /// The same for a read-only buffer.
  SharedBuffer(Runtime& runtime, std::span<const std::byte> memory);
  /// Takes over the loan of `other`.
  SharedBuffer(SharedBuffer&& other) noexcept;
  /// Ends this loan, and takes over that of `other`.
  SharedBuffer& operator=(SharedBuffer&& other) noexcept;
  /// Takes the memory back. When this returns, no Java thread is using it, and any further access throws in Java.
  ~SharedBuffer();

  /// The ByteBuffer. Throws Error if this object has been moved from.
  const Object& object() const;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

/// A SharedBuffer crosses to Java as its ByteBuffer.
template <>
struct Converter<SharedBuffer> {
  /// The same as SharedBuffer::object().
  static const Object& toJava(const SharedBuffer& buffer) { return buffer.object(); }
};

}  // namespace classload
