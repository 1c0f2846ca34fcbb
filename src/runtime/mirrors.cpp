#include "runtime/mirrors.hpp"

#include "base/publish_once.hpp"
#include "loader/loading.hpp"
#include "runtime/class_library.hpp"

namespace classload::vm {

Ref mirrorOf(Thread& thread, RuntimeClass& type) {
  return publishOnce(type.mirror, [&] {
    const LocalScope scope(thread);
    Ref mirror = thread.newObject(bootClass(thread, "java/lang/Class"));
    mirror->setPeer(&type);
    thread.world().get<ClassLibrary>().fillMirror(thread, type, mirror);
    return type.space->retain(mirror);
  });
}

}  // namespace classload::vm
