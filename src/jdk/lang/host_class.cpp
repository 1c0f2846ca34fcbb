#include "jdk/lang/host_class.hpp"

#include "classfile/class_writer.hpp"
#include "loader/definition.hpp"
#include "loader/tables.hpp"
#include "runtime/thread_registry.hpp"

namespace classload::vm {

RuntimeClass& hostClassIn(Thread& thread, Loader& loader) {
  std::atomic<RuntimeClass*>& known = tablesOf(loader).hostClass;
  RuntimeClass* type = known.load();
  if (type != nullptr) return *type;
  constexpr std::string_view kName = "Host";
  RuntimeClass& made = defineClass(thread, loader,
                                   {.name = kName,
                                    .bytes = ClassWriter(kName, "java/lang/Object").finish(),
                                    .visibility = Visibility::HiddenStrong});
  return known.compare_exchange_strong(type, &made) ? made : *type;
}

bool isHostAbove(const Thread& thread, const Frame* frame) {
  if (frame == nullptr) return thread.isInHostCall();
  if (thread.callDepth() < 2) return false;
  const AttachedThread* attachment = thread.world().get<Threads>().threadRegistry()->ownAttachment();
  const std::span<const Frame> frames = thread.stack().frames();
  return frame >= frames.last(attachment->framesUnderCalls.back()).data();
}

}  // namespace classload::vm
