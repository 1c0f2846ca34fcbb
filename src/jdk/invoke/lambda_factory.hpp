#pragma once

#include "runtime/executable.hpp"

// The method that a lambda's call site is linked to. It belongs to the lambda's class, and makes an instance whose
// fields are its arguments, in order. If the class has no field, it gives the same instance each time.
namespace classload::vm {

inline constexpr std::string_view kLambdaFactoryName = "<lambda>";

inline bool isLambdaFactory(const Executable& code) { return code.method->name() == kLambdaFactoryName; }

/// For the factory of a class with no field.
inline Ref soleInstanceOf(const Executable& factory) {
  return static_cast<Ref>(const_cast<void*>(factory.binding.data));
}

}  // namespace classload::vm
