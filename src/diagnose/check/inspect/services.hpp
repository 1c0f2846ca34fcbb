#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"

namespace classload::vm {

/// Finds the providers that ServiceLoader would fail on, among those that the loader's own `META-INF/services` files
/// and modules name. A service whose own class does not load is left out, as no code can ask for it.
void inspectServices(const Inspector& inspector, const LoaderContents& contents);

/// Why code of another package cannot make an instance of `type` without arguments. Empty if it can.
std::string_view whyNotInstantiable(const RuntimeClass& type);

}  // namespace classload::vm
