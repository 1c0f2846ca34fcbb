#include "api/values/from_java.hpp"

#include <cstring>

#include "api/access.hpp"
#include "api/callbacks/java_functions.hpp"
#include "api/values/boxes.hpp"
#include "api/values/type_fit.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/loading.hpp"
#include "model/inheritance.hpp"
#include "runtime/calls.hpp"
#include "runtime/class_library.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

using detail::Kind;
using detail::Output;
using detail::OutputType;

/// The steps into the value, and what is wrong there. It is thrown through the host's templates.
struct OutputMismatch {
  std::string text;
};

template <class T>
bool assign(Output output, T value) {
  *static_cast<T*>(output.value) = std::move(value);
  return true;
}

template <class Element>
std::vector<Element> copyOfOctets(Ref array) {
  const std::span<const std::uint8_t> octets = array->elements<std::uint8_t>();
  return {octets.begin(), octets.end()};
}

/// The declared type of an array's or a container's parts, or null. Only of the JDK's types is it sure that the type
/// arguments are those of the parts.
const GenericType* typeOfPart(const GenericType* whole, std::size_t index = 0) {
  if (whole == nullptr || index >= whole->arguments.size()) return nullptr;
  return whole->descriptor[0] == '[' || whole->descriptor.starts_with("Ljava/") ? &whole->arguments[index] : nullptr;
}

/// Has a function write each part that a template asks for.
class PartSource final : public detail::Source {
 public:
  explicit PartSource(FunctionRef<void(Output, std::size_t)> write) : write_(write) {}
  void get(const Output& part) override { write_(part, count_++); }

 private:
  FunctionRef<void(Output, std::size_t)> write_;
  std::size_t count_ = 0;
};

class OutputConverter {
 public:
  explicit OutputConverter(Thread& thread) : thread_(thread) {}

  void convert(Slot value, char letter, Output output, const GenericType* declared = nullptr) {
    if (store(value, letter, output, declared)) return;
    const bool isNull = isReference(letter) && value.as<Ref>() == nullptr;
    std::string given = "null";
    if (!isNull) given = isReference(letter) ? withArticle(sourceName(value.as<Ref>()->type().descriptor())) : "";
    const std::optional<Number> number = !isReference(letter) ? Number(value, letter)
                                         : isNull             ? std::nullopt
                                                              : numberIn(value.as<Ref>());
    if (number) given = concat("the ", primitiveName(number->letter()), ' ', number->text());
    throw OutputMismatch{concat(": ", given, " does not fit ", withArticle(describeOutput(*output.type)),
                                isNull ? "; ask for a std::optional" : "")};
  }

  void convertElements(Ref array, std::size_t start, std::size_t count, Output first,
                       const GenericType* declared = nullptr) {
    const OutputType& type = *first.type;
    if (hasSameBytes(type.kind, type.size, array->type().component->type)) {
      if (count != 0)
        std::memcpy(first.value, array->addressAt(kArrayDataOffset + start * type.size), count * type.size);
      return;
    }
    for (std::size_t index = 0; index < count; ++index) {
      convertElement(array, start + index, {&type, static_cast<std::byte*>(first.value) + index * type.size}, declared);
    }
  }

 private:
  void convertPart(Slot value, char letter, Output output, const GenericType* declared,
                   FunctionRef<std::string()> describeStep) {
    try {
      if (output.type->kind < Kind::Array) return convert(value, letter, output);
      thread_.recurse([&] { convert(value, letter, output, declared); });  // Java's objects may form a cycle
    } catch (OutputMismatch& mismatch) {
      mismatch.text.insert(0, ", " + describeStep());
      throw;
    }
  }

  void convertElement(Ref array, std::size_t index, Output output, const GenericType* declared = nullptr) {
    const LocalScope scope(thread_);
    const char letter = array->type().component->type;
    const Slot element = loadSlot(array->addressAt(kArrayDataOffset + index * array->type().elementSize), letter);
    if (letter == 'L') thread_.keep(element.as<Ref>());
    convertPart(element, letter, output, declared, [&] { return concat("element ", index); });
  }

  static std::size_t take(Output output, std::size_t count, FunctionRef<void(Output, std::size_t)> write) {
    PartSource source(write);
    return output.type->take(output.value, count, source);
  }

  /// Null unless `object` has the JDK's interface of that name, which guests' generic code cannot promise.
  static Ref ifInstance(Ref object, std::string_view interface) {
    return object != nullptr && inheritsFromJdk(object->type(), interface) ? object : nullptr;
  }

