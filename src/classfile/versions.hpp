#pragma once

#include <cstdint>

// The major versions at which the rules for class files changed (JVMS table 4.1-A).
namespace classload::vm::version {

inline constexpr std::uint16_t kJava1 = 45;
inline constexpr std::uint16_t kJava4 = 48;
inline constexpr std::uint16_t kJava5 = 49;
inline constexpr std::uint16_t kJava6 = 50;
inline constexpr std::uint16_t kJava7 = 51;
inline constexpr std::uint16_t kJava8 = 52;
inline constexpr std::uint16_t kJava9 = 53;
inline constexpr std::uint16_t kJava11 = 55;
inline constexpr std::uint16_t kJava12 = 56;
inline constexpr std::uint16_t kJava16 = 60;
inline constexpr std::uint16_t kJava17 = 61;

}  // namespace classload::vm::version
