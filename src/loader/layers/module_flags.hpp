#pragma once

#include <string>
#include <vector>

#include "base/function_ref.hpp"

namespace classload::vm {

class Module;

/// The values of --add-reads ("MODULE=OTHER,OTHER"), --add-exports and --add-opens ("MODULE/PACKAGE=OTHER,OTHER").
/// ALL-UNNAMED stands for the classes outside all modules.
struct ModuleFlags {
  std::vector<std::string> addReads{};
  std::vector<std::string> addExports{};
  std::vector<std::string> addOpens{};

  /// Grants them among the modules that `find` gives. `onUnknown` gets java's warning for a module or a package that is
  /// not there. Throws Error for a malformed value.
  /// A package with no "=" after it is shared with ALL-UNNAMED if it is there, as one in a jar's manifest is.
  void apply(FunctionRef<Module*(std::string_view name)> find, FunctionRef<void(const std::string&)> onUnknown) const;
};

/// The items between the commas of all `lists`, but for empty ones.
std::vector<std::string> itemsOf(const std::vector<std::string>& lists);

}  // namespace classload::vm
