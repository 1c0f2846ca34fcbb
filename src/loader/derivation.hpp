#pragma once

#include "loader/loader_delegate.hpp"

// What JVMS 5.3.5 demands of a new class and its supertypes, in the order in which HotSpot finds the faults.
namespace classload::vm {

struct Supertypes {
  RuntimeClass* superclass = nullptr;
  std::vector<RuntimeClass*> interfaces;
};

/// Loads them through `loader`, and checks that each is of the right kind. `location` is for the account of a miss.
Supertypes loadSupertypes(Mutator& mutator, Loader& loader, const ClassFile& file, std::string_view location);

/// Final and sealed supertypes, access to them, and final methods.
/// `made` needs its name, flags, supertypes, space, package and origin; its methods are taken from `file`.
void checkSupertypes(const RuntimeClass& made, const ClassOutline& file);

}  // namespace classload::vm
