#pragma once

#include "diagnose/explain/inventory.hpp"

// What the module system does to a class, in sentences. Class names are binary.
namespace classload::vm {

/// The module of `type`, why it was resolved, and who may use its package. Empty if it is in no named module.
std::vector<std::string> describeVisibility(Mutator& mutator, Loader& asked, const RuntimeClass& type);

/// The module of the JDK that has the class but is not resolved; empty if there is none.
std::string_view unresolvedJdkModuleOf(Mutator& mutator, std::string_view className);

/// The modules of the JDK and of any module path that have the class, but are in no layer.
std::vector<std::string> describeUnresolvedHolders(Mutator& mutator, std::string_view className);

/// Why `asked` cannot see the class on `path` of `holder`, if it is there and a module is the reason. Otherwise empty.
std::string describeHiddenCopy(Mutator& mutator, const Loader& asked, const Loader& holder, const OwnPath& path,
                               std::string_view className);

}  // namespace classload::vm
