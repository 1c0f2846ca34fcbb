#pragma once

#include "runtime/thread.hpp"

// The objects of java.lang.reflect that stand for fields, methods and constructors, and what they say of them.
namespace classload::vm {

/// A new java.lang.reflect.Field.
Ref newFieldObject(Thread& thread, RuntimeField& field);
/// A new Method, or a new Constructor.
Ref newMethodObject(Thread& thread, RuntimeMethod& method);

/// The way back. `object` must not be null.
RuntimeField& reflectedField(Thread& thread, Ref object);
RuntimeMethod& reflectedMethod(Thread& thread, Ref object);

/// What getModifiers() gives: for a nested class, the flags that its source had.
std::int32_t modifiersOf(const RuntimeClass& type);
std::int32_t modifiersOf(const RuntimeField& field);
std::int32_t modifiersOf(const RuntimeMethod& method);

bool isRecord(const RuntimeClass& type);
/// Whether the field is final even to those who called setAccessible().
bool isTrustedFinal(const RuntimeField& field);
/// Whether `method` is one of the JDK's that ask who called them.
bool isCallerSensitive(const RuntimeMethod& method);

}  // namespace classload::vm
