#pragma once

#include "jdk/natives.hpp"

namespace classload::vm {

inline constexpr std::string_view kInternalUnsafe = "jdk/internal/misc/Unsafe";

void addUnsafeValueNatives(NativeTable& natives);
void addUnsafeBlockNatives(NativeTable& natives);
void addUnsafeClassNatives(NativeTable& natives);
void addPublicUnsafeNatives(NativeTable& natives);

/// Without the permission, what stands in for every public method of sun.misc.Unsafe and sun.reflect.ReflectionFactory.
std::optional<Binding> findUnsafeRefusal(Thread& thread, const RuntimeMethod& method);

}  // namespace classload::vm
