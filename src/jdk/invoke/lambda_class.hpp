#pragma once

#include <classload/bytes.hpp>

#include "jdk/invoke/method_types.hpp"

namespace classload::vm {

/// A method descriptor, and the classes that it names for the class with the lambda.
struct LambdaSignature {
  std::string_view descriptor;
  MethodShape shape;
};

/// What the class of a lambda or a method reference is to do.
struct LambdaPlan {
  const RuntimeClass* caller = nullptr;
  /// Its parameters are the captured values, and its result is the functional interface.
  MethodShape factory{};
  /// The functional interface and the markers, each once.
  std::vector<const RuntimeClass*> interfaces{};
  std::string_view methodName{};
  /// The interface's method and its bridges.
  std::vector<LambdaSignature> methods{};
  /// The interface's method with its type arguments filled in.
  LambdaSignature instantiated{};

  const RuntimeMethod* target = nullptr;
  /// The class through which the caller names the target.
  const RuntimeClass* targetClass = nullptr;
  ReferenceKind targetKind{};
  /// With the receiver among the parameters, and a constructor's class as the result.
  MethodShape targetShape{};

  bool isSerializable = false;
};

/// The class file, with a field for each captured value in order, and no constructor.
/// It is not verified, so the types of the plan must have been checked.
Bytes writeLambdaClass(std::string_view name, const LambdaPlan& plan);

}  // namespace classload::vm
