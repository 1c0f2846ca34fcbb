#pragma once

#include <classload/detail/native.hpp>

#include "runtime/thread.hpp"

namespace classload::vm {

/// Class::bindNative(). It takes over `native` only if it succeeds, and then keeps it as long as the class: a thread
/// may still be inside a function that a later binding has replaced.
void bindNative(Thread& thread, RuntimeClass& type, std::string_view name, detail::Native& native);

}  // namespace classload::vm
