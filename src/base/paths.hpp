#pragma once

#include <optional>
#include <string>

namespace classload::vm {

/// The absolute path with links resolved, or nullopt if nothing is there.
std::optional<std::string> canonicalPath(const std::string& path);
bool pathExists(const std::string& path);
bool isFolder(const std::string& path);

}  // namespace classload::vm
