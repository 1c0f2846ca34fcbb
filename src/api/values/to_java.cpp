#include "api/values/to_java.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "api/access.hpp"
#include "api/values/boxes.hpp"
#include "classfile/descriptor.hpp"
#include "link/engine.hpp"
#include "loader/loading.hpp"
#include "runtime/class_library.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

using detail::Input;
using detail::InputType;
using detail::Kind;

constexpr std::string_view kObject = "Ljava/lang/Object;";
constexpr std::string_view kString = "Ljava/lang/String;";

bool isArray(const InputType& type) { return type.kind == Kind::Array || type.kind == Kind::Bits; }
bool isText(const InputType& type) { return type.kind == Kind::Utf8 || type.kind == Kind::Utf16; }

/// Reads the elements of a C++ array. Those of a std::vector<bool> have no address, so they need special handling.
class Elements {
 public:
  explicit Elements(const Input& array) : array_(array) {}

  const InputType& type() const { return isBits() ? detail::kInputType<bool> : *array_.type->element; }
  std::size_t size() const { return isBits() ? bits().size() : array_.length; }
  Input operator[](std::size_t index) const {
    static constexpr std::array kTruths{false, true};
    if (isBits()) return detail::inputOf(kTruths[bits()[index] ? 1 : 0]);
    return type().view(static_cast<const std::byte*>(array_.data) + index * type().size);
  }

 private:
  bool isBits() const { return array_.type->kind == Kind::Bits; }
  const std::vector<bool>& bits() const { return *static_cast<const std::vector<bool>*>(array_.data); }

  const Input& array_;
};

/// The Java type that a C++ type becomes where any object will do.
std::string naturalDescriptor(const InputType& type) {
  if (isNumber(type.kind)) return {letterOf(type)};
  switch (type.kind) {
    case Kind::Utf8:
    case Kind::Utf16: return std::string(kString);
    case Kind::Bytes: return "[B";
    case Kind::Bits: return "[Z";
    case Kind::Class: return "Ljava/lang/Class;";
    case Kind::Loader: return "Ljava/lang/ClassLoader;";
    case Kind::Array: return '[' + naturalDescriptor(*type.element);
    case Kind::Optional: return isNumber(type.element->kind) ? std::string(kObject) : naturalDescriptor(*type.element);
    default: return std::string(kObject);
  }
}

/// The object that a handle or a loader stands for; null for the bootstrap loader.
Ref existingObject(Thread& thread, const Input& value) {
  if (value.type->kind == Kind::Object) return targetOf(thread, *static_cast<const Object*>(value.data));
  thread.world().get<Engine>().prepareThread(thread);
  if (value.type->kind == Kind::Class)
    return mirrorOf(thread, targetOf(thread, *static_cast<const Class*>(value.data)));
  return thread.world().get<ClassLibrary>().loaderObject(
      thread, targetOf(thread, *static_cast<const ClassLoader*>(value.data)));
}

bool isAboveArrays(std::string_view descriptor) {
  return descriptor == kObject || descriptor == "Ljava/lang/Cloneable;" || descriptor == "Ljava/io/Serializable;";
}

Fit fitOfNumber(const Number& number, const JavaType& type) {
  if (type.isPrimitive()) return number.fit(type.descriptor[0]);
  const char letter = isAboveBox(type.descriptor, number.letter()) ? number.letter() : letterOfBox(type.descriptor);
  if (letter == '\0' || number.fit(letter) == Fit::None) return Fit::None;
  return letter == number.letter() ? Fit::Boxed : Fit::Narrowed;
}

Fit fitOfObject(Thread& thread, Ref object, const JavaType& type) {
  if (!type.isPrimitive()) return object == nullptr || type.accepts(thread, object->type()) ? Fit::Strict : Fit::None;
  const std::optional<Number> number = object != nullptr ? numberIn(object) : std::nullopt;
  return number ? std::min(Fit::Boxed, number->fit(type.descriptor[0])) : Fit::None;
}

