#pragma once

#include <string_view>

// The names that Java source allows, which are fewer than those that a class file does. All text is modified UTF-8.
namespace classload::vm {

/// Whether `name` is Java identifiers between `separator`s. A keyword is no identifier.
bool isJavaName(std::string_view name, char separator);

/// Throws IllegalArgumentException unless the dotted `name` is such a name. `kind` is "module name", for example.
void requireJavaName(std::string_view name, std::string_view kind);

}  // namespace classload::vm
