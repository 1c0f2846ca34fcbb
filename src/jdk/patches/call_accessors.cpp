// Method.invoke and Constructor.newInstance, once the JDK has checked access.

#include "classfile/descriptor.hpp"
#include "jdk/invoke/invoke_state.hpp"
#include "jdk/jdk.hpp"
#include "jdk/patches/accessor.hpp"
#include "jdk/patches/patches.hpp"
#include "jdk/reflect/boxing.hpp"
#include "jdk/reflect/members.hpp"
#include "link/initialization.hpp"
#include "runtime/calls.hpp"
#include "runtime/class_library.hpp"
#include "runtime/fields.hpp"
#include "runtime/finalization.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

/// The checked and unboxed arguments of one call.
class Arguments {
 public:
  /// `receiver` is null for a static method, and `values` may be null where there are none.
  Arguments(Thread& thread, Ref receiver, Ref parameterTypes, Ref values) {
    if (receiver != nullptr) slots_[used_++] = Slot::of(receiver);
    checkCount(thread, values != nullptr ? values->length() : 0, parameterTypes->length());
    for (std::int32_t index = 0; index < parameterTypes->length(); ++index) {
      add(thread.keep(values->element<Ref>(index)), classOf(parameterTypes->element<Ref>(index)));
    }
  }

  std::span<const Slot> slots() const { return {slots_.data(), used_}; }

 private:
  static void checkCount(Thread& thread, std::int32_t given, std::int32_t wanted) {
    if (given == wanted) return;
    const bool givesCounts = Jdk::of(thread).version() >= 18;
    throwJava(kIllegalArgument,
              "wrong number of arguments" + (givesCounts ? concat(": ", given, " expected: ", wanted) : ""));
  }

  void add(Ref object, const RuntimeClass& type) {
    const std::optional<Slot> value = valueFor(object, type);
    if (!value) throwJava(kIllegalArgument, object != nullptr ? "argument type mismatch" : "");
    slots_[used_++] = *value;
    if (slotsOf(type.type) == 2) slots_[used_++] = {};
  }

  std::array<Slot, 256> slots_;  // JVMS 4.3.3 allows no more
  std::size_t used_ = 0;
};

/// What `call` throws, in either way, becomes a pending InvocationTargetException.
Slot callTarget(Thread& thread, FunctionRef<Slot()> call) {
  Ref thrown = nullptr;
  try {
    const Slot result = call();
    if (!thread.hasPendingException()) return result;
    thrown = thread.keep(thread.takePendingException());
  } catch (const JavaException& error) {
    thrown = thread.keep(throwableOf(thread, error));
  }
  thread.setPendingException(
      construct(thread, "java/lang/reflect/InvocationTargetException", "(Ljava/lang/Throwable;)V", thrown));
  return {};
}

void checkReceiver(Thread& thread, Ref receiver, const RuntimeClass& owner) {
  if (requireNonNull(receiver)->type().isSubtypeOf(owner)) return;
  if (Jdk::of(thread).version() < 22) throwJava(kIllegalArgument, "object is not an instance of declaring class");
  throwJava(kIllegalArgument,
            concat("object of type ", receiver->type().binaryName(), " is not an instance of ", owner.binaryName()));
}

Ref invokeMethod(Thread& thread, Ref self, Ref receiver, Ref values) {
  const Accessor accessor = Accessor::in(self);
  RuntimeMethod& method = *static_cast<RuntimeMethod*>(accessor.member);
  initializeClass(thread, *method.owner, "reflection");
  const bool isStatic = method.flags().isStatic();
  if (!isStatic) checkReceiver(thread, receiver, *method.owner);
  const Arguments arguments(thread, isStatic ? nullptr : receiver, accessor.types, values);
  const Slot result = callTarget(thread, [&] {
    return invokeLeavingException(thread, isStatic ? method : dispatch(receiver->type(), method), arguments.slots());
  });
  return thread.hasPendingException() ? nullptr : box(thread, returnType(method.descriptor())[0], result);
}

