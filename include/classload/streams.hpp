#pragma once

#include <classload/handles.hpp>

#include <iosfwd>
#include <memory>

/// @file
/// C++ streams as Java's. Java threads take turns on the stream, and the host should leave it alone meanwhile. A
/// failure of the stream is an IOException in Java. Closing the Java stream does not close the C++ one. Each function
/// throws Error for a null stream, and whatever a call into Java throws.

namespace classload {

class Runtime;

/// A `java.io.InputStream` that reads from `stream`. Once `stream` has been destroyed, a read throws IOException. If a
/// Java thread may be reading at that very moment, pass a `std::shared_ptr` instead.
CLASSLOAD_API Object inputStream(Runtime& runtime, std::istream& stream);
/// The same, but it keeps `stream` until Java code closes or drops it.
CLASSLOAD_API Object inputStream(Runtime& runtime, std::shared_ptr<std::istream> stream);

/// A `java.io.OutputStream` that writes to `stream`, whose life is as for inputStream().
CLASSLOAD_API Object outputStream(Runtime& runtime, std::ostream& stream);
/// The same, but it keeps `stream` until Java code closes or drops it.
CLASSLOAD_API Object outputStream(Runtime& runtime, std::shared_ptr<std::ostream> stream);

}  // namespace classload
