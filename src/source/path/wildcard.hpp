#pragma once

#include <string>
#include <vector>

namespace classload::vm {

/// Whether `path` is "*" or ends in "/*", and is not the name of a file.
bool isWildcard(const std::string& path);

/// The *.jar and *.JAR of a wildcard's folder, in the order that the system lists them, as for `java`.
std::vector<std::string> expandWildcard(const std::string& wildcard);

}  // namespace classload::vm
