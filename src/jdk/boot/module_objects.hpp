#pragma once

#include "loader/modules.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The java.lang.Module of `module`. Unless Java code has defined it, it starts as a *shell*, with just a name and a
/// loader: the module graph in C++ answers for it, and only a question about its descriptor or its layer makes the
/// layer.
Ref objectOfModule(Thread& thread, Module& module);

}  // namespace classload::vm
