#include "interp/mirrors.hpp"
#include "jdk/boot/class_context.hpp"
#include "jdk/java_values.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/lang/lang_natives.hpp"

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

}  // namespace

void addAccessControlNatives(NativeTable& natives) {
  natives.add("jdk/internal/reflect/Reflection", {{"getCallerClass", native<callerOfCaller>}});
  natives.addIfNative("java/lang/SecurityManager", {{"getClassContext", native<classContext>}});
  natives.add("java/security/AccessController", {{"getProtectionDomain", native<protectionDomain>},
                                                 {"getStackAccessControlContext", native<answerNull>},
                                                 {"getInheritedAccessControlContext", native<answerNull>},
                                                 {"ensureMaterializedForStackWalk", native<nothingToDo>}});
}

}  // namespace classload::vm
