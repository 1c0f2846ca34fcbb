#pragma once

#include <cstdint>
#include <optional>

namespace classload::os {

/// When the open file was last changed, by a time that no program can set back. Any later change gives another time.
/// Nullopt if the system cannot tell, or if the change is so recent that the next one might get the same time.
std::optional<std::int64_t> settledChangeTime(int descriptor);

}  // namespace classload::os
