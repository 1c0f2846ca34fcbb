#pragma once

#include <jni.h>

#include <type_traits>

#include "base/errors.hpp"
#include "jni/environment.hpp"

// The table of functions behind a JNIEnv. Each file of functions/ fills in those of one subject.
namespace classload::vm {

const JNINativeInterface_& functionTable();

void addClassFunctions(JNINativeInterface_& table);
void addExceptionFunctions(JNINativeInterface_& table);
void addObjectFunctions(JNINativeInterface_& table);
void addFieldFunctions(JNINativeInterface_& table);
void addCallFunctions(JNINativeInterface_& table);
void addStringFunctions(JNINativeInterface_& table);
void addArrayFunctions(JNINativeInterface_& table);

// The functions that are newer than JDK 17's jni.h.
jboolean isVirtualThreadObject(Environment& env, jobject object);
jlong utfLengthAsLong(Environment& env, jstring string);

/// The entry for a function that takes an Environment, and may throw. If it does, native code gets `kFailure`.
template <auto kFunction, int kFailure = 0>
struct Served;

template <class Result, class... Parameters, Result (*kFunction)(Environment&, Parameters...), int kFailure>
struct Served<kFunction, kFailure> {
  static Result entry(JNIEnv* given, Parameters... arguments) noexcept {
    auto& env = *static_cast<Environment*>(given);
    if constexpr (std::is_void_v<Result>) {
      env.serve([&] { kFunction(env, arguments...); });
    } else {
      Result result{};
      if constexpr (kFailure != 0) result = kFailure;
      env.serve([&] { result = kFunction(env, arguments...); });
      return result;
    }
  }
};

template <auto kFunction>
inline constexpr auto served = &Served<kFunction>::entry;  // NOLINT(readability-identifier-naming)
/// For a function that returns JNI_OK or JNI_ERR.
template <auto kFunction>
inline constexpr auto servedWithStatus = &Served<kFunction, JNI_ERR>::entry;  // NOLINT(readability-identifier-naming)

/// The RuntimeMethod behind a jmethodID, or the RuntimeField behind a jfieldID.
template <class Member, class Id>
Member& memberOf(Id id) {
  if (id == nullptr) throwJava("java.lang.NullPointerException", "the ID of a member is NULL");
  return *reinterpret_cast<Member*>(id);
}

/// A value of JNI as a slot, and back. A reference comes back as a new local one.
template <class Value>
Slot slotOfValue(const Environment& env, Value value) {
  if constexpr (std::is_same_v<Value, jobject>) {
    return Slot::of(env.objectOf(value));
  } else {
    return Slot::of(value);
  }
}

template <class Value>
Value valueOfSlot(Environment& env, Slot slot) {
  if constexpr (std::is_same_v<Value, jobject>) {
    return env.local(slot.as<Ref>());
  } else {
    return slot.as<Value>();
  }
}

/// Initializes `type` and allocates an object, but runs no constructor. Throws InstantiationException.
Ref newInstanceOf(Thread& thread, RuntimeClass& type);

/// Memory for a copy that native code gets, which releaseCopy() frees. It sets `isCopy`, unless that is null.
void* allocateCopy(std::size_t bytes, jboolean* isCopy);
void releaseCopy(const void* copy);

}  // namespace classload::vm
