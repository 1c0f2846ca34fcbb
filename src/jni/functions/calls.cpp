// Calls of Java methods and constructors. Each comes in three forms: with "...", a va_list and an array of jvalue.

#include <boost/container/small_vector.hpp>
#include <cstdarg>
#include <optional>

#include "classfile/descriptor.hpp"
#include "jni/function_table.hpp"
#include "runtime/called_code.hpp"
#include "runtime/calls.hpp"
#include "runtime/stopper.hpp"

namespace classload::vm {
namespace {

enum class CallKind : std::uint8_t { Virtual, Nonvirtual, Static, Constructor };

/// Gives the next argument, whose descriptor starts with that letter.
using NextArgument = FunctionRef<jvalue(char type)>;

// NOLINTBEGIN(clang-analyzer-valist.Uninitialized): the callers have started the list
jvalue takeArgument(std::va_list& list, char type) {
  switch (type) {
    case 'Z': return {.z = static_cast<jboolean>(va_arg(list, int))};
    case 'B': return {.b = static_cast<jbyte>(va_arg(list, int))};
    case 'C': return {.c = static_cast<jchar>(va_arg(list, int))};
    case 'S': return {.s = static_cast<jshort>(va_arg(list, int))};
    case 'I': return {.i = va_arg(list, jint)};
    case 'J': return {.j = va_arg(list, jlong)};
    case 'F': return {.f = static_cast<jfloat>(va_arg(list, double))};
    case 'D': return {.d = va_arg(list, double)};
    default: return {.l = va_arg(list, jobject)};
  }
}
// NOLINTEND(clang-analyzer-valist.Uninitialized)

Slot slotOfArgument(const Environment& env, char type, jvalue value) {
  switch (type) {
    case 'Z': return Slot::of(value.z != 0);
    case 'B': return Slot::of(value.b);
    case 'C': return Slot::of(value.c);
    case 'S': return Slot::of(value.s);
    case 'I': return Slot::of(value.i);
    case 'J': return Slot::of(value.j);
    case 'F': return Slot::of(value.f);
    case 'D': return Slot::of(value.d);
    default: return Slot::of(env.objectOf(value.l));
  }
}

/// Null for a static method.
Ref receiverOfCall(Environment& env, CallKind kind, jobject target, const RuntimeMethod& method) {
  if (method.flags().isStatic() != (kind == CallKind::Static)) {
    throwJava("java.lang.IllegalArgumentException", concat("wrong JNI function for '", method.describe(), '\''));
  }
  if (kind == CallKind::Static) return nullptr;
  Ref receiver = kind == CallKind::Constructor
                     ? newInstanceOf(env.thread(), env.requireClass(static_cast<jclass>(target)))
                     : env.require(target);
  if (!receiver->type().isSubtypeOf(*method.owner)) {
    throwJava("java.lang.IllegalArgumentException",
              concat("cannot call '", method.describe(), "' on a ", receiver->type().binaryName()));
  }
  return receiver;
}

/// Gives zero if the method throws.
Slot callFromNative(Environment& env, CallKind kind, jobject target, jmethodID id, NextArgument next) {
  if (env.stay().stop) return {};
  Thread& thread = env.thread();
  RuntimeMethod* method = &memberOf<RuntimeMethod>(id);
  thread.keep(*method->owner->space);
  // On an attached thread, nothing else says whose limits and permissions apply.
  std::optional<CalledCode> called;
  if (Loader* loader = env.stay().loader; loader != nullptr && !thread.hasFrames()) {
    thread.keep(loader->space());
    called.emplace(thread, *loader);
  }
  Ref receiver = receiverOfCall(env, kind, target, *method);
  boost::container::small_vector<Slot, 16> arguments;
  if (receiver != nullptr) arguments.push_back(Slot::of(receiver));
  for (const std::string_view type : parameterTypes(method->descriptor())) {
    arguments.push_back(slotOfArgument(env, type[0], next(type[0])));
    if (slotsOf(type[0]) == 2) arguments.push_back({});
  }
  if (kind == CallKind::Virtual && !method->isConstructor()) method = &dispatch(receiver->type(), *method);

  const Slot result = invokeLeavingException(thread, *method, {arguments.data(), arguments.size()});
  if (Ref thrown = thread.keep(thread.takePendingException())) {
    thread.stopper().rethrowIfStop(thrown);
    env.stay().pending = thrown;
    return {};
  }
  // Native code may call methods that are too short to poll, for ever.
  thread.checkLimits();
  return kind == CallKind::Constructor ? Slot::of(receiver) : result;
}

/// Libraries call a method through the function for another type of result, and HotSpot lets them.
bool givesReference(CallKind kind, jmethodID id) {
  return kind == CallKind::Constructor || isReference(returnType(memberOf<RuntimeMethod>(id).descriptor())[0]);
}

template <class Result>
Result serveCall(JNIEnv* given, CallKind kind, jobject target, jmethodID id, NextArgument next) {
  auto& env = *static_cast<Environment*>(given);
  Slot result{};
  env.serve([&] {
    const Slot returned = callFromNative(env, kind, target, id, next);
    if constexpr (std::is_same_v<Result, jobject>) {
      if (givesReference(kind, id)) result = Slot::of(env.local(returned.as<Ref>()));
    } else {
      result = returned;
    }
  });
  if constexpr (!std::is_void_v<Result>) return result.as<Result>();
}

/// `Unused` is the class that a nonvirtual call names besides its method.
template <CallKind kKind, class Result, class Target, class... Unused>
struct CallForms {
  static Result withArray(JNIEnv* env, Target target, Unused... /*type*/, jmethodID id, const jvalue* values) noexcept {
    return serveCall<Result>(env, kKind, target, id, [&](char /*type*/) { return *values++; });
  }

