#pragma once

#include <map>
#include <string>
#include <vector>

#include "source/jdk/jdk_home.hpp"

namespace classload::vm {

/// The binary names of the JDK's own classes, by module. All of JDK 8's count as java.base. Throws SourceError.
std::map<std::string, std::vector<std::string>> classesByModule(const JdkHome& jdk);

}  // namespace classload::vm
