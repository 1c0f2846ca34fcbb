#pragma once

#include <classload/bytes.hpp>

#include <string_view>
#include <vector>

namespace classload::vm {

/// A module-info.class (JVMS 4.7.25). The views point into `bytes`; packages and classes have internal names.
struct ModuleDeclaration {
  struct Requirement {
    std::string_view module;
    bool isTransitive;
    bool isStatic;
  };
  struct PackageGrant {
    std::string_view package;
    /// Empty for "to all".
    std::vector<std::string_view> targets;
  };

  /// Throws ClassFormatError.
  static ModuleDeclaration parse(Bytes bytes);

  Bytes bytes;
  /// May be empty.
  std::string_view version;
  bool isOpen = false;
  bool resolvedByDefault = true;
  std::vector<Requirement> requirements;
  std::vector<PackageGrant> exports;
  std::vector<PackageGrant> opens;
  std::vector<std::string_view> usedServices;
  std::vector<std::string_view> providedServices;
};

}  // namespace classload::vm
