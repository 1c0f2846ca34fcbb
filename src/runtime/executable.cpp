#include "runtime/executable.hpp"

#include "base/errors.hpp"
#include "base/publish_once.hpp"
#include "interp/translation.hpp"
#include "link/linking.hpp"
#include "runtime/class_library.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {
namespace {

Slot refuseCall(Thread& /*thread*/, const Executable& self, Slot* /*arguments*/) {
  const std::string name = concat('\'', self.method->describe(), '\'');
  if (!self.method->flags().isNative()) throw AbstractMethodError("Missing implementation of resolved method " + name);
  throw UnsatisfiedLinkError(name, self.method->owner->isJdkCode
                                       ? "  classload does not provide this native method of the JDK"
                                       : "  JNI libraries are not loaded; a host can supply it with Class::bindNative");
}

const Executable& bound(RuntimeMethod& method, const Binding& binding) {
  Executable& made = method.owner->space->arena().make<Executable>();
  made.frameSlots = method.argumentSlots() + 1U;
  made.method = &method;
  made.binding = binding;
  return made;
}

const Executable& ownCode(Thread& thread, RuntimeMethod& method) {
  if (method.info->codeAt == 0) return bound(method, {refuseCall});
  if (method.owner->stage.load(std::memory_order_acquire) == LifeStage::Loaded) linkClass(thread, *method.owner);
  return translate(method);
}

}  // namespace

void bindMethod(RuntimeMethod& method, const Binding& binding) { method.executable.set(&bound(method, binding)); }

const Executable& makeExecutable(Thread& thread, RuntimeMethod& method) {
  return method.executable.getOrMake<const Executable>([&]() -> const Executable& {
    if (method.owner->isJdkCode || method.flags().isNative()) {
      if (const std::optional<Binding> binding = thread.world().get<ClassLibrary>().findBinding(thread, method)) {
        return bound(method, *binding);
      }
    }
    return ownCode(thread, method);
  });
}

const Executable& bytecodeOf(Thread& thread, RuntimeMethod& method) {
  const Executable& usual = executableOf(thread, method);
  if (usual.translation != nullptr) return usual;
  if (method.info->codeAt == 0) refuseCall(thread, usual, nullptr);
  return *publishOnce(usual.bytecode, [&] { return &ownCode(thread, method); });
}

}  // namespace classload::vm
