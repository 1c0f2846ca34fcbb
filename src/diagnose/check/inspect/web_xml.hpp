#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"

// The servlets, filters and listeners that a web application's `WEB-INF/web.xml` names, and the
// `META-INF/web-fragment.xml` of its libraries. A loader that is not that of a web application has none.
namespace classload::vm {

/// Their binary names.
std::vector<std::string> classesNamedInWebXml(Mutator& mutator, Inventory& inventory, Loader& loader);

/// Finds those that a servlet container could not load or use.
void inspectWebXml(const Inspector& inspector, Inventory& inventory);

}  // namespace classload::vm
