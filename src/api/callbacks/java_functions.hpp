#pragma once

#include <classload/detail/outputs.hpp>

#include "api/values/generic_types.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// What a std::function of `arity` parameters calls in `object`: the method of the `declared` type if that is a
/// functional interface, or else that of the object's only functional interface that fits. Null if there is none.
std::shared_ptr<const detail::JavaFunction> javaFunctionOf(Thread& thread, Ref object, std::size_t arity,
                                                           const GenericType* declared);

}  // namespace classload::vm
