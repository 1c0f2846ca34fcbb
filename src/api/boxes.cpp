#include "api/boxes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "interp/calls.hpp"
#include "interp/fields.hpp"

namespace classload::vm {
namespace {

struct Box {
  char letter;
  std::string_view className;
};

constexpr std::array<Box, 8> kBoxes{{{'I', "java/lang/Integer"},
                                     {'J', "java/lang/Long"},
                                     {'Z', "java/lang/Boolean"},
                                     {'D', "java/lang/Double"},
                                     {'C', "java/lang/Character"},
                                     {'B', "java/lang/Byte"},
                                     {'S', "java/lang/Short"},
                                     {'F', "java/lang/Float"}}};

// Only the JDK can define a class in java.lang, so the name tells.
char letterOfClass(std::string_view className) {
  const auto* box = std::find_if(kBoxes.begin(), kBoxes.end(), [&](Box each) { return each.className == className; });
  return box != kBoxes.end() ? box->letter : '\0';
}

}  // namespace

char letterOfBox(std::string_view descriptor) { return letterOfClass(classNameOf(descriptor)); }

bool isAboveBox(std::string_view descriptor, char letter) {
  if (descriptor == "Ljava/lang/Number;") return letter != 'Z' && letter != 'C';
  return descriptor == "Ljava/lang/Object;" || descriptor == "Ljava/lang/Comparable;" ||
         descriptor == "Ljava/io/Serializable;";
}

RuntimeClass& boxClass(Thread& thread, char letter) {
  const auto* box = std::find_if(kBoxes.begin(), kBoxes.end(), [&](Box each) { return each.letter == letter; });
  return initializedBootClass(thread, box->className);
}

Ref box(Thread& thread, Slot value, char letter) {
  const RuntimeClass& type = boxClass(thread, letter);
  const std::array<Slot, 2> argument{value, Slot{}};
  RuntimeMethod& valueOf = methodOf(type, "valueOf", concat('(', letter, ')', type.descriptor()));
  return invoke(thread, valueOf, {argument.data(), slotsOf(letter)}).as<Ref>();
}

std::optional<Number> unbox(Ref object) {
  const char letter = letterOfClass(object->type().name);
  if (letter == '\0') return std::nullopt;
  return Number(loadSlot(object->addressAt(fieldOf(object->type(), "value").offset), letter), letter);
}

}  // namespace classload::vm
