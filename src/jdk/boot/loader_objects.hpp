#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// Fills the field behind ClassLoader.getSystemClassLoader(), once. False means that this thread is doing so already.
bool installSystemLoader(Thread& thread);
/// The built-in system loader's object, or an instance of the class that java.system.class.loader names.
Ref systemLoaderObject(Thread& thread);

}  // namespace classload::vm
