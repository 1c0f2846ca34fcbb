#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

inline constexpr std::string_view kClassLoader = "java/lang/ClassLoader";

/// Gives a java.lang.ClassLoader that Java code made its Loader, whose delegate calls the object's methods. It
/// belongs to `plugin`, or else to the plug-in of its parent.
Loader& adoptJavaLoader(Thread& thread, Ref object, PluginState* plugin = nullptr);

/// Whether the class of the java.lang.ClassLoader `object` has registered as parallel capable.
bool isParallelCapable(Thread& thread, Ref object);

/// For the end of ClassLoader's constructor: gives `object` to the plug-in whose code is making it, if there is one.
void adoptIfMadeByPlugin(Thread& thread, Ref object);

}  // namespace classload::vm