Fit fitOfArray(Thread& thread, const Input& value, const JavaType& type) {
  const Elements elements(value);
  if (elements.size() > std::numeric_limits<std::int32_t>::max()) return Fit::None;
  if (isAboveArrays(type.descriptor)) {
    const std::string natural = naturalDescriptor(*value.type);
    return fitOfArray(thread, value, {natural, type.user}) != Fit::None ? Fit::Strict : Fit::None;
  }
  if (type.descriptor[0] != '[') return Fit::None;
  std::atomic<RuntimeClass*> componentClass{nullptr};
  const JavaType component{type.descriptor.substr(1), type.user, &componentClass};
  const InputType& elementType = elements.type();
  if (!mayFit(elementType, component.descriptor)) return Fit::None;

  Fit worst = Fit::Strict;
  if (isNumber(elementType.kind)) {
    // In Java an int[] is not a long[], so a copy that converts the elements ranks last among the overloads.
    if (component.descriptor[0] != letterOf(elementType)) worst = component.isPrimitive() ? Fit::Narrowed : Fit::Boxed;
    if (hasSameBytes(elementType.kind, elementType.size, component.descriptor[0])) return worst;
  }
  for (std::size_t index = 0; index < elements.size() && worst != Fit::None; ++index) {
    const LocalScope scope(thread);
    worst = std::min(worst, fitOf(thread, elements[index], component));
  }
  return worst;
}

Slot numberToJava(Thread& thread, const Number& number, const JavaType& type) {
  if (type.isPrimitive()) return number.as(type.descriptor[0]);
  const char letter = isAboveBox(type.descriptor, number.letter()) ? number.letter() : letterOfBox(type.descriptor);
  return Slot::of(box(thread, letter, number.as(letter)));
}

Slot convert(Thread& thread, const Input& value, const JavaType& type);

Ref arrayToJava(Thread& thread, const Input& value, const JavaType& type) {
  if (isAboveArrays(type.descriptor)) return arrayToJava(thread, value, {naturalDescriptor(*value.type), type.user});
  const Elements elements(value);
  RuntimeClass& arrayType = type.resolve(thread);
  Ref array = thread.newArray(arrayType, static_cast<std::int32_t>(elements.size()));
  const char letter = arrayType.component->type;
  if (hasSameBytes(elements.type().kind, elements.type().size, letter)) {
    if (value.length != 0)
      std::memcpy(array->addressAt(kArrayDataOffset), value.data, value.length * sizeOfType(letter));
    return array;
  }
  const JavaType component{type.descriptor.substr(1), type.user};
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const LocalScope scope(thread);
    storeSlot(array->addressAt(kArrayDataOffset + index * arrayType.elementSize), letter,
              convert(thread, elements[index], component));
  }
  return array;
}

/// `value` fits.
Slot convert(Thread& thread, const Input& value, const JavaType& type) {
  if (isNumber(value.type->kind)) return numberToJava(thread, Number(value), type);
  if (isArray(*value.type)) return Slot::of(arrayToJava(thread, value, type));
  switch (value.type->kind) {
    case Kind::Null: return Slot::of(nullptr);
    case Kind::Utf8: return Slot::of(newString(thread, {static_cast<const char*>(value.data), value.length}));
    case Kind::Utf16: return Slot::of(newString(thread, {static_cast<const char16_t*>(value.data), value.length}));
    default: break;
  }
  Ref object = existingObject(thread, value);
  const std::optional<Number> boxed = type.isPrimitive() ? numberIn(object) : std::nullopt;
  return boxed ? boxed->as(type.descriptor[0]) : Slot::of(object);
}

}  // namespace

RuntimeClass& JavaType::resolve(Thread& thread) const {
  if (RuntimeClass* known = cache != nullptr ? cache->load(std::memory_order_acquire) : nullptr) return *known;
  RuntimeClass& loaded = loadType(thread, user, descriptor);
  if (cache != nullptr) cache->store(&loaded, std::memory_order_release);
  return loaded;
}

