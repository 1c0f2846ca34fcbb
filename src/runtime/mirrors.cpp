#include "runtime/mirrors.hpp"

#include "base/publish_once.hpp"
#include "loader/loading.hpp"
#include "runtime/class_library.hpp"

namespace classload::vm {

Ref mirrorOf(Thread& thread, RuntimeClass& type) {
  return &publishOnce(type.mirror, [&]() -> HeapObject& {
    const LocalScope scope(thread);
    Ref mirror = thread.newObject(bootClass(thread, "java/lang/Class"));
    mirror->setPeer(&type);
    thread.world().library->fillMirror(thread, type, mirror);
    return *type.space->retain(mirror);
  });
}

}  // namespace classload::vm
