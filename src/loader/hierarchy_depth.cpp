#include "loader/hierarchy_depth.hpp"

#include <algorithm>

#include "base/input_limits.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/tables.hpp"

namespace classload::vm {
namespace {

[[noreturn]] void refuse(std::string_view name) {
  throw ClassFormatError(
      concat(binaryName(name), " is over the limit of ", kMaxHierarchyDepth, " for the depth of a class hierarchy"));
}

void rememberTooDeep(Loader& loader, std::string_view name) {
  Arena& arena = loader.space().arena();
  tablesOf(loader).tooDeep.insert(arena.make<RefusedName>(RefusedName{arena.copyText(name)}));
}

bool isKnownTooDeep(const Loader& loader, std::string_view name) {
  return tablesOf(loader).tooDeep.find(name) != nullptr;
}

bool namesTooDeepSupertype(const Loader& loader, const ClassFile& file) {
  const auto isTooDeep = [&](std::uint16_t index) {
    return index != 0 && isKnownTooDeep(loader, file.pool.className(index));
  };
  return isTooDeep(file.superClass) || std::any_of(file.interfaces.begin(), file.interfaces.end(), isTooDeep);
}

bool isAtLimit(const RuntimeClass* supertype) {
  return supertype != nullptr && supertype->hierarchyDepth >= kMaxHierarchyDepth;
}

}  // namespace

Supertypes loadBoundedSupertypes(Mutator& mutator, Loader& loader, const ClassFile& file, std::string_view location) {
  const std::string_view name = file.name();
  if (isKnownTooDeep(loader, name)) refuse(name);
  const DerivationMark mark(mutator, loader, name);
  if (mark.depth() > 2 * kMaxHierarchyDepth) {
    // The hierarchy may end right above this class, so only the outer half of the chain is certain to be too deep.
    rememberTooDeep(loader, mark.nameOutwards(kMaxHierarchyDepth));
    refuse(mark.nameOutwards(kMaxHierarchyDepth));
  }
  try {
    Supertypes loaded = loadSupertypes(mutator, loader, file, location);
    if (!isAtLimit(loaded.superclass) && std::none_of(loaded.interfaces.begin(), loaded.interfaces.end(), isAtLimit)) {
      return loaded;
    }
  } catch (const ClassFormatError&) {
    if (!namesTooDeepSupertype(loader, file)) throw;
  }
  rememberTooDeep(loader, name);
  refuse(name);
}

}  // namespace classload::vm
