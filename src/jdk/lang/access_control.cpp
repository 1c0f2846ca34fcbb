#include <algorithm>

#include "base/scope_exit.hpp"
#include "jdk/boot/class_context.hpp"
#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/lang/host_class.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "loader/loaders.hpp"
#include "runtime/call_levels.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

// Who is calling. No security manager can be installed, so permissions count only where a program asks.
namespace classload::vm {
namespace {

Ref callerOfCaller(Thread& thread) {
  const FrameInfo caller = callerFrame(thread, 2);
  if (isHostAbove(thread, caller.frame) && !thread.isExemptFromLimits()) {
    Loader* chosen = thread.levels().scopeLoader();
    return mirrorOf(thread, hostClassIn(thread, chosen != nullptr ? *chosen : thread.world().get<Loaders>().system()));
  }
  return caller.method == nullptr ? nullptr : mirrorOf(thread, *caller.method->owner);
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
  if (!hasCombiner(thread, context) && !hasCombiner(thread, outer)) return call.finishInBytecode(thread);
  Ref threadObject = currentThreadObject(thread);
  setField(threadObject, kContextField, context);
  const ScopeExit restore([&] { setField(threadObject, kContextField, outer); });
  return call.finishInBytecode(thread);
}

Ref stackContext(Thread& thread) {
  Ref context = contextInForce(thread);
  if (!hasCombiner(thread, context)) return nullptr;
  Ref onStack =
      construct(thread, "java/security/AccessControlContext", "([Ljava/security/ProtectionDomain;Z)V", nullptr, true);
  setField(onStack, "privilegedContext", context);
  return onStack;
}

// From this version on, the JDK's own code refuses every permission.
constexpr int kFirstWithoutPermissions = 24;

[[noreturn]] void throwUnknownDomains() {
  throwJava("java.lang.UnsupportedOperationException",
            "cannot check a permission against a captured AccessControlContext, which holds no protection domains");
}

/// The code on the stack, down to the caller of the innermost doPrivileged, without the JDK's own.
struct CodeOnStack {
  std::vector<RuntimeClass*> classes;
  /// Whether that doPrivileged was given a context.
  bool hasContext = false;
};

CodeOnStack codeOnStack(Thread& thread) {
  CodeOnStack code;
  bool isPrivileged = false;
  thread.walkFrames([&](const FrameInfo& frame) {
    const RuntimeMethod& method = *frame.method;
    RuntimeClass* owner = method.owner;
    if (owner->isJdkCode && owner->name == "java/security/AccessController") {
      if (method.name().text().starts_with("doPrivileged")) {
        isPrivileged = true;
        code.hasContext |= method.descriptor().text().find("AccessControlContext") != std::string_view::npos;
      }
      return true;
    }
    if (!owner->isJdkCode && std::ranges::count(code.classes, owner) == 0) code.classes.push_back(owner);
    return !isPrivileged || isTransparentToCallers(method);
  });
  return code;
}

/// The domains are gathered only here, as every new thread and loader captures a context, and few are ever checked.
void checkCallersPermission(Thread& thread, const NativeCall& call, Ref permission) {
  if (permission == nullptr || Jdk::of(thread).version() >= kFirstWithoutPermissions) {
    call.runBytecode(thread);
    return;
  }
  if (hasCombiner(thread, contextInForce(thread))) throwUnknownDomains();
  const CodeOnStack code = codeOnStack(thread);
  for (RuntimeClass* type : code.classes) {
    Ref domain = protectionDomainOf(thread, *type);
    if (domain == nullptr || callVirtual<bool>(thread, domain, "implies", {}, permission)) continue;
    const std::string message =
        "access denied " + toUtf8(callVirtual<Ref>(thread, permission, "toString", "()Ljava/lang/String;"));
    throwObject(thread,
                construct(thread, "java/security/AccessControlException",
                          "(Ljava/lang/String;Ljava/security/Permission;)V", newString(thread, message), permission));
  }
  if (code.hasContext && !code.classes.empty()) throwUnknownDomains();
}

/// A context that a program has made of domains can answer. A captured one would allow everything.
void checkContextPermission(Thread& thread, const NativeCall& call, Ref self, Ref permission) {
  if (permission != nullptr && Jdk::of(thread).version() < kFirstWithoutPermissions &&
      getField(thread, self, "context") == nullptr) {
    throwUnknownDomains();
  }
  call.runBytecode(thread);
}

}  // namespace

void addAccessControlNatives(NativeTable& natives) {
  natives.add("jdk/internal/reflect/Reflection", {{"getCallerClass", native<callerOfCaller>}});
  natives.addIfNative("java/lang/SecurityManager", {{"getClassContext", native<classContext>, upTo(21)}});
  natives.add("java/security/AccessControlContext", {{"checkPermission", patch<checkContextPermission>}});
  natives.add("java/security/AccessController", {{"checkPermission", patch<checkCallersPermission>},
                                                 {"getProtectionDomain", native<protectionDomain>, upTo(21)},
                                                 {"executePrivileged", patch<executePrivileged>, upTo(21)},
                                                 {"getStackAccessControlContext", native<stackContext>, upTo(21)},
                                                 {"getInheritedAccessControlContext", native<answerNull>, upTo(21)},
                                                 {"ensureMaterializedForStackWalk", native<nothingToDo>, upTo(21)}});
}

}  // namespace classload::vm
