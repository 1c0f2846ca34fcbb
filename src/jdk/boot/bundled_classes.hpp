#pragma once

#include "runtime/thread.hpp"

// The few classes of our own that Java code meets. They are assembled when first needed, and belong to the bootstrap
// loader. All their methods but the constructors are native.
namespace classload::vm {

/// A host's loader: a SecureClassLoader, with the constructor (String name, ClassLoader parent).
inline constexpr std::string_view kHostLoader = "classload/HostLoader";
/// The URLStreamHandler and the URLConnection for resources that the JDK cannot open by itself.
inline constexpr std::string_view kResourceHandler = "classload/ResourceHandler";
inline constexpr std::string_view kResourceConnection = "classload/ResourceConnection";
/// The InputStream of a large resource.
inline constexpr std::string_view kResourceStream = "classload/ResourceStream";

void defineHostLoaderClass(Thread& thread);
void defineResourceUrlClasses(Thread& thread);
void defineResourceStreamClass(Thread& thread);

}  // namespace classload::vm
