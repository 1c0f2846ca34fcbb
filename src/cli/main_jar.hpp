#pragma once

#include <classload/runtime.hpp>

#include "source/jar/manifest.hpp"

// The file of `-jar`.
namespace classload::cli {

/// Null if the jar has none. Throws Error, in the words of `java`, if the jar is missing or corrupt. `path` has the
/// hooks that open it.
std::shared_ptr<const vm::Manifest> manifestOfMainJar(const std::string& file, const ClassPath& path);

/// Throws Error, in the words of `java`, if `manifest` is null or names no main class.
std::string mainClassOf(const vm::Manifest* manifest, const std::string& file);

/// Applies Add-Exports and Add-Opens.
void addPackagesListed(const vm::Manifest& manifest, Runtime::Options& options);

}  // namespace classload::cli
