#pragma once

#include "model/runtime_class.hpp"

namespace classload::vm {

/// Whether the handler at `offset` in a verified method can only end by throwing what it has caught, as those of
/// try-with-resources do. A handler that is written in some other way than compilers do counts as not rethrowing.
bool alwaysRethrows(const RuntimeMethod& method, std::size_t offset);

}  // namespace classload::vm
