#pragma once

#include <cstdint>

namespace classload::vm::verify {

/// The two ways to verify (JVMS 4.10.1 and 4.10.2). HotSpot has a verifier for each, and their rules differ a little.
enum class Dialect : std::uint8_t { Checking, Inference };

/// What one local or stack slot holds (JVMS 4.10.1.2), packed so that equal types are equal numbers.
class Type {
 public:
  enum class Kind : std::uint8_t {
    Top,  // nothing usable
    Int,
    Float,
    Long,
    Double,
    LongHigh,  // the second slot
    DoubleHigh,
    ReturnAddress,  // payload: the subroutine's offset
    UninitializedThis,
    Uninitialized,  // payload: the offset of its `new`
    Null,
    Named,           // a class or an array of one; payload: the class's number in the TypeTable
    PrimitiveArray,  // payload: the element's descriptor letter
  };

  static constexpr std::uint32_t kPayloadLimit = 1U << 20;

  constexpr Type() = default;
  constexpr explicit Type(Kind kind, std::uint32_t payload = 0, std::uint32_t dimensions = 0)
      : bits_(payload << 12 | dimensions << 4 | static_cast<std::uint32_t>(kind)) {}

  constexpr Kind kind() const { return static_cast<Kind>(bits_ & 0xF); }
  constexpr std::uint32_t payload() const { return bits_ >> 12; }
  constexpr std::uint32_t dimensions() const { return bits_ >> 4 & 0xFF; }

  /// Null, or an initialized object or array.
  constexpr bool isReference() const { return kind() >= Kind::Null; }
  constexpr bool isUninitialized() const { return kind() == Kind::UninitializedThis || kind() == Kind::Uninitialized; }
  constexpr bool isReferenceOrUninitialized() const { return kind() >= Kind::UninitializedThis; }
  constexpr bool isArray() const { return dimensions() != 0; }
  constexpr bool isClass() const { return kind() == Kind::Named && !isArray(); }
  constexpr bool isArrayOfReferences() const { return dimensions() > (kind() == Kind::Named ? 0U : 1U); }
  /// The first slot of a long or a double.
  constexpr bool isWide() const { return kind() == Kind::Long || kind() == Kind::Double; }
  constexpr bool isHigh() const { return kind() == Kind::LongHigh || kind() == Kind::DoubleHigh; }

  /// The second slot of a wide type.
  constexpr Type high() const { return Type(kind() == Kind::Long ? Kind::LongHigh : Kind::DoubleHigh); }
  constexpr Type withDimensions(std::uint32_t dimensions) const { return Type(kind(), payload(), dimensions); }
  /// Of an array of references.
  constexpr Type component() const { return withDimensions(dimensions() - 1); }

  friend constexpr bool operator==(Type, Type) = default;

 private:
  std::uint32_t bits_ = 0;
};

inline constexpr Type kTop;
inline constexpr Type kInt{Type::Kind::Int};
inline constexpr Type kFloat{Type::Kind::Float};
inline constexpr Type kLong{Type::Kind::Long};
inline constexpr Type kDouble{Type::Kind::Double};
inline constexpr Type kNull{Type::Kind::Null};
inline constexpr Type kUninitializedThis{Type::Kind::UninitializedThis};

// Every TypeTable starts with these.
inline constexpr Type kObject{Type::Kind::Named, 0};
inline constexpr Type kString{Type::Kind::Named, 1};
inline constexpr Type kThrowable{Type::Kind::Named, 2};
inline constexpr Type kCloneable{Type::Kind::Named, 3};
inline constexpr Type kSerializable{Type::Kind::Named, 4};

/// The type of a value with this descriptor letter; Top for a reference and for void.
constexpr Type primitiveType(char letter) {
  switch (letter) {
    case 'B':
    case 'C':
    case 'I':
    case 'S':
    case 'Z': return kInt;
    case 'F': return kFloat;
    case 'J': return kLong;
    case 'D': return kDouble;
    default: return kTop;
  }
}

constexpr Type arrayOfPrimitive(char letter, std::uint32_t dimensions = 1) {
  return Type(Type::Kind::PrimitiveArray, static_cast<std::uint8_t>(letter), dimensions);
}

}  // namespace classload::vm::verify