  /// An array as it is, or the elements of an Iterable; else null.
  Ref arrayOf(Ref object) {
    if (object->type().isArray()) return object;
    if (ifInstance(object, "java/util/Collection") != nullptr) {
      return callVirtual<Ref>(thread_, object, "toArray", "()[Ljava/lang/Object;");
    }
    if (ifInstance(object, "java/lang/Iterable") == nullptr) return nullptr;
    Ref iterator =
        ifInstance(callVirtual<Ref>(thread_, object, "iterator", "()Ljava/util/Iterator;"), "java/util/Iterator");
    if (iterator == nullptr) return nullptr;
    Ref list = construct(thread_, "java/util/ArrayList", "()V");
    while (callVirtual<bool>(thread_, iterator, "hasNext", "()Z")) {
      const LocalScope scope(thread_);
      Ref next = callVirtual<Ref>(thread_, iterator, "next", "()Ljava/lang/Object;");
      callVirtual<bool>(thread_, list, "add", "(Ljava/lang/Object;)Z", next);
    }
    return arrayOf(list);
  }

  bool storeElements(Ref object, Output output, const GenericType* declared) {
    Ref array = arrayOf(object);
    if (array == nullptr) return false;
    const auto length = static_cast<std::size_t>(array->length());
    if (output.type->kind == Kind::Bits) {
      std::vector<bool> bits(length);
      for (std::size_t index = 0; index < length; ++index) {
        bool bit = false;
        convertElement(array, index, {&detail::kOutputType<bool>, &bit});
        bits[index] = bit;
      }
      return assign(output, std::move(bits));
    }
    const char letter = array->type().component->type;
    if (letter != 'L' && !mayReceive(*output.type->element, {&letter, 1})) return false;
    if (output.type->kind == Kind::Set) {
      const std::size_t size = take(output, length, [&](Output part, std::size_t index) {
        convertElement(array, index, part, typeOfPart(declared));
      });
      if (size != length && inheritsFromJdk(object->type(), "java/util/Set")) refuseEqualKeys();
    } else {
      convertElements(array, 0, length, {output.type->element, output.type->fill(output.value, length)},
                      typeOfPart(declared));
    }
    return true;
  }

  [[noreturn]] static void refuseEqualKeys() { throw OutputMismatch{": two of its keys are equal in C++"}; }

  bool storeEntries(Ref map, Output output, const GenericType* declared) {
    if (ifInstance(map, "java/util/Map") == nullptr) return false;
    Ref entrySet = callVirtual<Ref>(thread_, map, "entrySet", "()Ljava/util/Set;");
    Ref entries = entrySet != nullptr ? arrayOf(entrySet) : nullptr;
    if (entries == nullptr || entries->type().kind != ObjectKind::ReferenceArray) return false;
    const auto length = static_cast<std::size_t>(entries->length());
    const std::size_t size = take(output, length, [&](Output part, std::size_t index) {
      const LocalScope scope(thread_);
      Ref entry = ifInstance(thread_.keep(entries->element<Ref>(index / 2)), "java/util/Map$Entry");
      if (entry == nullptr) throw OutputMismatch{": its entrySet() holds something that is no entry"};
      const bool isKey = index % 2 == 0;
      Ref value = callVirtual<Ref>(thread_, entry, isKey ? "getKey" : "getValue", "()Ljava/lang/Object;");
      convertPart(Slot::of(value), 'L', part, typeOfPart(declared, index % 2),
                  [&] { return concat(isKey ? "key" : "value", " of entry ", index / 2); });
    });
    if (size != length) refuseEqualKeys();
    return true;
  }

  bool storeComponents(Ref record, Output output, const GenericType* declared) {
    const std::vector<RuntimeField*> components = componentsOf(record->type());
    if (!isRecordClass(record->type()) || components.size() != output.type->members) return false;
    take(output, 1, [&](Output part, std::size_t index) {
      const RuntimeField& field = *components[index];
      const Slot value = loadSlot(record->addressAt(field.offset), field.type);
      if (field.type == 'L') thread_.keep(value.as<Ref>());
      std::optional<GenericType> generic;
      if (needsGenericType(*part.type)) {
        const bool isDeclared = declared != nullptr && declared->descriptor == record->type().descriptor();
        generic = genericTypeOf(field, record->type(), isDeclared ? declared->arguments : std::vector<GenericType>());
      }
      convertPart(value, field.type, part, generic ? &*generic : nullptr,
                  [&] { return "component " + modifiedToUtf8(field.name()); });
    });
    return true;
  }

  bool storeByConverter(Slot value, char letter, Output output, const GenericType* declared) {
    if (const char* name = output.type->javaClass) {
      Ref object = isReference(letter) ? value.as<Ref>() : nullptr;
      if (object == nullptr || !inheritsName(object->type(), internalName(name))) return false;
    }
    outside(thread_, [&] {
      take(output, 1, [&](Output part, std::size_t /*index*/) {
        const RunningRegion running(thread_);
        convert(value, letter, part, declared);
      });
    });
    return true;
  }

