#pragma once

#include <classload/class_path.hpp>

#include <map>

#include "loader/layers/module_flags.hpp"

namespace classload::vm {

/// The module flags of `java`.
struct BootLayerSettings {
  ClassPath modulePath{};
  /// The two parts of -m. Either may be empty.
  std::string mainModule{};
  std::string mainClass{};
  /// One name each, or for `addModules` a keyword such as ALL-SYSTEM.
  std::vector<std::string> addModules{};
  std::vector<std::string> limitModules{};
  std::map<std::string, ClassPath> patches{};
  ModuleFlags flags{};
  /// Gets what `java` prints after "WARNING: ". May be empty.
  std::function<void(std::string_view)> onWarning{};
};

}  // namespace classload::vm