  static Result withList(JNIEnv* env, Target target, Unused... /*type*/, jmethodID id, std::va_list given) noexcept {
    std::va_list list;
    va_copy(list, given);
    const auto next = [&](char type) { return takeArgument(list, type); };
    if constexpr (std::is_void_v<Result>) {
      serveCall<void>(env, kKind, target, id, next);
      va_end(list);
    } else {
      const auto result = serveCall<Result>(env, kKind, target, id, next);
      va_end(list);
      return result;
    }
  }

  // NOLINTNEXTLINE(cert-dcl50-cpp): JNI has it so
  static Result withEllipsis(JNIEnv* env, Target target, Unused... type, jmethodID id, ...) noexcept {
    std::va_list list;
    va_start(list, id);
    if constexpr (std::is_void_v<Result>) {
      withList(env, target, type..., id, list);
      va_end(list);
    } else {
      const Result result = withList(env, target, type..., id, list);
      va_end(list);
      return result;
    }
  }
};

template <class Forms>
void fillForms(auto& withEllipsis, auto& withList, auto& withArray) {
  withEllipsis = Forms::withEllipsis;
  withList = Forms::withList;
  withArray = Forms::withArray;
}

template <class Result>
using VirtualCall = CallForms<CallKind::Virtual, Result, jobject>;
template <class Result>
using NonvirtualCall = CallForms<CallKind::Nonvirtual, Result, jobject, jclass>;
template <class Result>
using StaticCall = CallForms<CallKind::Static, Result, jclass>;

}  // namespace

void addCallFunctions(JNINativeInterface_& table) {
  fillForms<CallForms<CallKind::Constructor, jobject, jclass>>(table.NewObject, table.NewObjectV, table.NewObjectA);

  fillForms<VirtualCall<jobject>>(table.CallObjectMethod, table.CallObjectMethodV, table.CallObjectMethodA);
  fillForms<VirtualCall<jboolean>>(table.CallBooleanMethod, table.CallBooleanMethodV, table.CallBooleanMethodA);
  fillForms<VirtualCall<jbyte>>(table.CallByteMethod, table.CallByteMethodV, table.CallByteMethodA);
  fillForms<VirtualCall<jchar>>(table.CallCharMethod, table.CallCharMethodV, table.CallCharMethodA);
  fillForms<VirtualCall<jshort>>(table.CallShortMethod, table.CallShortMethodV, table.CallShortMethodA);
  fillForms<VirtualCall<jint>>(table.CallIntMethod, table.CallIntMethodV, table.CallIntMethodA);
  fillForms<VirtualCall<jlong>>(table.CallLongMethod, table.CallLongMethodV, table.CallLongMethodA);
  fillForms<VirtualCall<jfloat>>(table.CallFloatMethod, table.CallFloatMethodV, table.CallFloatMethodA);
  fillForms<VirtualCall<jdouble>>(table.CallDoubleMethod, table.CallDoubleMethodV, table.CallDoubleMethodA);
  fillForms<VirtualCall<void>>(table.CallVoidMethod, table.CallVoidMethodV, table.CallVoidMethodA);

  fillForms<NonvirtualCall<jobject>>(table.CallNonvirtualObjectMethod, table.CallNonvirtualObjectMethodV,
                                     table.CallNonvirtualObjectMethodA);
  fillForms<NonvirtualCall<jboolean>>(table.CallNonvirtualBooleanMethod, table.CallNonvirtualBooleanMethodV,
                                      table.CallNonvirtualBooleanMethodA);
  fillForms<NonvirtualCall<jbyte>>(table.CallNonvirtualByteMethod, table.CallNonvirtualByteMethodV,
                                   table.CallNonvirtualByteMethodA);
  fillForms<NonvirtualCall<jchar>>(table.CallNonvirtualCharMethod, table.CallNonvirtualCharMethodV,
                                   table.CallNonvirtualCharMethodA);
  fillForms<NonvirtualCall<jshort>>(table.CallNonvirtualShortMethod, table.CallNonvirtualShortMethodV,
                                    table.CallNonvirtualShortMethodA);
  fillForms<NonvirtualCall<jint>>(table.CallNonvirtualIntMethod, table.CallNonvirtualIntMethodV,
                                  table.CallNonvirtualIntMethodA);
  fillForms<NonvirtualCall<jlong>>(table.CallNonvirtualLongMethod, table.CallNonvirtualLongMethodV,
                                   table.CallNonvirtualLongMethodA);
  fillForms<NonvirtualCall<jfloat>>(table.CallNonvirtualFloatMethod, table.CallNonvirtualFloatMethodV,
                                    table.CallNonvirtualFloatMethodA);
  fillForms<NonvirtualCall<jdouble>>(table.CallNonvirtualDoubleMethod, table.CallNonvirtualDoubleMethodV,
                                     table.CallNonvirtualDoubleMethodA);
  fillForms<NonvirtualCall<void>>(table.CallNonvirtualVoidMethod, table.CallNonvirtualVoidMethodV,
                                  table.CallNonvirtualVoidMethodA);

  fillForms<StaticCall<jobject>>(table.CallStaticObjectMethod, table.CallStaticObjectMethodV,
                                 table.CallStaticObjectMethodA);
  fillForms<StaticCall<jboolean>>(table.CallStaticBooleanMethod, table.CallStaticBooleanMethodV,
                                  table.CallStaticBooleanMethodA);
  fillForms<StaticCall<jbyte>>(table.CallStaticByteMethod, table.CallStaticByteMethodV, table.CallStaticByteMethodA);
  fillForms<StaticCall<jchar>>(table.CallStaticCharMethod, table.CallStaticCharMethodV, table.CallStaticCharMethodA);
  fillForms<StaticCall<jshort>>(table.CallStaticShortMethod, table.CallStaticShortMethodV,
                                table.CallStaticShortMethodA);
  fillForms<StaticCall<jint>>(table.CallStaticIntMethod, table.CallStaticIntMethodV, table.CallStaticIntMethodA);
  fillForms<StaticCall<jlong>>(table.CallStaticLongMethod, table.CallStaticLongMethodV, table.CallStaticLongMethodA);
  fillForms<StaticCall<jfloat>>(table.CallStaticFloatMethod, table.CallStaticFloatMethodV,
                                table.CallStaticFloatMethodA);
  fillForms<StaticCall<jdouble>>(table.CallStaticDoubleMethod, table.CallStaticDoubleMethodV,
                                 table.CallStaticDoubleMethodA);
  fillForms<StaticCall<void>>(table.CallStaticVoidMethod, table.CallStaticVoidMethodV, table.CallStaticVoidMethodA);
}

}  // namespace classload::vm
