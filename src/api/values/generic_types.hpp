#pragma once

#include <string>
#include <vector>

#include "model/runtime_class.hpp"

// Generic signatures (JVMS 4.7.9.1), which say what a List holds. No JVM checks them, so they only guide a conversion:
// one that is malformed counts as absent, and safety always rests on the descriptor.
namespace classload::vm {

/// A type with its type arguments. A wildcard stands for its bound, and so does a type variable with no known value.
struct GenericType {
  std::string descriptor;
  /// The class whose loader gives the descriptor its meaning.
  const RuntimeClass* user;
  /// None for a raw type. An array's only argument is its component.
  std::vector<GenericType> arguments{};
};

struct GenericMethod {
  std::vector<GenericType> parameters;
  GenericType result;
};

/// The types of a member as an object of the class `receiver` has it. `arguments` are that class's type arguments.
GenericMethod genericTypesOf(const RuntimeMethod& method, const RuntimeClass& receiver,
                             const std::vector<GenericType>& arguments = {});
GenericType genericTypeOf(const RuntimeField& field, const RuntimeClass& receiver,
                          const std::vector<GenericType>& arguments = {});

/// For messages: "java.lang.Long get(int)".
std::string describeShape(const RuntimeMethod& method, const GenericMethod& types);

/// Adds each class that `types` need and that can be unloaded, unless it is there already.
void addUsers(const GenericMethod& types, std::vector<const RuntimeClass*>& users);

}  // namespace classload::vm
