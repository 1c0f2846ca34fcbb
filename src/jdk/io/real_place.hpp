#pragma once

#include <string>

#include "os/paths.hpp"

namespace classload::vm {

/// Where the kernel would end up, dangling links included; the missing part of a path is taken as written.
/// Empty if that cannot be told. Permissions are judged by it.
std::string realPlaceOf(const std::string& path, os::LastLink last = os::LastLink::Follow);

}  // namespace classload::vm
