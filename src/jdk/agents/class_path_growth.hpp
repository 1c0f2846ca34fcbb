#pragma once

#include <string>

#include "jdk/natives.hpp"

// How Java code appends to the system loader, whose class path is in C++.
namespace classload::vm {

/// Appends an agent's jar to the system loader, which may be a program's own (java.system.class.loader).
void appendJarToSystemLoader(Thread& thread, const std::string& path);

/// Throws SecurityException unless the running code may read `path`. A loader would give anyone the files there.
void requireReadable(Thread& thread, const std::string& path);

/// Fills the built-in system loader's field `ucp`. Only reflection ever reads it.
void makeUrlClassPath(Thread& thread);

void addClassPathGrowthNatives(NativeTable& natives);

}  // namespace classload::vm
