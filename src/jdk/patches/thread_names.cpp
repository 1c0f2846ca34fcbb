// From JDK 19 on, Thread.setName tells the VM only when a thread renames itself. `ps` and debuggers should show the
// new name whoever has set it.

#include "jdk/patches/patches.hpp"
#include "runtime/thread_registry.hpp"

namespace classload::vm {
namespace {

void setThreadName(Thread& thread, const NativeCall& call, Ref self) {
  call.finishInBytecode(thread);
  thread.world().get<Threads>().withThread(self, [](Thread& renamed) { nameSystemThread(renamed); });
}

}  // namespace

void addThreadNamePatches(NativeTable& natives) {
  natives.add("java/lang/Thread", {{"setName", patch<setThreadName>}});
}

}  // namespace classload::vm
