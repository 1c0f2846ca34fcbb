#include "base/scope_exit.hpp"
#include "interp/calls.hpp"
#include "interp/fields.hpp"
#include "interp/mirrors.hpp"
#include "jdk/boot/class_context.hpp"
#include "jdk/java_values.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "jdk/lang/thread_objects.hpp"

// Who is calling. No security manager can be installed, so no access control context restricts anything.
namespace classload::vm {
namespace {

Ref callerOfCaller(Thread& thread) {
  RuntimeClass* caller = callerClass(thread, 2);
  return caller == nullptr ? nullptr : mirrorOf(thread, *caller);
}

Ref classContext(Thread& thread) {
  std::vector<RuntimeClass*> classes;
  thread.walkFrames([&](const FrameInfo& frame) {
    const RuntimeMethod& method = *frame.method;
    if (!method.flags().isNative() && !isTransparentToCallers(method)) classes.push_back(method.owner);
    return true;
  });
  return newMirrorArray(thread, classes);
}

Ref protectionDomain(Thread& thread, Ref mirror) {
  return mirror == nullptr ? nullptr : protectionDomainOf(thread, classOf(mirror));
}

// Of an access control context, only the combiner matters, as it carries the Subject of a Subject.doAs. The context in
// force is kept in this field of the thread, which starts with the one that the thread inherited.
constexpr std::string_view kContextField = "inheritedAccessControlContext";

bool hasCombiner(Thread& thread, Ref context) {
  return context != nullptr && getField(thread, context, "combiner") != nullptr;
}

Ref contextInForce(Thread& thread) {
  return thread.object == nullptr ? nullptr : getField(thread, thread.object, kContextField);
}

Slot executePrivileged(Thread& thread, const NativeCall& call, Ref /*action*/, Ref context) {
  Ref outer = contextInForce(thread);
  if (!hasCombiner(thread, context) && !hasCombiner(thread, outer)) return call.runBytecode(thread);
  Ref threadObject = currentThreadObject(thread);
  setField(threadObject, kContextField, context);
  const ScopeExit restore([&] { setField(threadObject, kContextField, outer); });
  return call.runBytecode(thread);
}

Ref stackContext(Thread& thread) {
  Ref context = contextInForce(thread);
  if (!hasCombiner(thread, context)) return nullptr;
  Ref onStack =
      construct(thread, "java/security/AccessControlContext", "([Ljava/security/ProtectionDomain;Z)V", nullptr, true);
  setField(onStack, "privilegedContext", context);
  return onStack;
}

}  // namespace

void addAccessControlNatives(NativeTable& natives) {
  natives.add("jdk/internal/reflect/Reflection", {{"getCallerClass", native<callerOfCaller>}});
  natives.addIfNative("java/lang/SecurityManager", {{"getClassContext", native<classContext>}});
  natives.add("java/security/AccessController", {{"getProtectionDomain", native<protectionDomain>},
                                                 {"executePrivileged", native<executePrivileged>},
                                                 {"getStackAccessControlContext", native<stackContext>},
                                                 {"getInheritedAccessControlContext", native<answerNull>},
                                                 {"ensureMaterializedForStackWalk", native<nothingToDo>}});
}

}  // namespace classload::vm
