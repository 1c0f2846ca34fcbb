#include "runtime/executable.hpp"

#include "base/errors.hpp"
#include "base/publish_once.hpp"
#include "link/linking.hpp"
#include "model/plugin_state.hpp"
#include "runtime/class_library.hpp"
#include "runtime/executor.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {
namespace {

constexpr std::int64_t kNativeCallInstructions = 8;

Slot refuseCall(Thread& /*thread*/, const Executable& self, Slot* /*arguments*/) {
  const std::string name = concat('\'', self.method->describe(), '\'');
  if (!self.method->flags().isNative()) throw AbstractMethodError("Missing implementation of resolved method " + name);
  throw UnsatisfiedLinkError(
      name, self.method->owner->isJdkCode
                ? "  classload does not provide this native method of the JDK"
                : "  a host can supply it with Class::bindNative, or load JNI libraries with classload::jni");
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
  auto& executor = thread.world().get<Executor>();
  const Executable& code = executor.prepare(method);
  const PluginState* plugin = method.owner->loader().plugin();
  if (plugin != nullptr && plugin->hasEnded()) executor.guardEntry(code);
  return code;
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
  if (usual.body != nullptr) return usual;
  if (method.info->codeAt == 0) refuseCall(thread, usual, nullptr);
  return *publishOnce(usual.bytecode, [&] { return &ownCode(thread, method); });
}

const Executable* callBinding(Thread& thread, const Executable& code, Slot* arguments, Slot& result) {
  const Executable* callee = &code;
  while (callee->body == nullptr) {
    const Executable& current = *knownExecutableOf(*callee->method);  // it may have been rebound
    const Binding& binding = current.binding;
    if (binding.shortcut != nullptr && binding.shortcut(thread, arguments, result, binding.data)) return nullptr;
    const LocalScope scope(thread);
    thread.pushFrame(current, arguments);
    if (binding.function != nullptr) {
      const Slot returned = binding.function(thread, current, arguments);
      // `result` may be a local variable, which a handler must find unchanged.
      if (!thread.hasPendingException()) result = returned;
      thread.stack().pop();
      thread.budget().spend(kNativeCallInstructions);
      return nullptr;
    }
    RuntimeMethod* next = binding.forwarder != nullptr ? &binding.forwarder(thread, current, arguments) : nullptr;
    if (next == current.method && next->info->codeAt != 0) next = nullptr;
    callee = next != nullptr ? &executableOf(thread, *next) : &bytecodeOf(thread, *current.method);
    thread.stack().pop();
  }
  return callee;
}

}  // namespace classload::vm