Ref newInstance(Thread& thread, Ref self, Ref values) {
  const Accessor accessor = Accessor::in(self);
  RuntimeClass& type = *accessor.subject;
  if (type.flags.isAbstract()) throwJava("java.lang.InstantiationException");
  if (type.kind == ObjectKind::Mirror)
    throwJava("java.lang.InstantiationException", "Can not instantiate java.lang.Class");
  initializeClass(thread, type, "reflection");
  Ref object = thread.newObject(type);
  RuntimeMethod& constructor = *static_cast<RuntimeMethod*>(accessor.member);
  // Deserialization calls a superclass's constructor, and may skip the one that registers a finalizer.
  if (constructor.owner != &type && registrarOf(*constructor.owner) == nullptr) {
    thread.world().get<ClassLibrary>().registerFinalizer(thread, object);
  }
  const Arguments arguments(thread, object, accessor.types, values);
  callTarget(thread, [&] { return invokeLeavingException(thread, constructor, arguments.slots()); });
  return object;
}

std::vector<AccessorMethod> methodAccessorMethods() {
  return {{"invoke", "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", native<invokeMethod>.function}};
}

std::vector<AccessorMethod> constructorAccessorMethods() {
  return {{"newInstance", "([Ljava/lang/Object;)Ljava/lang/Object;", native<newInstance>.function}};
}

// Their superclasses mark their frames as reflection's.
constexpr AccessorClass kMethodAccessor{"jdk/internal/reflect/HostMethodAccessor",
                                        "jdk/internal/reflect/MethodAccessorImpl",
                                        "jdk/internal/reflect/MethodAccessor", methodAccessorMethods};
constexpr AccessorClass kConstructorAccessor{"jdk/internal/reflect/HostConstructorAccessor",
                                             "jdk/internal/reflect/ConstructorAccessorImpl",
                                             "jdk/internal/reflect/ConstructorAccessor", constructorAccessorMethods};

// The JDK lends a member's own array of types to others, so the accessor checks against a copy.
Accessor accessorFor(Thread& thread, Ref executable) {
  RuntimeMethod& method = reflectedMethod(thread, requireNonNull(executable));
  return {&method, method.owner, thread.shallowCopy(getField(thread, executable, "parameterTypes"))};
}

Ref newMethodAccessor(Thread& thread, Ref /*factory*/, Ref method) {
  return newAccessor(thread, Jdk::of(thread).invokeState().methodAccessorClass, kMethodAccessor,
                     accessorFor(thread, method));
}

Ref constructorAccessor(Thread& thread, const Accessor& contents) {
  return newAccessor(thread, Jdk::of(thread).invokeState().constructorAccessorClass, kConstructorAccessor, contents);
}

Ref newConstructorAccessor(Thread& thread, Ref /*factory*/, Ref constructor) {
  return constructorAccessor(thread, accessorFor(thread, constructor));
}

// Serialization makes an instance of one class, and runs the constructor of a superclass on it.
Ref newSerializationConstructor(Thread& thread, Ref /*factory*/, Ref mirror, Ref inherited) {
  Accessor contents = accessorFor(thread, inherited);
  RuntimeClass& type = classOf(requireNonNull(mirror));
  if (!type.isSubclassOf(*contents.subject)) {
    throwJava("java.lang.UnsupportedOperationException",
              concat(contents.subject->binaryName(), " not a superclass of ", type.binaryName()));
  }
  contents.subject = &type;
  Ref constructor = newMethodObject(thread, *static_cast<RuntimeMethod*>(contents.member));
  setField(constructor, "constructorAccessor", constructorAccessor(thread, contents));
  setField(constructor, "override", true);
  return constructor;
}

// Since JDK 18, Method and Constructor ask this only to learn whether an accessor is the one to keep.
bool areAccessorsFinal(Thread& /*thread*/) { return true; }

}  // namespace

void addCallAccessorPatches(NativeTable& natives) {
  natives.add("jdk/internal/reflect/ReflectionFactory", {{"newMethodAccessor", patch<newMethodAccessor>},
                                                         {"newConstructorAccessor", patch<newConstructorAccessor>},
                                                         {"generateConstructor", patch<newSerializationConstructor>}});
  natives.add("jdk/internal/misc/VM", {{"isJavaLangInvokeInited", patch<areAccessorsFinal>, since(21)}});
}

}  // namespace classload::vm
