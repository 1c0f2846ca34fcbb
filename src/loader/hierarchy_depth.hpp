#pragma once

#include "loader/derivation.hpp"

namespace classload::vm {

/// loadSupertypes(), guarded against a class that is its own supertype (ClassCircularityError) and against a hierarchy
/// deeper than kMaxHierarchyDepth (ClassFormatError). A loader remembers the names that were too deep, so that refusing
/// every class of a long chain takes time in line with its length.
Supertypes loadBoundedSupertypes(Mutator& mutator, Loader& loader, const ClassFile& file, std::string_view location);

}  // namespace classload::vm
