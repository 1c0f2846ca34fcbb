#pragma once

#include "jdk/natives.hpp"
#include "loader/layers/configuration.hpp"

namespace classload::vm {

/// A java.lang.module.ModuleReference. `imageFinder` is a ModuleFinder for the JDK's modules, if `module` may be one.
Ref referenceOf(Thread& thread, const ResolvedModule& module, Ref imageFinder);

/// A java.net.URI, spelled for a file as by Path.toUri(). Null if `url` is empty or no URI.
Ref parseUri(Thread& thread, std::string url);

/// A ModuleReader that reads what the module's loader does. It is also the Supplier of further readers.
Ref newModuleReader(Thread& thread, Module& module);
void addModuleReaderNatives(NativeTable& natives);

}  // namespace classload::vm
