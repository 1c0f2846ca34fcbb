#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

inline constexpr std::string_view kClassLoader = "java/lang/ClassLoader";

/// Gives a java.lang.ClassLoader that Java code made its Loader, whose delegate calls the object's methods.
Loader& adoptJavaLoader(Thread& thread, Ref object);

}  // namespace classload::vm
