#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "base/function_ref.hpp"

namespace classload::vm {

/// Calls `visit` with the internal name and the number of type arguments of each class in the Signature attribute of a
/// class, a method or a field (JVMS 4.7.9.1). Returns the number of type parameters that the signature declares.
/// No format check covers a signature: at damage the walk ends, and gives nullopt.
std::optional<std::size_t> walkSignature(std::string_view signature,
                                         FunctionRef<void(std::string_view name, std::size_t arguments)> visit);

}  // namespace classload::vm
