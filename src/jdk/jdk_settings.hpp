#pragma once

#include <classload/permissions.hpp>

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "jdk/vm_flags.hpp"

namespace classload::vm {

struct JdkSettings {
  std::string javaHome{};
  /// 17 for JDK 17.
  int version = 0;
  /// The host's system properties, with java.class.path.
  std::map<std::string, std::string> properties{};
  Permissions permissions{};
  /// Where the bytes written to System.out and System.err go, as host code. Empty ones drop them.
  std::function<void(std::string_view)> out{};
  std::function<void(std::string_view)> err{};
  /// The flags of `java` that switch assertions, in order: "-ea", "-da:a.b...", "-enableassertions:a.B", "-esa".
  std::vector<std::string> assertionFlags{};
  /// Whether the host has set a size for stacks, which a thread then cannot ask to exceed.
  bool limitsStacks = false;
  /// As in Limits, for the whole Runtime.
  std::size_t openFilesLimit = 0;
  std::uint64_t outputLimit = 0;
  VmFlags flags{};
};

}  // namespace classload::vm
