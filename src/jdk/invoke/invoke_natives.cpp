// Where the interpreter and the JDK meet java.lang.invoke.

#include "jdk/invoke/bootstrap_methods.hpp"
#include "jdk/invoke/invoke_state.hpp"
#include "jdk/invoke/known_bootstraps.hpp"
#include "jdk/invoke/linkers.hpp"
#include "jdk/invoke/member_names.hpp"
#include "jdk/invoke/method_types.hpp"
#include "jdk/invoke/var_handles.hpp"
#include "jdk/jdk.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

void setCallSiteTarget(Thread& /*thread*/, Ref site, Ref target) { setField(requireNonNull(site), "target", target); }

// On JDK 17, a call site's context lists the compiled code that depends on it. None does, so it needs no Cleaner.
Ref makeCallSiteContext(Thread& /*thread*/) { return nullptr; }

// With assertions on, the JDK compares its constants with those that the VM lists; an untouched box ends the list.
std::int32_t getNamedConstant(Thread& /*thread*/) { return 0; }

Slot refuseReflectiveCall(Thread& /*thread*/, const Executable& self, Slot* /*arguments*/) {
  throwJava("java.lang.UnsupportedOperationException",
            concat("MethodHandle.", self.method->name(), " cannot be invoked reflectively"));
}

}  // namespace

CallTarget Jdk::linkCallSite(Thread& thread, RuntimeClass& caller, std::uint16_t index) {
  const std::optional<CallTarget> known = linkKnownBootstrap(thread, caller, index);
  return known ? *known : linkCallSiteInJava(thread, caller, index);
}

CallTarget Jdk::linkPolymorphicCall(Thread& thread, RuntimeClass& caller, RuntimeMethod& method,
                                    std::string_view descriptor) {
  if (RuntimeMethod* linker = findLinker(thread, *method.owner, method.name(), descriptor)) return {linker};
  const std::optional<CallTarget> direct = linkVariableAccess(thread, caller, method, descriptor);
  return direct ? *direct : linkPolymorphicCallInJava(thread, caller, method, descriptor);
}

Slot Jdk::makeConstant(Thread& thread, RuntimeClass& user, std::uint16_t index) {
  const ConstantPool& pool = user.file.keepWhole().pool;
  switch (pool.tag(index)) {
    case Tag::MethodType: return Slot::of(methodTypeFor(thread, resolveShape(thread, user, pool.methodType(index))));
    case Tag::MethodHandle: return Slot::of(makeMethodHandleConstant(thread, user, index));
    default: return makeDynamicConstant(thread, user, index);
  }
}

std::shared_ptr<InvokeState> makeInvokeState(World& /*world*/) { return std::make_shared<InvokeState>(); }

// Only reflection can call a signature-polymorphic method as it is declared.
std::optional<Binding> findInvokeBinding(Thread& /*thread*/, RuntimeMethod& method) {
  if (method.owner->name != "java/lang/invoke/MethodHandle" || !isSignaturePolymorphic(method)) return std::nullopt;
  return Binding{refuseReflectiveCall};
}

void addInvokeNatives(NativeTable& natives) {
  addMemberNameNatives(natives);
  natives.add("java/lang/invoke/MethodHandleNatives", {{"registerNatives", native<nothingToDo>},
                                                       {"getNamedCon", native<getNamedConstant>},
                                                       {"setCallSiteTargetNormal", native<setCallSiteTarget>},
                                                       {"setCallSiteTargetVolatile", native<setCallSiteTarget>}});
  natives.add("java/lang/invoke/MethodHandleNatives$CallSiteContext", {{"make", patch<makeCallSiteContext>, upTo(17)}});
}

}  // namespace classload::vm
