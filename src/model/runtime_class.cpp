#include "model/runtime_class.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "model/member_order.hpp"

namespace classload::vm {

std::string RuntimeMethod::describe() const {
  std::string text =
      concat(sourceName(returnType(descriptor())), ' ', owner->binaryName(), '.', modifiedToUtf8(name()), '(');
  std::string_view separator;
  for (const std::string_view parameter : parameterTypes(descriptor())) {
    text += concat(separator, sourceName(parameter));
    separator = ", ";
  }
  return text + ')';
}

std::string RuntimeClass::binaryName() const {
  std::string text = vm::binaryName(name);
  const RuntimeClass* element = this;
  while (element->isArray()) element = element->component;
  if (const std::size_t plus = text.rfind('+'); element->isHidden && plus != std::string::npos) text[plus] = '/';
  return text;
}

std::string RuntimeClass::descriptor() const { return isPrimitive() ? std::string(1, type) : descriptorOf(name); }

RuntimeField* RuntimeClass::findField(std::string_view fieldName, std::string_view fieldDescriptor) const {
  return findMember(fields, fieldOrder, fieldName, fieldDescriptor);
}

RuntimeMethod* RuntimeClass::findMethod(std::string_view methodName, std::string_view methodDescriptor) const {
  if (!methodOrder.empty() || methodDescriptor.empty()) {
    return findMember(methods, methodOrder, methodName, methodDescriptor);
  }
  const std::uint32_t fingerprint = fingerprintOf(methodName, methodDescriptor);
  const std::span<const MethodInfo> declared = file.outline().methods;
  for (const MethodInfo& each : declared) {
    if (each.fingerprint == fingerprint && each.name == methodName && each.descriptor == methodDescriptor) {
      return &methods[&each - declared.data()];
    }
  }
  return nullptr;
}

bool RuntimeClass::isIndirectSubtypeOf(const RuntimeClass& other) const {
  if (other.isInterface()) return std::find(allInterfaces.begin(), allInterfaces.end(), &other) != allInterfaces.end();
  return isArray() && other.isArray() && component->isSubtypeOf(*other.component);
}

}  // namespace classload::vm
