#pragma once

#include <cstdint>

namespace classload::vm {

/// JVMS tables 4.1-B, 4.5-A and 4.6-A. Some bits mean one thing on a class and another on a member.
namespace acc {
inline constexpr std::uint16_t kPublic = 0x0001;
inline constexpr std::uint16_t kPrivate = 0x0002;
inline constexpr std::uint16_t kProtected = 0x0004;
inline constexpr std::uint16_t kStatic = 0x0008;
inline constexpr std::uint16_t kFinal = 0x0010;
inline constexpr std::uint16_t kSuper = 0x0020;
inline constexpr std::uint16_t kSynchronized = 0x0020;
inline constexpr std::uint16_t kVolatile = 0x0040;
inline constexpr std::uint16_t kBridge = 0x0040;
inline constexpr std::uint16_t kTransient = 0x0080;
inline constexpr std::uint16_t kVarargs = 0x0080;
inline constexpr std::uint16_t kNative = 0x0100;
inline constexpr std::uint16_t kInterface = 0x0200;
inline constexpr std::uint16_t kAbstract = 0x0400;
inline constexpr std::uint16_t kStrict = 0x0800;
inline constexpr std::uint16_t kSynthetic = 0x1000;
inline constexpr std::uint16_t kAnnotation = 0x2000;
inline constexpr std::uint16_t kEnum = 0x4000;
inline constexpr std::uint16_t kModule = 0x8000;
}  // namespace acc

struct AccessFlags {
  std::uint16_t bits = 0;

  constexpr bool has(unsigned anyOf) const { return (bits & anyOf) != 0; }
  constexpr bool isPublic() const { return has(acc::kPublic); }
  constexpr bool isPrivate() const { return has(acc::kPrivate); }
  constexpr bool isProtected() const { return has(acc::kProtected); }
  constexpr bool isStatic() const { return has(acc::kStatic); }
  constexpr bool isFinal() const { return has(acc::kFinal); }
  constexpr bool isSynchronized() const { return has(acc::kSynchronized); }
  constexpr bool isVolatile() const { return has(acc::kVolatile); }
  constexpr bool isNative() const { return has(acc::kNative); }
  constexpr bool isInterface() const { return has(acc::kInterface); }
  constexpr bool isAbstract() const { return has(acc::kAbstract); }
};

}  // namespace classload::vm
