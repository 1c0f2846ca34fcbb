#pragma once

#include "jdk/natives.hpp"

namespace classload::vm {

inline constexpr std::string_view kInternalUnsafe = "jdk/internal/misc/Unsafe";

void addUnsafeValueNatives(NativeTable& natives);
void addUnsafeBlockNatives(NativeTable& natives);
void addUnsafeClassNatives(NativeTable& natives);

}  // namespace classload::vm
