#pragma once

#include "jdk/natives.hpp"

// Some methods of the JDK start far more of it than their answer needs. These patches give the same answer by a
// shorter way where they can be sure of it, and otherwise run the method's bytecode.
namespace classload::vm {

void addLocalePatches(NativeTable& natives);
void addLogLevelPatches(NativeTable& natives);
void addPropertyFilePatches(NativeTable& natives);
void addProviderPatches(NativeTable& natives);
void addServiceFilePatches(NativeTable& natives);

inline void addFirstUsePatches(NativeTable& natives) {
  addLocalePatches(natives);
  addLogLevelPatches(natives);
  addPropertyFilePatches(natives);
  addProviderPatches(natives);
  addServiceFilePatches(natives);
}

}  // namespace classload::vm
