#pragma once

#include <span>

#include "loader/layers/configuration.hpp"
#include "runtime/thread.hpp"

// Java's view of modules that were resolved in C++. The objects are filled in directly: the JDK would resolve again,
// and make new Module objects.
namespace classload::vm {

/// A java.lang.module.Configuration. `ancestors` are the ModuleLayers of its parent, that one's parent and so on.
Ref newConfiguration(Thread& thread, const Configuration& resolved, std::span<const Ref> ancestors);

/// A java.lang.ModuleLayer for `configuration`, which is Java's view of `resolved`. It completes the modules' shells.
Ref newLayer(Thread& thread, Ref configuration, const Configuration& resolved, Ref parentLayer);

/// The unmodifiable collections of the JDK. `objects` must be kept.
Ref newListOf(Thread& thread, std::span<const Ref> objects);
Ref newSetOf(Thread& thread, std::span<const Ref> objects);

}  // namespace classload::vm
