#pragma once

#include <string>
#include <vector>

#include "runtime/thread.hpp"

namespace classload::vm {

/// The classes that a method descriptor names.
struct MethodShape {
  std::vector<RuntimeClass*> parameters;
  RuntimeClass* result = nullptr;
};

/// Loads them as `user` sees them, and checks that it may use them (JVMS 5.4.3.5). They live as long as `user` does.
MethodShape resolveShape(Thread& thread, const RuntimeClass& user, std::string_view methodDescriptor);
/// The same for a field descriptor.
RuntimeClass& resolveType(Thread& thread, const RuntimeClass& user, std::string_view descriptor);

/// The java.lang.invoke.MethodType.
Ref methodTypeFor(Thread& thread, const MethodShape& shape);
/// The descriptor for a MethodType or a Class.
std::string descriptorFor(Thread& thread, Ref type);

/// java.lang.invoke.MethodHandleNatives, initialized after the classes that it expects to be.
RuntimeClass& methodHandleNatives(Thread& thread);

}  // namespace classload::vm
