#pragma once

#include <classload/bytes.hpp>

#include <optional>
#include <string>

#include "base/function_ref.hpp"

namespace classload::vm {

/// Reads one of Tomcat's configuration files. Returns nullopt if there is no regular file at `path`, and throws
/// SourceError if it cannot be read. `checkSize` runs first, and throws if the file is too large.
std::optional<Bytes> readConfigFile(const std::string& path,
                                    FunctionRef<void(const std::string& path, std::uint64_t size)> checkSize);

}  // namespace classload::vm
