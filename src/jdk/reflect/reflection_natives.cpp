#include "jdk/reflect/reflection_natives.hpp"

#include "jdk/jdk.hpp"

namespace classload::vm {

void addReflectionNatives(NativeTable& natives) {
  addClassQueryNatives(natives);
  addNestingNatives(natives);
  addMemberNatives(natives);
  addReflectArrayNatives(natives);
  addConstantPoolNatives(natives);
}

}  // namespace classload::vm
