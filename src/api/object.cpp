#include <classload/handles.hpp>

#include "api/access.hpp"
#include "api/invocation.hpp"
#include "api/overloads.hpp"
#include "api/values/from_java.hpp"
#include "api/values/to_java.hpp"
#include "classfile/descriptor.hpp"
#include "loader/loader_delegate.hpp"
#include "model/inheritance.hpp"

namespace classload {
namespace {

using vm::Ref;
using vm::Thread;

std::size_t lengthOf(Ref object) {
  if (!object->type().isArray()) throw Error(vm::concat("a ", object->type().binaryName(), " is no array"));
  return static_cast<std::size_t>(object->length());
}

std::string describeElement(Ref array, std::size_t index) {
  return vm::concat("element ", index, " of a ", vm::sourceName(array->type().name));
}

void* elementAddress(Ref array, std::size_t index) {
  if (index >= lengthOf(array)) {
    throw Error(vm::concat(describeElement(array, index), " is out of bounds for length ", lengthOf(array)));
  }
  return array->addressAt(vm::kArrayDataOffset + index * array->type().elementSize);
}

void requireRange(Ref array, std::size_t start, std::size_t count) {
  if (start <= lengthOf(array) && count <= lengthOf(array) - start) return;
  throw Error(vm::concat(count, " elements from ", start, " on are out of bounds for length ", lengthOf(array)));
}

}  // namespace

Class Object::getClass() const {
  return vm::enterWith(*this, [](Thread& thread, Ref object) { return vm::handleOf(thread, object->type()); });
}

bool Object::isInstanceOf(const Class& type) const { return type.isInstance(*this); }

std::string Object::toString() const {
  return call<std::optional<std::string>>("toString()Ljava/lang/String;").value_or("null");
}

std::size_t Object::length() const {
  return vm::enterWith(*this, [](Thread& /*thread*/, Ref object) { return lengthOf(object); });
}

void Object::convert(detail::Output result) const {
  vm::enterWith(*this, [&](Thread& thread, Ref object) {
    std::optional<vm::CalledCode> called;  // reading a collection runs its code
    if (result.type->kind >= detail::Kind::Bits && !object->type().isArray() && !object->type().isJdkCode) {
      called.emplace(thread, vm::contextLoaderFor(thread, object->type().loader()));
    }
    vm::fromJava(thread, {vm::Slot::of(object), 'L'}, result, [] { return "the object"; });
  });
}

void Object::invoke(std::string_view method, std::initializer_list<detail::Input> arguments,
                    detail::Output result) const {
  vm::enterWith(*this, [&](Thread& thread, Ref object) {
    const vm::RuntimeClass& type = object->type();
    vm::RuntimeMethod& chosen = vm::chooseMethod(thread, type, vm::MethodName(method), vm::Binds::Instance, arguments);
    vm::invokeForHost(thread, type, {chosen, object, arguments}, result);
  });
}

void Object::readField(std::string_view name, detail::Output result) const {
  vm::enterWith(*this, [&](Thread& thread, Ref object) {
    vm::readForHost(thread, vm::findField(object->type(), name, vm::Binds::Instance), object, result);
  });
}

void Object::writeField(std::string_view name, detail::Input value) const {
  vm::enterWith(*this, [&](Thread& thread, Ref object) {
    vm::writeForHost(thread, vm::findField(object->type(), name, vm::Binds::Instance), object, value);
  });
}

void Object::readElement(std::size_t index, detail::Output result) const {
  vm::enterWith(*this, [&](Thread& thread, Ref array) {
    const void* address = elementAddress(array, index);
    const char letter = array->type().component->type;
    const vm::Slot value = vm::loadSlot(address, letter);
    if (letter == 'L') thread.keep(value.as<Ref>());
    vm::fromJava(thread, {value, letter}, result, [&] { return describeElement(array, index); });
  });
}

void Object::writeElement(std::size_t index, detail::Input value) const {
  vm::enterWith(*this, [&](Thread& thread, Ref array) {
    void* address = elementAddress(array, index);
    vm::RuntimeClass& component = *array->type().component;
    std::atomic<vm::RuntimeClass*> known{&component};
    const vm::JavaType type{array->type().name.substr(1), component, &known};
    vm::storeSlot(address, component.type,
                  vm::toJava(thread, value, type, [&] { return describeElement(array, index); }));
  });
}

void Object::readElements(std::size_t start, std::size_t count, detail::Output first) const {
  vm::enterWith(*this, [&](Thread& thread, Ref array) {
    requireRange(array, start, count);
    vm::elementsFromJava(thread, array, start, count, first);
  });
}

void Object::writeElements(std::size_t start, detail::Input values) const {
  vm::enterWith(*this, [&](Thread& thread, Ref array) {
    requireRange(array, start, 0);
    vm::RuntimeClass& type = array->type();
    const char letter = type.component->type;
    const auto addressIn = [&](Ref some, std::size_t index) {
      return some->addressAt(vm::kArrayDataOffset + index * type.elementSize);
    };
    const detail::InputType* element = values.type->kind == detail::Kind::Array ? values.type->element : nullptr;
    if (element != nullptr && vm::hasSameBytes(element->kind, element->size, letter)) {
      requireRange(array, start, values.length);
      if (values.length != 0) std::memmove(addressIn(array, start), values.data, values.length * element->size);
      return;
    }
    // Through a new array, so that a value that does not convert leaves this one as it was.
    std::atomic<vm::RuntimeClass*> known{&type};
    Ref converted =
        vm::toJava(thread, values, {type.name, *type.component, &known}, [] { return "the values"; }).as<Ref>();
    if (converted == nullptr) throw Error("the values are null");
    requireRange(array, start, lengthOf(converted));
    for (std::size_t index = 0; index < lengthOf(converted); ++index) {
      vm::storeSlot(addressIn(array, start + index), letter, vm::loadSlot(addressIn(converted, index), letter));
    }
  });
}

std::optional<Object> Object::javaIterator() const {
  const bool isArray = vm::enterWith(*this, [](Thread& /*thread*/, Ref object) {
    if (object->type().isArray() || vm::inheritsFromJdk(object->type(), "java/lang/Iterable"))
      return object->type().isArray();
    throw Error(vm::withArticle(object->type().binaryName()) + " is neither an array nor an Iterable");
  });
  return isArray ? std::nullopt : std::optional(call<Object>("iterator()Ljava/util/Iterator;"));
}

ElementIterator<Object> Object::begin() const { return ElementIterator<Object>(*this); }

ElementIterator<Object> Object::end() const { return {}; }  // NOLINT(readability-convert-member-functions-to-static)

}  // namespace classload
