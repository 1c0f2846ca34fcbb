#pragma once

#include <string_view>

#include "model/runtime_class.hpp"

// Questions about a class's supertypes by their internal names. They load nothing.
namespace classload::vm {

/// Whether `type` is, extends or implements a class of that name.
bool inheritsName(const RuntimeClass& type, std::string_view name);
/// The same for a class of the JDK.
bool inheritsFromJdk(const RuntimeClass& type, std::string_view name);

}  // namespace classload::vm
