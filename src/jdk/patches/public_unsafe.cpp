// sun.misc.Unsafe, the door through which code outside the JDK reaches raw memory. The permission and the types of
// stored references are checked here, so that the JDK's collections and VarHandles, which check their own, do not pay.

#include "base/errors.hpp"
#include "jdk/jdk.hpp"
#include "jdk/memory/object_access.hpp"
#include "jdk/patches/patches.hpp"
#include "loader/loading.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {
namespace {

/// ReflectionFactory runs any private constructor, which is as good as Unsafe.
bool isRefused(Thread& thread, const RuntimeClass& type) {
  return (type.name == "sun/misc/Unsafe" || type.name == "sun/reflect/ReflectionFactory") && type.isJdkCode &&
         !Jdk::of(thread).settings().permissions.unsafe;
}

[[noreturn]] void refuse(const RuntimeClass& type) {
  throwJava("java.lang.SecurityException", concat("using ", type.binaryName(), " needs the permission \"unsafe\""));
}

Slot refuseCall(Thread& /*thread*/, const Executable& self, Slot* /*arguments*/) { refuse(*self.method->owner); }

/// Libraries take Unsafe by reflection, and that is where they are ready to fall back on something else.
Slot checkCanSetAccessible(Thread& thread, const NativeCall& call, Ref /*member*/, Ref /*caller*/, Ref owner) {
  if (isRefused(thread, classOf(owner))) refuse(classOf(owner));
  return call.runBytecode(thread);
}

Slot store(Thread& thread, const NativeCall& call, Ref /*unsafe*/, Ref base, std::int64_t offset, Ref value) {
  const RuntimeField* field = referenceFieldAt(base, offset);
  if (value != nullptr) {
    const RuntimeClass& wanted =
        field == nullptr ? *base->type().component : loadType(thread, *field->owner, field->descriptor());
    if (!wanted.isInterface() && !value->type().isSubtypeOf(wanted)) {
      throwJava("java.lang.InternalError", concat("bad unsafe memory access: a ", value->type().binaryName(),
                                                  " cannot be stored as a ", wanted.binaryName()));
    }
  }
  return call.runBytecode(thread);
}

Slot swap(Thread& thread, const NativeCall& call, Ref unsafe, Ref base, std::int64_t offset, Ref /*expected*/,
          Ref value) {
  return store(thread, call, unsafe, base, offset, value);
}

}  // namespace

std::optional<Binding> findUnsafeRefusal(Thread& thread, const RuntimeMethod& method) {
  if (!method.flags().isPublic() || !isRefused(thread, *method.owner)) return std::nullopt;
  return Binding{refuseCall};
}

void addPublicUnsafePatches(NativeTable& natives) {
  natives.add("java/lang/reflect/AccessibleObject",
              {{"checkCanSetAccessible(Ljava/lang/Class;Ljava/lang/Class;Z)Z", patch<checkCanSetAccessible>}});
  natives.add("sun/misc/Unsafe", {
                                     {"putObject", patch<store>},
                                     {"putObjectVolatile", patch<store>},
                                     {"putOrderedObject", patch<store>},
                                     {"getAndSetObject", patch<store>},
                                     {"compareAndSwapObject", patch<swap>},
                                 });
}

}  // namespace classload::vm
