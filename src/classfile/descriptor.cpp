#include "classfile/descriptor.hpp"

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload::vm {

std::size_t ParameterTypes::size() const {
  std::size_t count = 0;
  for (Iterator at = begin(); at != end(); ++at) ++count;
  return count;
}

std::string_view returnType(std::string_view methodDescriptor) {
  // A class's name may hold ')', so only a walk over the parameters finds the one that closes them.
  auto at = parameterTypes(methodDescriptor).begin();
  while (at != ParameterTypes::end()) ++at;
  return at.rest().substr(1);
}

unsigned parameterSlots(std::string_view methodDescriptor) {
  unsigned slots = 0;
  for (const std::string_view type : parameterTypes(methodDescriptor)) slots += slotsOf(type[0]);
  return slots;
}

std::string descriptorOf(std::string_view className) {
  return className.starts_with('[') ? std::string(className) : concat('L', className, ';');
}

std::string_view primitiveName(char letter) {
  switch (letter) {
    case 'B': return "byte";
    case 'C': return "char";
    case 'D': return "double";
    case 'F': return "float";
    case 'I': return "int";
    case 'J': return "long";
    case 'S': return "short";
    case 'V': return "void";
    case 'Z': return "boolean";
    default: return {};
  }
}

std::string sourceName(std::string_view fieldDescriptor) {
  const std::size_t dimensions = dimensionsOf(fieldDescriptor);
  const std::string_view element = fieldDescriptor.substr(dimensions);
  std::string name = element[0] == 'L' ? binaryName(classNameOf(element)) : std::string(primitiveName(element[0]));
  for (std::size_t count = 0; count < dimensions; ++count) name += "[]";
  return name;
}

}  // namespace classload::vm
