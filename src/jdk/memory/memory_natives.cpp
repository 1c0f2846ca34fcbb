#include "jdk/memory/memory_natives.hpp"

#include "jdk/jdk.hpp"

namespace classload::vm {

void addMemoryNatives(NativeTable& natives) {
  addUnsafeValueNatives(natives);
  addUnsafeBlockNatives(natives);
  addUnsafeClassNatives(natives);
}

}  // namespace classload::vm
