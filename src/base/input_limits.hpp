#pragma once

#include <cstddef>

// Limits on input, all well above real use. docs/limits.md states them.
namespace classload::vm {

inline constexpr std::size_t kMaxClassFileBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMaxEntryBytes = std::size_t{1} << 30;
inline constexpr std::size_t kMaxJarNesting = 8;
inline constexpr std::size_t kMaxHierarchyDepth = 1024;
inline constexpr std::size_t kMaxAnnotationDepth = 256;
/// In types copied, compared or merged while one method is verified.
inline constexpr std::size_t kMaxVerifierSteps = 200'000'000;

}  // namespace classload::vm
