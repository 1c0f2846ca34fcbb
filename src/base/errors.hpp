#pragma once

#include <classload/errors.hpp>

#include <string_view>

#include "base/text.hpp"

namespace classload::vm {

/// Throws the Java class `javaType` (a binary name). The interpreter makes an object of it if Java code is to see it.
[[noreturn]] void throwJava(std::string_view javaType, std::string message = {});

/// Throws `parts` as the C++ class that stands for the Java class `asType`. Returns if there is none.
/// A caller that knows a throwable's superclasses tries each in turn.
void raiseIfKnown(std::string_view asType, const JavaException::Parts& parts);

}  // namespace classload::vm
