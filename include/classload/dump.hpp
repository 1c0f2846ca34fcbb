#pragma once

#include <classload/bytes.hpp>
#include <classload/export.hpp>

#include <cstddef>
#include <optional>
#include <string>

namespace classload {

/// A class file, printed.
struct ClassDump {
  /// The header, the constant pool, the members, their code and its frames, in UTF-8, with control characters escaped.
  /// Each fault has a line that starts with "error at offset".
  std::string text;
  /// The offset in the file of the first fault that was met; none if the file is well formed.
  std::optional<std::size_t> damageAt;
};

/// Prints a class file in the manner of `javap -v -p`, and as much as it can of a damaged one. It makes the format
/// checks, but does not verify the code. It needs no Runtime and throws no Error; any thread may call it.
CLASSLOAD_API ClassDump dumpClass(const Bytes& classFile);

}  // namespace classload
