#include "api/values/from_java.hpp"

#include <cstring>

#include "api/access.hpp"
#include "api/values/boxes.hpp"
#include "classfile/descriptor.hpp"
#include "runtime/class_library.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

using detail::Kind;
using detail::Output;
using detail::OutputType;

template <class T>
bool assign(Output output, T value) {
  *static_cast<T*>(output.value) = std::move(value);
  return true;
}

bool store(Thread& thread, Slot value, char letter, Output output);

bool storeElements(Thread& thread, Ref array, Output output) {
  const RuntimeClass& arrayType = array->type();
  if (!arrayType.isArray()) return false;
  const OutputType& elementType = *output.type->element;
  const char letter = arrayType.component->type;
  if (letter != 'L' && !mayReceive(elementType, {&letter, 1})) return false;
  const auto length = static_cast<std::size_t>(array->length());
  auto* elements = static_cast<std::byte*>(output.type->fill(output.value, length));
  if (hasSameBytes(elementType.kind, elementType.size, letter)) {
    if (length != 0) std::memcpy(elements, array->addressAt(kArrayDataOffset), length * elementType.size);
    return true;
  }
  for (std::size_t index = 0; index < length; ++index) {
    const LocalScope scope(thread);
    const Slot element = loadSlot(array->addressAt(kArrayDataOffset + index * arrayType.elementSize), letter);
    if (letter == 'L') thread.keep(element.as<Ref>());
    if (!store(thread, element, letter, {&elementType, elements + index * elementType.size})) return false;
  }
  return true;
}

template <class Element>
std::vector<Element> copyOfOctets(Ref array) {
  const std::span<const std::uint8_t> octets = array->elements<std::uint8_t>();
  return {octets.begin(), octets.end()};
}

bool storeObject(Thread& thread, Ref object, Output output) {
  const RuntimeClass& type = object->type();
  switch (output.type->kind) {
    case Kind::Object: return assign(output, handleOf(thread, object));
    case Kind::Utf8: return type.name == "java/lang/String" && assign(output, toUtf8(object));
    case Kind::Utf16: return type.name == "java/lang/String" && assign(output, toUtf16(object));
    case Kind::Bytes: return type.name == "[B" && assign(output, Bytes(copyOfOctets<std::uint8_t>(object)));
    case Kind::Bits: return type.name == "[Z" && assign(output, copyOfOctets<bool>(object));
    case Kind::Class: return type.kind == ObjectKind::Mirror && assign(output, handleOf(thread, classOf(object)));
    case Kind::Loader:
      return type.kind == ObjectKind::LoaderObject &&
             assign(output, handleOf(thread, thread.world().get<ClassLibrary>().loaderOf(thread, object)));
    case Kind::Array: return storeElements(thread, object, output);
    default: break;
  }
  const std::optional<Number> number = numberIn(object);
  return number && number->store(output);
}

bool store(Thread& thread, Slot value, char letter, Output output) {
  const Kind kind = output.type->kind;
  // A null shared_ptr needs no optional around it.
  if (isReference(letter) && value.as<Ref>() == nullptr) return kind == Kind::Optional || kind == Kind::Loader;
  if (kind == Kind::Optional)
    return store(thread, value, letter, {output.type->element, output.type->fill(output.value, 1)});
  if (isReference(letter)) return storeObject(thread, value.as<Ref>(), output);
  if (kind == Kind::Object) return storeObject(thread, box(thread, letter, value), output);
  return Number(value, letter).store(output);
}

std::string describeValue(Slot value, char letter) {
  if (!isReference(letter)) return concat("the ", primitiveName(letter), ' ', Number(value, letter).text());
  if (value.as<Ref>() == nullptr) return "null";
  return "a " + sourceName(value.as<Ref>()->type().descriptor());
}

}  // namespace

bool mayReceive(const OutputType& type, std::string_view descriptor) {
  if (type.kind == Kind::Void) return true;
  if (descriptor == "V") return false;
  if (type.kind == Kind::Object) return true;
  if (type.kind == Kind::Optional) return mayReceive(*type.element, descriptor);
  if (descriptor.size() == 1) return Number::mayStore(descriptor[0], type);
  if (descriptor[0] == '[') {
    if (type.kind == Kind::Array) return mayReceive(*type.element, descriptor.substr(1));
    return (type.kind == Kind::Bytes && descriptor == "[B") || (type.kind == Kind::Bits && descriptor == "[Z");
  }
  // These classes are final. Of any other, only the value can tell.
  if (descriptor == "Ljava/lang/String;") return type.kind == Kind::Utf8 || type.kind == Kind::Utf16;
  if (descriptor == "Ljava/lang/Class;") return type.kind == Kind::Class;
  const char boxed = letterOfBox(descriptor);
  return boxed == '\0' || Number::mayStore(boxed, type);
}

void fromJava(Thread& thread, Slot value, char letter, Output output, FunctionRef<std::string()> describePlace) {
  if (output.type->kind != Kind::Void && !store(thread, value, letter, output)) {
    const bool isNull = isReference(letter) && value.as<Ref>() == nullptr;
    throw Error(concat(describePlace(), " is ", describeValue(value, letter), ", which ", describeOutput(*output.type),
                       " cannot hold", isNull ? "; ask for a std::optional" : ""));
  }
}

std::string describeOutput(const OutputType& type) {
  switch (type.kind) {
    case Kind::Boolean: return "bool";
    case Kind::Character: return type.size == 1 ? "char" : "char16_t";
    case Kind::Signed: return concat("std::int", type.size * 8, "_t");
    case Kind::Unsigned: return concat("std::uint", type.size * 8, "_t");
    case Kind::Floating: return type.size == 4 ? "float" : "double";
    case Kind::Utf8: return "std::string";
    case Kind::Utf16: return "std::u16string";
    case Kind::Bytes: return "Bytes";
    case Kind::Bits: return "std::vector<bool>";
    case Kind::Object: return "Object";
    case Kind::Class: return "Class";
    case Kind::Loader: return "std::shared_ptr<ClassLoader>";
    case Kind::Optional: return concat("std::optional<", describeOutput(*type.element), '>');
    case Kind::Array: return concat("std::vector<", describeOutput(*type.element), '>');
    default: return "void";
  }
}

}  // namespace classload::vm
