#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/backtrace.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/patches/patches.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

// The JDK's walker and its protocol with the VM differ in every version, and need java.lang.invoke. So we stand in for
// StackWalker's public methods, and its frame objects hold a backtrace of one frame in the place of a MemberName.
namespace classload::vm {
namespace {

constexpr std::string_view kFrameInfo = "java/lang/StackFrameInfo";

bool hasOption(Thread& thread, Ref walker, std::string_view name) {
  const RuntimeClass& options = initializedBootClass(thread, "java/lang/StackWalker$Option");
  if (options.findField(name) == nullptr) return false;
  return callVirtual<bool>(thread, walker, "hasOption", {}, getStatic(thread, options, name));
}

bool retainsClasses(Thread& thread, Ref walker) { return getField<bool>(thread, walker, "retainClassRef"); }

/// Since JDK 22, a frame object's superclass holds its class and its flags.
bool hasClassFrames(const Thread& thread) { return Jdk::of(thread).version() >= 22; }

/// Without the walker's own.
std::vector<FrameInfo> framesFor(const Thread& thread, bool showsHidden, bool showsReflection) {
  std::vector<FrameInfo> frames;
  bool isOwn = true;
  thread.walkFrames([&](const FrameInfo& frame) {
    const bool isShown =
        showsHidden || (!isHiddenFrame(*frame.method) && (showsReflection || !isReflectionFrame(*frame.method)));
    if (!std::exchange(isOwn, false) && isShown) frames.push_back(frame);
    return true;
  });
  return frames;
}

Ref newFrameObject(Thread& thread, const FrameInfo& frame, bool withMethod, bool retainsClass) {
  constexpr std::int32_t kRetainsClassFlag = 0x08000000;
  Ref object = thread.newObject(initializedBootClass(thread, withMethod ? kFrameInfo : "java/lang/ClassFrameInfo"));
  Ref subject = withMethod ? newBacktrace(thread, {&frame, 1}) : mirrorOf(thread, *frame.method->owner);
  if (withMethod) setField<std::int32_t>(object, "bci", std::max(frame.offset, 0));
  if (hasClassFrames(thread)) {
    setField(object, "classOrMemberName", subject);
    setField(object, "flags", retainsClass ? kRetainsClassFlag : 0);
  } else {
    setField(object, "memberName", subject);
    setField(object, "retainClassRef", retainsClass);
  }
  return object;
}

Ref newFrameStream(Thread& thread, Ref walker) {
  const bool withMethod = !hasOption(thread, walker, "DROP_METHOD_INFO");
  const bool showsHidden = hasOption(thread, walker, "SHOW_HIDDEN_FRAMES");
  std::vector<Ref> objects;
  for (const FrameInfo& frame : framesFor(thread, showsHidden, hasOption(thread, walker, "SHOW_REFLECT_FRAMES"))) {
    objects.push_back(newFrameObject(thread, frame, withMethod, retainsClasses(thread, walker)));
  }
  return callStatic<Ref>(thread, "java/util/Arrays", "stream", "([Ljava/lang/Object;)Ljava/util/stream/Stream;",
                         newArrayOf(thread, "java/lang/Object", objects));
}

Ref walk(Thread& thread, Ref walker, Ref function) {
  RuntimeMethod& apply = methodOf(bootClass(thread, "java/util/function/Function"), "apply");
  RuntimeMethod& selected = dispatch(requireNonNull(function)->type(), apply);
  Ref stream = newFrameStream(thread, walker);
  Ref result = call<Ref>(thread, selected, function, stream);
  callVirtual(thread, stream, "close", "()V");
  return result;
}

void forEach(Thread& thread, Ref walker, Ref action) {
  callVirtual(thread, newFrameStream(thread, walker), "forEach", "(Ljava/util/function/Consumer;)V",
              requireNonNull(action));
}

Ref walkersCaller(Thread& thread, Ref walker) {
  if (!retainsClasses(thread, walker)) {
    throwJava("java.lang.UnsupportedOperationException",
              "This stack walker does not have RETAIN_CLASS_REFERENCE access");
  }
  std::vector<FrameInfo> frames = framesFor(thread, false, false);
  std::erase_if(frames,
                [](const FrameInfo& frame) { return packageOf(frame.method->owner->name) == "java/lang/invoke"; });
  if (frames.size() < 2) throwJava("java.lang.IllegalCallerException", "no caller frame");
  return mirrorOf(thread, *frames[1].method->owner);
}

FrameInfo frameOf(Thread& thread, Ref object) {
  return framesIn(getField(thread, object, hasClassFrames(thread) ? "classOrMemberName" : "memberName"))[0];
}

Ref declaringClass(Thread& thread, Ref self) { return mirrorOf(thread, *frameOf(thread, self).method->owner); }

Ref methodName(Thread& thread, Ref self) { return internedString(thread, frameOf(thread, self).method->name()); }

Ref descriptor(Thread& thread, Ref self) { return internedString(thread, frameOf(thread, self).method->descriptor()); }

Ref methodType(Thread& thread, Ref self) {
  callVirtual(thread, self, "ensureRetainClassRefEnabled", "()V");
  Ref loader = Jdk::of(thread).loaderObject(thread, frameOf(thread, self).method->owner->loader());
  return callStatic<Ref>(thread, "java/lang/invoke/MethodType", "fromDescriptor", {}, descriptor(thread, self), loader);
}

bool isNative(Thread& thread, Ref self) { return frameOf(thread, self).method->flags().isNative(); }

Ref toElement(Thread& thread, Ref self) { return newStackTraceElement(thread, frameOf(thread, self)); }

}  // namespace

void addStackWalkerPatches(NativeTable& natives) {
  natives.add("java/lang/StackWalker",
              {{"walk", patch<walk>}, {"forEach", patch<forEach>}, {"getCallerClass", patch<walkersCaller>}});
  natives.add(kFrameInfo, {{"<clinit>", patch<nothingToDo>},
                           {"declaringClass", patch<declaringClass>},
                           {"getMethodName", patch<methodName>},
                           {"getDescriptor", patch<descriptor>},
                           {"getMethodType", patch<methodType>},
                           {"isNativeMethod", patch<isNative>},
                           {"toStackTraceElement", patch<toElement>}});
}

}  // namespace classload::vm
