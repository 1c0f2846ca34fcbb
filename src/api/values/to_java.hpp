#pragma once

#include "api/values/numbers.hpp"
#include "runtime/thread.hpp"

// The host's values as Java's. The interpreter trusts the types of what it is given, so all of them are checked here.
namespace classload::vm {

/// The type of a parameter, a field or an element. Its class is loaded only when a value might be one of it.
struct JavaType {
  std::string_view descriptor;
  /// The class whose loader gives the descriptor its meaning.
  const RuntimeClass& user;
  /// Where to remember the class; may be null.
  std::atomic<RuntimeClass*>* cache = nullptr;

  bool isPrimitive() const { return descriptor.size() == 1; }
  RuntimeClass& resolve(Thread& thread) const;
  /// Whether it is `type` or a supertype of that.
  bool accepts(Thread& thread, const RuntimeClass& type) const;
};

Fit fitOf(Thread& thread, const detail::Input& value, const JavaType& type);

/// Nullopt if `value` does not fit. A reference is kept.
std::optional<Slot> tryToJava(Thread& thread, const detail::Input& value, const JavaType& type);
/// As tryToJava(), with an Error that names the place that `describePlace` gives.
Slot toJava(Thread& thread, const detail::Input& value, const JavaType& type, FunctionRef<std::string()> describePlace);

/// For messages: "int", "java.lang.String", "null".
std::string describeInput(Thread& thread, const detail::Input& value);

/// Whether some values of the C++ type fit the Java type with this descriptor.
bool mayFit(const detail::InputType& type, std::string_view descriptor);

}  // namespace classload::vm
