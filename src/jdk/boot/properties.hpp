#pragma once

#include <optional>
#include <string>

#include "runtime/thread.hpp"

// System properties. The JDK's start-up reads the values that the Runtime began with, whatever a guest has set since.
namespace classload::vm {

/// A property that the host gave.
std::optional<std::string> hostProperty(const Mutator& mutator, const std::string& key);
/// The value that file.encoding begins with.
std::string defaultEncoding(Mutator& mutator);
/// For a standard stream whose encoding no property gives: the locale's in a program, and UTF-8 under a host.
std::string standardStreamEncoding(Mutator& mutator);
/// A new HashMap of all that the Runtime began with.
Ref newStartUpPropertyMap(Thread& thread);
/// Fills System.props, once.
void installProperties(Thread& thread);
/// The bytes that the heap may take, and those that direct buffers may.
std::int64_t heapLimit(const Mutator& mutator);
std::int64_t directMemoryLimit(const Mutator& mutator);

}  // namespace classload::vm
