#pragma once

#include "model/runtime_class.hpp"

// Builds runtime classes from parts that have been checked. The caller fills in the package and the origin, and
// publishes the class.
namespace classload::vm {

struct ClassParts {
  ClassStore::Use file;
  std::string_view name;
  RuntimeClass* superclass;
  std::span<RuntimeClass* const> interfaces;
  bool isJdkCode;
  bool definedByBootstrap;
};

/// Makes the members, lays out the fields and zeroes the statics.
RuntimeClass& makeClass(ClassSpace& space, ClassParts parts);

/// In the space of `component`, already initialized. `interfaces` are Cloneable and Serializable.
RuntimeClass& makeArrayClass(RuntimeClass& component, RuntimeClass& object, std::span<RuntimeClass* const> interfaces);

/// `type` is a descriptor letter, or 'V'.
RuntimeClass& makePrimitiveClass(ClassSpace& space, char type);

/// A method that no class file declares and `owner.methods` does not list, such as the target of a call site.
RuntimeMethod& makeSyntheticMethod(RuntimeClass& owner, std::string_view name, std::string_view descriptor,
                                   AccessFlags flags);

}  // namespace classload::vm
