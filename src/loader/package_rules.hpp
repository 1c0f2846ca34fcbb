#pragma once

#include "model/class_origin.hpp"
#include "model/loader.hpp"

// Seals and signers, which keep a class from slipping into another jar's package. As in Java, the first class that
// asks to join a package settles both, even if it then cannot be defined.
namespace classload::vm {

/// Admits the class with the internal `name` to its package. Throws SecurityException if it breaks a seal, or has other
/// signers than the package. `origin` must live as long as the loader.
void joinPackage(Loader& loader, std::string_view name, const ClassOrigin& origin);

/// The same for a temporary `origin`, which is copied if it is the package's first.
void joinPackageWithCopy(Loader& loader, std::string_view name, const ClassOrigin& origin);

}  // namespace classload::vm
