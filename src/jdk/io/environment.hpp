#pragma once

#include <classload/permissions.hpp>

#include <map>
#include <string>

namespace classload::vm {

/// The environment of code that has these permissions.
std::map<std::string, std::string> visibleVariables(const Permissions& permissions);

}  // namespace classload::vm
