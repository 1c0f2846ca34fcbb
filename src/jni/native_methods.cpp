#include "jni/native_methods.hpp"

#include <ffi.h>

#include <bit>
#include <boost/container/small_vector.hpp>
#include <optional>

#include "base/errors.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "jni/jni_runtime.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/monitors.hpp"

namespace classload::vm {
namespace {

// libffi reads each argument from the start of its slot, whatever its width.
static_assert(std::endian::native == std::endian::little);

ffi_type* ffiTypeOf(char letter) {
  switch (letter) {
    case 'V': return &ffi_type_void;
    case 'Z': return &ffi_type_uint8;
    case 'B': return &ffi_type_sint8;
    case 'C': return &ffi_type_uint16;
    case 'S': return &ffi_type_sint16;
    case 'I': return &ffi_type_sint32;
    case 'J': return &ffi_type_sint64;
    case 'F': return &ffi_type_float;
    case 'D': return &ffi_type_double;
    default: return &ffi_type_pointer;
  }
}

/// The escapes of "Resolving Native Method Names" in the JNI specification.
std::string mangled(std::string_view modifiedUtf8) {
  std::string text;
  for (const char16_t unit : decodeModifiedUtf8(modifiedUtf8)) {
    if ((unit >= 'a' && unit <= 'z') || (unit >= 'A' && unit <= 'Z') || (unit >= '0' && unit <= '9')) {
      text += static_cast<char>(unit);
    } else if (unit == '/') {
      text += '_';
    } else if (unit == '_' || unit == ';' || unit == '[') {
      text += concat('_', std::u16string_view(u"_;[").find(unit) + 1);
    } else {
      text += "_0";
      for (int shift = 12; shift >= 0; shift -= 4) text += "0123456789abcdef"[(unit >> shift) & 15];
    }
  }
  return text;
}

Slot resultFor(const Environment& env, char type, Slot returned) {
  switch (type) {
    case 'Z': return Slot::of(returned.as<jboolean>() != 0);
    case 'B': return Slot::of(returned.as<jbyte>());
    case 'C': return Slot::of(returned.as<jchar>());
    case 'S': return Slot::of(returned.as<jshort>());
    case 'I':
    case 'F': return Slot::of(returned.as<jint>());
    default: return isReference(type) ? Slot::of(env.objectOf(returned.as<jobject>())) : returned;
  }
}

}  // namespace

/// How to call the function of one native method. It lives as long as the method.
class NativeMethods::Stub {
 public:
  Stub(JniRuntime& runtime, RuntimeMethod& method)
      : runtime_(runtime), method_(method), resultType_(returnType(method.descriptor())[0]) {
    for (const std::string_view type : parameterTypes(method.descriptor())) {
      parameters_ += type[0];
      ffiTypes_.push_back(ffiTypeOf(type[0]));
    }
    if (ffi_prep_cif(&signature_, FFI_DEFAULT_ABI, static_cast<unsigned>(ffiTypes_.size()), ffiTypeOf(resultType_),
                     ffiTypes_.data()) != FFI_OK) {
      throw UnsatisfiedLinkError(concat("libffi cannot call '", method.describe(), '\''));
    }
  }

  static Slot run(Thread& thread, const Executable& self, Slot* arguments) { return of(self).call(thread, arguments); }
  static Stub& of(const Executable& code) { return *static_cast<Stub*>(const_cast<void*>(code.binding.data)); }

  std::atomic<void*> function{nullptr};

 private:
  void* lookUp(Thread& thread) {
    const std::string_view descriptor = method_.descriptor();
    const std::string shortName = concat("Java_", mangled(method_.owner->name), '_', mangled(method_.name()));
    const std::string longName = concat(shortName, "__", mangled(descriptor.substr(1, descriptor.find(')') - 1)));
    for (const std::string& name : {shortName, longName}) {
      if (void* found = runtime_.libraries.find(thread, method_.owner->loader(), name)) {
        void* registered = nullptr;
        return function.compare_exchange_strong(registered, found) ? found : registered;
      }
    }
    throw UnsatisfiedLinkError(concat('\'', method_.describe(), '\''),
                               concat("  no library of its loader has ", shortName, " or ", longName,
                                      "\n  a host can also supply it with Class::bindNative"));
  }

