#include "jdk/invoke/method_types.hpp"

#include "classfile/descriptor.hpp"
#include "jdk/reflect/java_arrays.hpp"
#include "loader/class_access.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"

namespace classload::vm {

RuntimeClass& resolveType(Thread& thread, const RuntimeClass& user, std::string_view descriptor) {
  RuntimeClass& type = loadType(thread, user, descriptor);
  if (!type.isPrimitive()) checkClassAccess(type, user);
  return type;
}

MethodShape resolveShape(Thread& thread, const RuntimeClass& user, std::string_view methodDescriptor) {
  MethodShape shape;
  for (const std::string_view type : parameterTypes(methodDescriptor)) {
    shape.parameters.push_back(&resolveType(thread, user, type));
  }
  shape.result = &resolveType(thread, user, returnType(methodDescriptor));
  return shape;
}

Ref methodTypeFor(Thread& thread, const MethodShape& shape) {
  return call<Ref>(thread, methodOf(methodHandleNatives(thread), "findMethodHandleType"),
                   mirrorOf(thread, *shape.result), newMirrorArray(thread, shape.parameters));
}

std::string descriptorFor(Thread& thread, Ref type) {
  if (type->type().kind == ObjectKind::Mirror) return classOf(type).descriptor();
  std::string descriptor = "(";
  for (Ref parameter : getField(thread, type, "ptypes")->elements<Ref>()) descriptor += classOf(parameter).descriptor();
  return descriptor + ')' + classOf(getField(thread, type, "rtype")).descriptor();
}

RuntimeClass& methodHandleNatives(Thread& thread) {
  RuntimeClass& natives = bootClass(thread, "java/lang/invoke/MethodHandleNatives");
  if (natives.isInitialized()) return natives;
  initializedBootClass(thread, "java/lang/invoke/MethodHandle");
  initializedBootClass(thread, "java/lang/invoke/MemberName");
  return initializedBootClass(thread, natives.name);
}

}  // namespace classload::vm
