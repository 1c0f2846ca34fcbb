#include "classfile/modified_utf8.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/backtrace.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "jdk/lang/null_pointer_message.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

const RuntimeClass& throwableClass(Ref throwable) { return *throwable->type().lineage[1]; }

/// Throwable's own field: some of the JDK's subclasses have another of the same name.
void* addressIn(Ref throwable, std::string_view field) {
  return throwable->addressAt(fieldOf(throwableClass(throwable), field).offset);
}

void recordFrames(Thread& thread, Ref throwable, const RuntimeClass* making) {
  const std::vector<FrameInfo> frames =
      Jdk::of(thread).settings().flags.hasStackTraces ? visibleFrames(thread, making) : std::vector<FrameInfo>();
  storeValue(addressIn(throwable, "backtrace"), newBacktrace(thread, frames));
  storeValue(addressIn(throwable, "depth"), static_cast<std::int32_t>(frames.size()));
}

Ref fillInStackTrace(Thread& thread, Ref self) {
  recordFrames(thread, self, &self->type());
  return self;
}

/// What Throwable(String) does, with no frame pushed: the stack may be what has run out.
void constructInPlace(Thread& thread, Ref throwable, Ref message) {
  const RuntimeClass& root = throwableClass(throwable);
  storeValue(addressIn(throwable, "detailMessage"), message);
  storeValue(addressIn(throwable, "cause"), throwable);
  storeValue(addressIn(throwable, "stackTrace"), getStatic(thread, root, "UNASSIGNED_STACK"));
  storeValue(addressIn(throwable, "suppressedExceptions"), getStatic(thread, root, "SUPPRESSED_SENTINEL"));
  recordFrames(thread, throwable, nullptr);
}

/// Null for the classes of java.lang, whose constructors add nothing to Throwable's, and for one that has none.
RuntimeMethod* messageConstructorOf(const RuntimeClass& type) {
  return packageOf(type.name) == "java/lang" ? nullptr : type.findMethod("<init>", "(Ljava/lang/String;)V");
}

/// StackTraceElement.of() takes the throwable on JDK 17, and later its backtrace.
Ref stackTraceElements(Thread& thread, Ref source, std::int32_t /*depth*/) {
  const bool isThrowable = source != nullptr && !source->type().isArray();
  return newStackTrace(thread, framesIn(isThrowable ? readField<Ref>(thread, addressIn(source, "backtrace")) : source));
}

Ref nullPointerMessage(Thread& thread, Ref self) {
  if (!Jdk::of(thread).settings().flags.describesNullPointers) return nullptr;
  const std::vector<FrameInfo> frames = framesIn(readField<Ref>(thread, addressIn(self, "backtrace")));
  const std::string message = frames.empty() ? "" : describeNullPointer(frames[0]);
  return message.empty() ? nullptr : newString(thread, decodeModifiedUtf8(message));
}

/// Lets getMessage() ask for the above, unless the first frame of the trace is not the one that threw.
void allowNullPointerMessage(const Thread& thread, Ref exception) {
  constexpr std::int32_t kTraceIsFilled = 1;
  thread.walkFrames([&](const FrameInfo& frame) {
    if (!isHiddenFrame(*frame.method)) setField(exception, "extendedMessageState", kTraceIsFilled);
    return false;
  });
}

StackFrame describeElement(Thread& thread, Ref element) {
  const auto text = [&](std::string_view field) {
    Ref string = getField(thread, element, field);
    return string == nullptr ? std::string() : toUtf8(string);
  };
  return {text("declaringClass"), text("methodName"), text("fileName"),
          getField<std::int32_t>(thread, element, "lineNumber")};
}

}  // namespace

Ref Jdk::newThrowable(Thread& thread, RuntimeClass& type, Ref message, Ref cause) {
  Ref throwable = thread.newObject(type);
  if (RuntimeMethod* constructor = messageConstructorOf(type)) {
    call(thread, *constructor, throwable, message);
  } else {
    constructInPlace(thread, throwable, message);
  }
  if (type.name == "java/lang/NullPointerException") allowNullPointerMessage(thread, throwable);
  if (cause == nullptr) return throwable;
  if (type.name == "java/lang/reflect/InvocationTargetException") {
    setField(throwable, "target", cause);
  } else {
    storeValue(addressIn(throwable, "cause"), cause);
  }
  return throwable;
}

std::vector<StackFrame> Jdk::stackTraceOf(Thread& thread, Ref throwable) {
  const LocalScope scope(thread);
  std::vector<StackFrame> frames;
  Ref elements = readField<Ref>(thread, addressIn(throwable, "stackTrace"));
  if (elements != nullptr && elements != getStatic(thread, throwableClass(throwable), "UNASSIGNED_STACK")) {
    for (Ref element : elements->elements<Ref>()) {
      if (element != nullptr) frames.push_back(describeElement(thread, element));
    }
    return frames;
  }
  for (const FrameInfo& frame : framesIn(readField<Ref>(thread, addressIn(throwable, "backtrace")))) {
    frames.push_back(describeFrame(frame));
  }
  return frames;
}

void addThrowableNatives(NativeTable& natives) {
  natives.addIfNative("java/lang/Throwable", {{"fillInStackTrace", native<fillInStackTrace>}});
  // Our elements come with their format: the JDK's way to find it would start the module layer.
  natives.add("java/lang/StackTraceElement",
              {{"of", patch<stackTraceElements>}, {"computeFormat", patch<nothingToDo>}});
  natives.add("java/lang/NullPointerException", {{"getExtendedNPEMessage", native<nullPointerMessage>}});
}

}  // namespace classload::vm
