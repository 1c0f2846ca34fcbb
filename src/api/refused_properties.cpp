#include "api/refused_properties.hpp"

#include <classload/errors.hpp>

#include <algorithm>

#include "base/text.hpp"

namespace classload::vm {
namespace {

/// Empty if the property is fine.
std::string_view reasonToRefuse(std::string_view name, std::string_view value) {
  if (name == "java.security.manager" && value != "allow" && value != "disallow") {
    return "no security manager can be installed, and the program would run without its checks";
  }
  if (name == "java.endorsed.dirs" && !value.empty()) return "the JDK's classes cannot be overridden";
  if (isReservedModuleProperty(name)) return "use the options for modules, such as modulePath and addOpens";
  if (name == "jdk.module.main") return "name the main module with -m, or in the option mainModule";
  if (name == "jdk.module.showModuleResolution" || name == "jdk.module.validation") {
    return "`classload check` reports on the module path";
  }
  return {};
}

}  // namespace

bool isReservedModuleProperty(std::string_view name) {
  constexpr std::string_view kPrefix = "jdk.module.";
  constexpr std::string_view kReserved[] = {"addexports",
                                            "addreads",
                                            "addopens",
                                            "patch",
                                            "addmods",
                                            "limitmods",
                                            "path",
                                            "upgrade.path",
                                            "enable.native.access",
                                            "illegal.native.access"};
  if (!name.starts_with(kPrefix)) return false;
  name.remove_prefix(kPrefix.size());
  return std::any_of(std::begin(kReserved), std::end(kReserved), [&](std::string_view reserved) {
    return name.starts_with(reserved) && (name.size() == reserved.size() || name[reserved.size()] == '.');
  });
}

void refuseUnsupportedProperties(const std::map<std::string, std::string>& properties) {
  for (const auto& [name, value] : properties) {
    if (const std::string_view reason = reasonToRefuse(name, value); !reason.empty()) {
      throw Error(concat("the property ", name, " is not supported: ", reason));
    }
  }
}

}  // namespace classload::vm
