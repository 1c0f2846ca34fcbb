#pragma once

#include <optional>

#include "loader/modules.hpp"

// The classes and resources of a module that has a declaration, whether in its patches, its jar or the JDK's image.
// Paths are in UTF-8.
namespace classload::vm {

/// Defines the class in the module's loader, whose loading lock the caller holds. Null if the module lacks it.
RuntimeClass* defineFromModule(Mutator& mutator, const Module& module, std::string_view name);

/// The file or folder, even if the module hides it.
std::optional<FoundResource> findInModule(Mutator& mutator, const Module& module, std::string_view path);
/// The copy in each module that has one.
std::vector<FoundResource> findInModules(Mutator& mutator, const std::vector<Module*>& modules, std::string_view path);

/// The package whose module alone is searched for `path`; empty if the path is a folder's or in no folder.
std::string packageOfResource(std::string_view path);
/// Whether a class loader withholds `path`, which is in a package of `owner`. It does unless the package is open to
/// all, but never for a class file or a folder.
bool isHiddenResource(const Module& owner, std::string_view path);

/// The paths of all its files and folders. Those of folders end in a slash.
std::vector<std::string> listModule(Mutator& mutator, const Module& module);

/// For LoaderDelegate::describeMiss(), if the module has the class's package.
std::string describeMissInModule(Mutator& mutator, const Module& module);

}  // namespace classload::vm