  bool storeOptional(Slot value, char letter, Output output, const GenericType* declared) {
    const OutputType& content = *output.type->element;
    Ref object = isReference(letter) ? value.as<Ref>() : nullptr;
    // An Object can stand for the Optional itself.
    if (object != nullptr && content.kind != Kind::Object && object->type().isJdkCode &&
        object->type().name.starts_with("java/util/Optional")) {
      if (!callVirtual<bool>(thread_, object, "isPresent", "()Z")) return true;
      const RuntimeField& field = fieldOf(object->type(), "value");
      letter = field.type;
      value = loadSlot(object->addressAt(field.offset), letter);
      declared = declared != nullptr && !declared->arguments.empty() ? declared->arguments.data() : nullptr;
    }
    convert(value, letter, {&content, output.type->fill(output.value, 1)}, declared);
    return true;
  }

  Ref textOf(Ref object) {
    if (object->type().name == "java/lang/String") return object;
    return isEnumClass(object->type()) ? getField(thread_, object, "name") : nullptr;
  }

  bool storeObject(Ref object, Output output, const GenericType* declared) {
    const RuntimeClass& type = object->type();
    switch (output.type->kind) {
      case Kind::Object: return assign(output, handleOf(thread_, object));
      case Kind::Utf8:
      case Kind::Utf16: {
        Ref text = textOf(object);
        return text != nullptr &&
               (output.type->kind == Kind::Utf8 ? assign(output, toUtf8(text)) : assign(output, toUtf16(text)));
      }
      case Kind::Bytes: return type.name == "[B" && assign(output, Bytes(copyOfOctets<std::uint8_t>(object)));
      case Kind::Bits:
        return type.name == "[Z" ? assign(output, copyOfOctets<bool>(object)) : storeElements(object, output, declared);
      case Kind::Class: return type.kind == ObjectKind::Mirror && assign(output, handleOf(thread_, classOf(object)));
      case Kind::Loader:
        return type.kind == ObjectKind::LoaderObject &&
               assign(output, handleOf(thread_, thread_.world().get<ClassLibrary>().loaderOf(thread_, object)));
      case Kind::Span:
        if (!type.isArray() || !mayReceive(*output.type, type.name)) return false;
        output.type->point(output.value, object->addressAt(kArrayDataOffset), object->length());
        return true;
      case Kind::Array:
      case Kind::Set: return storeElements(object, output, declared);
      case Kind::Map: return storeEntries(object, output, declared);
      case Kind::Record: return storeComponents(object, output, declared);
      case Kind::Function: {
        std::shared_ptr<const detail::JavaFunction> function =
            javaFunctionOf(thread_, object, output.type->members, declared);
        if (function) output.type->point(output.value, &function, 0);
        return function != nullptr;
      }
      default: break;
    }
    const std::optional<Number> number = numberIn(object);
    return number && number->store(output);
  }

  bool store(Slot value, char letter, Output output, const GenericType* declared) {
    const Kind kind = output.type->kind;
    if (kind == Kind::Custom) return storeByConverter(value, letter, output, declared);
    if (isReference(letter) && value.as<Ref>() == nullptr) return takesNull(*output.type);
    if (kind == Kind::Optional) return storeOptional(value, letter, output, declared);
    if (isReference(letter)) return storeObject(value.as<Ref>(), output, declared);
    if (kind == Kind::Object) return storeObject(box(thread_, letter, value), output, nullptr);
    return Number(value, letter).store(output);
  }

  Thread& thread_;
};

}  // namespace

void fromJava(Thread& thread, const JavaValue& value, Output output, FunctionRef<std::string()> describePlace) {
  if (output.type->kind == Kind::Void) return;
  try {
    OutputConverter(thread).convert(value.slot, value.letter, output, value.declared);
  } catch (const OutputMismatch& mismatch) {
    throw Error(describePlace() + mismatch.text);
  }
}

bool needsGenericType(const OutputType& type) {
  // Only a function does, at any depth. What a struct or a Converter holds is not followed, as it may be its own type.
  if (type.kind == Kind::Function || type.kind == Kind::Record) return true;
  if (type.kind == Kind::Custom) return type.javaClass == nullptr && type.element->kind >= Kind::Optional;
  return type.element != nullptr && needsGenericType(*type.element);
}

bool takesNull(const OutputType& type) {
  if (type.kind == Kind::Custom) return type.javaClass == nullptr && takesNull(*type.element);
  return type.kind == Kind::Optional || type.kind == Kind::Loader || type.kind == Kind::Function;
}

void elementsFromJava(Thread& thread, Ref array, std::size_t start, std::size_t count, Output first) {
  try {
    OutputConverter(thread).convertElements(array, start, count, first);
  } catch (const OutputMismatch& mismatch) {
    throw Error(withArticle(sourceName(array->type().name)) + mismatch.text);
  }
}

}  // namespace classload::vm
