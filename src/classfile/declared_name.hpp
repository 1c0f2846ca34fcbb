#pragma once

#include <classload/bytes.hpp>

#include <string>
#include <string_view>

namespace classload::vm {

/// The internal name that a class file declares. Judging the class is left to the loader that defines it, which knows
/// the JDK. Throws a LinkageError if `file` cannot be parsed.
std::string declaredNameOf(const Bytes& file, std::string_view nameForErrors);

}  // namespace classload::vm
