#include "api/values/boxes.hpp"

#include "classfile/descriptor.hpp"

namespace classload::vm {

// Only the JDK can define a class in java.lang, so the name tells.
char letterOfBox(std::string_view descriptor) {
  for (const char letter : std::string_view("IJZDCBSF")) {
    if (boxName(letter) == classNameOf(descriptor)) return letter;
  }
  return '\0';
}

bool isAboveBox(std::string_view descriptor, char letter) {
  if (descriptor == "Ljava/lang/Number;") return letter != 'Z' && letter != 'C';
  return descriptor == "Ljava/lang/Object;" || descriptor == "Ljava/lang/Comparable;" ||
         descriptor == "Ljava/io/Serializable;";
}

std::optional<Number> numberIn(Ref object) {
  const char letter = unboxedType(object->type());
  const std::optional<Slot> value = letter != 'L' ? unbox(object, letter) : std::nullopt;
  return value ? std::optional(Number(*value, letter)) : std::nullopt;
}

}  // namespace classload::vm
