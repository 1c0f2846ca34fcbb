#pragma once

#include <classload/module_error.hpp>

#include <memory>

#include "source/module/module_declaration.hpp"

namespace classload::vm {

inline constexpr std::string_view kFindException = "java.lang.module.FindException";

/// A module and its files: what Java calls a ModuleReference.
struct FoundModule {
  ModuleDeclaration declared;
  /// For people: "mods/app.jar" or "jrt:/java.sql".
  std::string location{};
  /// Its jar or folder; null for a module of the JDK's image.
  PathElementPtr element{};
  /// What opens `element` again, with the hooks of the module path.
  ClassPath place{};
  /// Its patches, and then `element`. Null for a module of the image that has no patch.
  std::unique_ptr<SearchPath> contents{};

  bool isInImage() const { return !element; }
};

enum class MissingLocations : std::uint8_t { Skipped, Refused };

/// Reads all modules of a module path, in order, as ModuleFinder.of() does. Where two have one name, the first counts.
/// Throws ModuleError, and what the host's sources and hooks throw.
std::vector<FoundModule> findModules(const ClassPath& path, const SearchPath::Options& options,
                                     MissingLocations missing);

/// Puts the files of `patches` before the module's own, and adds their packages.
void patchModule(FoundModule& module, const ClassPath& patches, const SearchPath::Options& options);

}  // namespace classload::vm
