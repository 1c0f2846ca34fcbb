#pragma once

#include <classload/errors.hpp>

#include "heap/mutator.hpp"

namespace classload::vm {

/// Whether `method` catches `error` when the instruction at `offset` throws it, and means to go on: `finally` and
/// try-with-resources do not count. Nor does a handler that ends the process, or one for any Throwable that wraps a
/// LinkageError.
bool isUnderHandlerFor(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error);

/// The same, but neither does a handler count that always throws something else.
bool recoversFrom(Mutator& mutator, const RuntimeMethod& method, std::size_t offset, const JavaException& error);

}  // namespace classload::vm
