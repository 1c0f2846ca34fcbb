#include <algorithm>
#include <cstring>

#include "api/access.hpp"
#include "api/values/input_converter.hpp"
#include "api/values/type_fit.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/initialization.hpp"
#include "model/inheritance.hpp"
#include "runtime/calls.hpp"

namespace classload::vm {
namespace {

using detail::Input;
using detail::Kind;

/// Reads the elements of a C++ array. Those of a std::vector<bool> have no address, so they need special handling.
class ArrayView {
 public:
  explicit ArrayView(const Input& array) : array_(array) {}

  const detail::InputType& type() const { return isBits() ? detail::kInputType<bool> : *array_.type->element; }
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

/// Hands each part and its index to a function, until that returns false.
class PartVisitor final : public detail::Sink {
 public:
  PartVisitor(FunctionRef<bool(const Input&, std::size_t)> visit, const Class* javaClass)
      : visit_(visit), javaClass_(javaClass) {}

  void put(const Input& part) override { fits_ = fits_ && visit_(part, count_++); }
  const Class& javaClass() override { return *javaClass_; }
  bool fits() const { return fits_; }

 private:
  FunctionRef<bool(const Input&, std::size_t)> visit_;
  const Class* javaClass_;
  std::size_t count_ = 0;
  bool fits_ = true;
};

bool allParts(const Input& value, FunctionRef<bool(const Input&, std::size_t)> visit,
              const Class* javaClass = nullptr) {
  PartVisitor visitor(visit, javaClass);
  if (value.type->give != nullptr) {
    value.type->give(value.data, visitor);
  } else {
    const ArrayView elements(value);
    for (std::size_t index = 0; index < elements.size() && visitor.fits(); ++index) visitor.put(elements[index]);
  }
  return visitor.fits();
}

/// With room for `count` elements.
Ref newCollection(Thread& thread, RuntimeClass& type, std::size_t count) {
  initializeClass(thread, type, "the host");
  Ref made = thread.newObject(type);
  if (RuntimeMethod* sized = type.findMethod("<init>", "(I)V")) {
    const bool isHashed = !inheritsFromJdk(type, "java/util/List");  // and so grows when it is three quarters full
    call(thread, *sized, made,
         static_cast<std::int32_t>(std::min<std::size_t>(isHashed ? count + count / 3 + 1 : count, INT32_MAX)));
  } else {
    call(thread, methodOf(type, "<init>", "()V"), made);
  }
  return made;
}

}  // namespace

bool InputConverter::array(const Input& value, const JavaType& type, Slot& made) {
  const ArrayView elements(value);
  if (elements.size() > INT32_MAX) return refuse(value, type, "it is too long");
  if (!type.isArray()) {
    // Where any object will do, the elements' own ranks do not matter.
    const Fit before = match_.fit;
    const bool fits = array(value, {naturalDescriptor(*value.type), type.user}, made);
    if (fits) match_.fit = before;
    return fits;
  }
  std::atomic<RuntimeClass*> componentClass{nullptr};
  JavaType component = type.component();
  component.cache = &componentClass;
  const detail::InputType& elementType = elements.type();
  const char letter = component.descriptor[0];
  if (!mayFit(elementType, component.descriptor) && !(mayConvert() && converts(thread_, elementType, component))) {
    return refuse(value, type);
  }
  // In Java an int[] is not a long[], so a copy that converts the elements ranks last among the overloads.
  if (isNumber(elementType.kind) && letter != letterOf(elementType)) {
    accept(component.isPrimitive() ? Fit::Narrowed : Fit::Boxed, value, type);
  }

  Ref array = makes() ? thread_.newArray(type.resolve(thread_), static_cast<std::int32_t>(elements.size())) : nullptr;
  made = Slot::of(array);
  if (hasSameBytes(elementType.kind, elementType.size, letter)) {
    if (makes() && value.length != 0)
      std::memcpy(array->addressAt(kArrayDataOffset), value.data, value.length * elementType.size);
    return true;
  }
  return allParts(value, [&](const Input& element, std::size_t index) {
    const LocalScope scope(thread_);
    Slot converted{};
    if (!convertPart(element, component, converted, [&] { return concat("element ", index); })) return false;
    if (makes())
      storeSlot(array->addressAt(kArrayDataOffset + index * array->type().elementSize), array->type().component->type,
                converted);
    return true;
  });
}

bool InputConverter::collection(const Input& value, const JavaType& type, Slot& made) {
  const bool isMap = value.type->kind == Kind::Map;
  RuntimeClass* chosen = mayConvert() ? collectionFor(thread_, value.type->kind, type) : nullptr;
  if (chosen == nullptr) return refuse(value, type);
  const std::size_t count = ArrayView(value).size();
  if (count == 0 && !converts(thread_, *value.type, type)) return refuse(value, type);
  std::array<std::atomic<RuntimeClass*>, 2> classes{};
  std::array partTypes{type.argument(0), type.argument(1)};
  for (std::size_t index = 0; index < partTypes.size(); ++index) partTypes[index].cache = &classes[index];

  Ref collection = makes() ? newCollection(thread_, *chosen, count) : nullptr;
  RuntimeMethod& add = isMap ? methodOf(*chosen, "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;")
                             : methodOf(*chosen, "add", "(Ljava/lang/Object;)Z");
  made = Slot::of(collection);
  const std::size_t width = isMap ? 2 : 1;
  std::array<Slot, 3> arguments{made};
  std::optional<LocalScope> entryScope;
  const bool fits = allParts(value, [&](const Input& part, std::size_t index) {
    const std::size_t place = index % width;
    if (place == 0) entryScope.emplace(thread_);
    const auto describeStep = [&] {
      return concat(!isMap ? "element " : place == 0 ? "key of entry " : "value of entry ", index / width);
    };
    if (!convertPart(part, partTypes[place], arguments[1 + place], describeStep)) return false;
    if (makes() && place + 1 == width) invoke(thread_, add, std::span(arguments).first(1 + width));
    return true;
  });
  if (!fits || !makes() || value.type->give == nullptr) return fits;
  return static_cast<std::size_t>(callVirtual<std::int32_t>(thread_, collection, "size", "()I")) == count ||
         refuse(value, type, "two of its keys are equal in Java");
}

bool InputConverter::record(const Input& value, const JavaType& type, Slot& made) {
  RuntimeClass* wanted = mayConvert() ? type.tryResolveClass(thread_) : nullptr;
  if (wanted == nullptr || !isRecordClass(*wanted)) return refuse(value, type, "that is no record class");
  const std::vector<RuntimeField*> components = componentsOf(*wanted);
  if (components.size() != value.type->members) {
    return refuse(value, type, concat("that has ", components.size(), " components"));
  }
  std::string descriptor = "(";
  std::vector<Slot> arguments(1);
  const bool fits = allParts(value, [&](const Input& member, std::size_t index) {
    const RuntimeField& field = *components[index];
    std::optional<GenericType> generic;
    if (field.type == 'L') generic = genericTypeOf(field, *wanted, type.arguments());
    Slot converted{};
    const JavaType componentType{field.descriptor(), *wanted, nullptr, generic ? &*generic : nullptr};
    if (!convertPart(member, componentType, converted, [&] { return "component " + modifiedToUtf8(field.name()); }))
      return false;
    descriptor += field.descriptor();
    arguments.insert(arguments.end(), slotsOf(field.type), converted);
    return true;
  });
  if (!fits || !makes()) return fits;
  RuntimeMethod* constructor = wanted->findMethod("<init>", descriptor + ")V");
  if (constructor == nullptr) return refuse(value, type, "that has no canonical constructor");
  initializeClass(thread_, *wanted, "the host");
  made = arguments[0] = Slot::of(thread_.newObject(*wanted));
  invoke(thread_, *constructor, arguments);
  return true;
}

bool InputConverter::custom(const Input& value, const JavaType& type, Slot& made) {
  Class named;
  if (value.type->javaClass != nullptr) {
    RuntimeClass& javaClass = classOfConverter(thread_, value.type->javaClass, type.user);
    if (type.isPrimitive() || !type.accepts(thread_, javaClass)) return refuse(value, type);
    if (!makes()) return true;
    named = handleOf(thread_, javaClass);
  }
  const auto convertResult = [&](const Input& converted, std::size_t /*index*/) {
    const RunningRegion running(thread_);
    return convert(converted, type, made);
  };
  return outside(thread_, [&] { return allParts(value, convertResult, &named); });
}

}  // namespace classload::vm
