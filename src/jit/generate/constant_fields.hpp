#pragma once

#include <optional>

#include "interp/translation.hpp"
#include "runtime/thread.hpp"

// The fields whose values compiled code may take for constants.
namespace classload::vm::jit {

/// The field that a linked getstatic at `site` in `user` reads, if nothing can change it any more. Otherwise null.
const RuntimeField* constantStaticField(Thread& thread, RuntimeClass& user, const Site& site);

/// The same for the field at `offset` in `object`. Reflection can change most final fields, but not those of method
/// handles and lambdas.
const RuntimeField* constantInstanceField(Ref object, std::size_t offset);

}  // namespace classload::vm::jit
