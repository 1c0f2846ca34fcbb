#include "runtime/calls.hpp"

#include "base/errors.hpp"
#include "link/initialization.hpp"
#include "loader/loading.hpp"
#include "runtime/executor.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

Slot runAndKeepResult(Thread& thread, const Executable& code, std::span<const Slot> arguments) {
  const Slot result = thread.world().get<Executor>().run(thread, code, arguments);
  const std::string_view descriptor = code.method->descriptor();
  if (descriptor.back() == ';' || descriptor[descriptor.size() - 2] == '[') thread.keep(result.as<Ref>());
  return result;
}

Slot orThrowPending(Thread& thread, Slot result) {
  if (thread.hasPendingException()) throwObject(thread, thread.keep(thread.takePendingException()));
  return result;
}

}  // namespace

Slot invokeLeavingException(Thread& thread, RuntimeMethod& method, std::span<const Slot> arguments) {
  thread.prepare();
  return runAndKeepResult(thread, executableOf(thread, method), arguments);
}

Slot invoke(Thread& thread, RuntimeMethod& method, std::span<const Slot> arguments) {
  return orThrowPending(thread, invokeLeavingException(thread, method, arguments));
}

Slot invokeBytecodeLeavingException(Thread& thread, const Executable& self, const Slot* arguments) {
  return runAndKeepResult(thread, bytecodeOf(thread, *self.method), {arguments, self.method->argumentSlots()});
}

Slot invokeBytecode(Thread& thread, const Executable& self, const Slot* arguments) {
  return orThrowPending(thread, invokeBytecodeLeavingException(thread, self, arguments));
}

RuntimeClass& initializedBootClass(Thread& thread, std::string_view name) {
  RuntimeClass& type = bootClass(thread, name);
  initializeClass(thread, type, "the runtime");
  return type;
}

RuntimeMethod& methodOf(const RuntimeClass& type, std::string_view name, std::string_view descriptor) {
  for (const RuntimeClass* owner = &type; owner != nullptr; owner = owner->superclass) {
    if (RuntimeMethod* method = owner->findMethod(name, descriptor)) return *method;
  }
  for (const RuntimeClass* owner : type.allInterfaces) {
    if (RuntimeMethod* method = owner->findMethod(name, descriptor)) return *method;
  }
  throw NoSuchMethodError(concat(type.binaryName(), '.', name, descriptor));
}

}  // namespace classload::vm