bool JavaType::accepts(Thread& thread, const RuntimeClass& type) const {
  if (cache == nullptr || cache->load(std::memory_order_relaxed) == nullptr) {
    if (descriptor == kObject) return true;
    // Avoid loading the class: an overload that the value cannot fit may name a class that is missing.
    const auto isNamed = [name = classNameOf(descriptor)](const RuntimeClass* each) { return each->name == name; };
    const bool mayBe = descriptor[0] == '['
                           ? type.isArray()
                           : std::any_of(type.lineage.begin(), type.lineage.end(), isNamed) ||
                                 std::any_of(type.allInterfaces.begin(), type.allInterfaces.end(), isNamed);
    if (!mayBe) return false;
  }
  return type.isSubtypeOf(resolve(thread));
}

Fit fitOf(Thread& thread, const Input& value, const JavaType& type) {
  if (isNumber(value.type->kind)) return fitOfNumber(Number(value), type);
  if (isArray(*value.type)) return fitOfArray(thread, value, type);
  if (isText(*value.type)) {
    const bool fits = type.descriptor == kString ||
                      (!type.isPrimitive() && type.accepts(thread, bootClass(thread, classNameOf(kString))));
    return fits ? Fit::Strict : Fit::None;
  }
  return fitOfObject(thread, value.type->kind == Kind::Null ? nullptr : existingObject(thread, value), type);
}

std::optional<Slot> tryToJava(Thread& thread, const Input& value, const JavaType& type) {
  // The usual arguments, without the two passes.
  if (value.type->kind == Kind::Utf8 && type.descriptor == kString) return convert(thread, value, type);
  if (value.type->kind == Kind::Object && !type.isPrimitive()) {
    Ref object = existingObject(thread, value);
    return type.accepts(thread, object->type()) ? std::optional(Slot::of(object)) : std::nullopt;
  }
  if (fitOf(thread, value, type) == Fit::None) return std::nullopt;
  return convert(thread, value, type);
}

Slot toJava(Thread& thread, const Input& value, const JavaType& type, FunctionRef<std::string()> describePlace) {
  if (const std::optional<Slot> converted = tryToJava(thread, value, type)) return *converted;
  const std::string wanted = sourceName(type.descriptor);
  std::string given = describeInput(thread, value);
  if (isNumber(value.type->kind)) given += ' ' + Number(value).text();
  if (given == wanted && value.type->kind == Kind::Object) {
    given += concat(" of loader \"", existingObject(thread, value)->type().loader().name(),
                    "\", another class of that name");
  }
  throw Error(concat(describePlace(), " must be ", wanted, ", and cannot be ", given));
}

std::string describeInput(Thread& thread, const Input& value) {
  if (value.type->kind == Kind::Null) return "null";
  if (value.type->kind != Kind::Object) return sourceName(naturalDescriptor(*value.type));
  return sourceName(existingObject(thread, value)->type().descriptor());
}

bool mayFit(const InputType& type, std::string_view descriptor) {
  if (type.kind == Kind::Void || descriptor == "V") return type.kind == Kind::Void && descriptor == "V";
  if (type.kind == Kind::Optional) return mayFit(*type.element, descriptor);
  if (type.kind == Kind::Object || descriptor == kObject) return true;
  if (isNumber(type.kind)) {
    const char letter = letterOf(type);
    const char target = descriptor.size() == 1 ? descriptor[0] : letterOfBox(descriptor);
    if (target == '\0') return isAboveBox(descriptor, letter);
    const bool isOctet = type.kind == Kind::Character && type.size == 1;
    return (isOctet && target == 'B') || Number(Slot{}, letter).fit(target) != Fit::None;
  }
  if (descriptor.size() == 1) return false;
  if (type.kind == Kind::Null) return true;
  if (type.kind == Kind::Bytes || type.kind == Kind::Bits) {
    return isAboveArrays(descriptor) || descriptor == naturalDescriptor(type);
  }
  if (type.kind == Kind::Array) {
    return isAboveArrays(descriptor) || (descriptor[0] == '[' && mayFit(*type.element, descriptor.substr(1)));
  }
  if (type.kind == Kind::Loader) return descriptor[0] == 'L';
  if (isText(type) && (descriptor == "Ljava/lang/CharSequence;" || descriptor == "Ljava/lang/Comparable;")) return true;
  return descriptor == naturalDescriptor(type) || descriptor == "Ljava/io/Serializable;" ||
         (type.kind == Kind::Class && descriptor == "Ljava/lang/reflect/Type;");
}

}  // namespace classload::vm