  Slot call(Thread& thread, const Slot* arguments) {
    void* target = function.load();
    if (target == nullptr) target = lookUp(thread);
    Ref receiver = method_.flags().isStatic() ? mirrorOf(thread, *method_.owner) : (arguments++)->as<Ref>();
    std::optional<MonitorGuard> lock;
    if (method_.flags().isSynchronized()) lock.emplace(thread, receiver);
    // Locking is structured here, so the frame gives up what MonitorEnter has left locked.
    const ScopeExit unlock([&, held = thread.heldMonitors().size()] {
      while (thread.heldMonitors().size() > held) Monitors::exit(thread, thread.heldMonitors().back().object);
    });

    Environment& env = Environment::of(runtime_);
    Slot result{};
    Ref thrown = env.runNative(thread, &method_.owner->loader(), [&] {
      const Slot returned = callThroughFfi(env, target, receiver, arguments);
      // A function that throws may return anything.
      if (env.stay().pending == nullptr && !env.stay().stop) result = resultFor(env, resultType_, returned);
    });
    if (thrown != nullptr) thread.setPendingException(thrown);
    thread.countWork(kCallInstructions);
    return result;
  }

  Slot callThroughFfi(Environment& env, void* target, Ref receiver, const Slot* arguments) {
    boost::container::small_vector<Slot, kUsualArguments> values;
    values.push_back(Slot::of(static_cast<JNIEnv*>(&env)));
    values.push_back(Slot::of(env.local(receiver)));
    for (const char type : parameters_) {
      values.push_back(isReference(type) ? Slot::of(env.local(arguments->as<Ref>())) : *arguments);
      arguments += slotsOf(type);
    }
    boost::container::small_vector<void*, kUsualArguments> addresses;
    for (Slot& value : values) addresses.push_back(&value);
    Slot returned{};
    const SafeRegion safe(env.thread());
    ffi_call(&signature_, reinterpret_cast<void (*)()>(target), &returned, addresses.data());
    return returned;
  }

  static constexpr std::size_t kUsualArguments = 16;
  /// What a call counts for, so that a loop around a slow one soon looks at the clock.
  static constexpr std::size_t kCallInstructions = 100;

  JniRuntime& runtime_;
  RuntimeMethod& method_;
  char resultType_;
  /// The first letter of each parameter's descriptor.
  std::string parameters_;
  std::vector<ffi_type*> ffiTypes_{&ffi_type_pointer, &ffi_type_pointer};
  ffi_cif signature_{};
};

Binding NativeMethods::bindingOf(RuntimeMethod& method) {
  return {.function = Stub::run, .data = &method.owner->space->arena().make<Stub>(runtime_, method)};
}

void NativeMethods::setFunction(Thread& thread, RuntimeMethod& method, void* function, Loader* registrar) {
  const Executable& code = executableOf(thread, method);
  if (code.binding.function != Stub::run) return;
  Stub& stub = Stub::of(code);
  const std::lock_guard guard(mutex_);
  std::erase_if(foreign_, [&](const ForeignRegistration& each) { return each.stub == &stub; });
  if (function != nullptr && registrar != nullptr && registrar != &method.owner->loader()) {
    foreign_.push_back({&stub, method.owner->space, registrar});
  }
  stub.function = function;
}

void NativeMethods::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  std::erase_if(foreign_, [&](const ForeignRegistration& each) {
    if (!tracer.isLive(*each.spaceOfMethod)) return true;
    if (tracer.isLive(each.registrar->space())) return false;
    each.stub->function = nullptr;
    return true;
  });
}

}  // namespace classload::vm
