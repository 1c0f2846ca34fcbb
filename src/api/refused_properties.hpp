#pragma once

#include <map>
#include <string>

namespace classload::vm {

/// Whether `name` is one of the jdk.module.* properties in which HotSpot hands its module flags to the JDK.
bool isReservedModuleProperty(std::string_view name);

/// Throws Error for a system property that would change how a JVM starts, and that a Runtime cannot heed.
void refuseUnsupportedProperties(const std::map<std::string, std::string>& properties);

}  // namespace classload::vm
