#pragma once

#include "api/values/java_type.hpp"
#include "api/values/numbers.hpp"

// Whether a C++ type and a Java type can meet at all, before there is a value to ask.
namespace classload::vm {

/// Whether some values of the C++ type fit the Java type as a number, a String, an array or a handle. It loads no
/// class.
bool mayFit(const detail::InputType& type, std::string_view descriptor);
/// Whether some values of the Java type with this descriptor, or "V", may be stored in the C++ type. It loads no class,
/// so it answers true where only the class can tell.
bool mayReceive(const detail::OutputType& type, std::string_view descriptor);

/// The same two questions for every conversion. They load the classes and read their generic signatures.
bool converts(Thread& thread, const detail::InputType& from, const JavaType& to);
bool converts(Thread& thread, const JavaType& from, const detail::OutputType& to);

/// How well a C++ function does for a method, whose receiver it does not take. As for a Java lambda, its result may be
/// dropped, but that ranks lower.
Fit fitOfFunction(Thread& thread, const detail::Signature& function, const GenericMethod& method);

/// The Java type that a C++ type becomes where any object will do.
std::string naturalDescriptor(const detail::InputType& type);

/// For messages: "std::vector<std::int32_t>".
std::string describeOutput(const detail::OutputType& type);
/// For messages: "int[]", "map", "function of 2 parameters".
std::string describeInputType(const detail::InputType& type);

}  // namespace classload::vm
