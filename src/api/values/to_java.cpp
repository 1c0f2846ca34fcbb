#include "api/values/to_java.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "api/callbacks/host_objects.hpp"
#include "api/values/boxes.hpp"
#include "api/values/input_converter.hpp"
#include "api/values/overridable.hpp"
#include "api/values/type_fit.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/engine.hpp"
#include "link/initialization.hpp"
#include "loader/loading.hpp"
#include "runtime/calls.hpp"
#include "runtime/class_library.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {
namespace {

using detail::Input;
using detail::Kind;

constexpr std::string_view kString = "Ljava/lang/String;";

/// The object that a handle or a loader stands for; null for the bootstrap loader.
Ref existingObject(Thread& thread, const Input& value) {
  if (value.type->kind == Kind::Null) return nullptr;
  if (value.type->kind == Kind::Object) return targetOf(thread, *static_cast<const Object*>(value.data));
  thread.world().get<Engine>().prepareThread(thread);
  if (value.type->kind == Kind::Class)
    return mirrorOf(thread, targetOf(thread, *static_cast<const Class*>(value.data)));
  return thread.world().get<ClassLibrary>().loaderObject(
      thread, targetOf(thread, *static_cast<const ClassLoader*>(value.data)));
}

Ref stringOf(Thread& thread, const Input& text) {
  return text.type->kind == Kind::Utf8 ? newString(thread, {static_cast<const char*>(text.data), text.length})
                                       : newString(thread, {static_cast<const char16_t*>(text.data), text.length});
}

/// Whether the value has to be put into an Optional, if that is what its place wants.
bool isContentOfOptional(Thread& thread, const Input& value, const JavaType& type) {
  if (contentOfOptional(type.descriptor).empty()) return false;
  if (value.type->kind == Kind::Null) return value.length != 0;
  if (value.type->kind == Kind::Custom) return value.type->javaClass != nullptr;
  return value.type->kind != Kind::Object || !type.accepts(thread, existingObject(thread, value)->type());
}

}  // namespace

bool InputConverter::accept(Fit fit, const Input& value, const JavaType& type) {
  match_.fit = std::min(match_.fit, fit);
  return fit != Fit::None || refuse(value, type);
}

bool InputConverter::refuse(const Input& value, const JavaType& type, std::string_view reason) {
  match_.fit = Fit::None;
  if (job_ == Job::Judge) return false;
  const std::string wanted = sourceName(type.descriptor);
  std::string given = describeInput(thread_, value);
  if (given == wanted && value.type->kind == Kind::Object) {
    given += concat(" of loader \"", existingObject(thread_, value)->type().loader().name(),
                    "\", another class of that name,");
  }
  if (value.type->kind != Kind::Null) given = withArticle(given);
  if (isNumber(value.type->kind) && mayFit(*value.type, type.descriptor)) given = Number(value).text();
  failure_ = concat(": ", given, " does not fit ", withArticle(wanted), reason.empty() ? "" : ": ", reason);
  return false;
}

bool InputConverter::convertPart(const Input& part, const JavaType& type, Slot& made,
                                 FunctionRef<std::string()> describeStep) {
  bool fits = false;
  if (part.type->kind < Kind::Array) {
    fits = convert(part, type, made);
  } else {
    thread_.recurse([&] { fits = convert(part, type, made); });
  }
  if (!fits && job_ != Job::Judge) failure_.insert(0, ", " + describeStep());
  return fits;
}

bool InputConverter::convert(const Input& value, const JavaType& type, Slot& made) {
  if (type.generic == nullptr || type.generic->descriptor == type.descriptor) return convertAs(value, type, made);
  if (type.isPrimitive() || type.refined().isPrimitive()) return convertAs(value, type, made);  // the signature lies
  if (!convertAs(value, type.refined(), made)) return false;
  return !makes() || made.as<Ref>() == nullptr || type.accepts(thread_, made.as<Ref>()->type()) || refuse(value, type);
}

bool InputConverter::convertAs(const Input& value, const JavaType& type, Slot& made) {
  if (isNumber(value.type->kind) && type.isPrimitive()) return number(value, type, made);
  if (isContentOfOptional(thread_, value, type)) return optional(value, type, made);
  if (isNumber(value.type->kind)) return number(value, type, made);
  switch (value.type->kind) {
    case Kind::Utf8:
    case Kind::Utf16: return text(value, type, made);
    case Kind::Bits:
    case Kind::Array:
      return type.isArray() || isAboveArrays(type.descriptor) ? array(value, type, made)
                                                              : collection(value, type, made);
    case Kind::Set:
    case Kind::Map: return collection(value, type, made);
    case Kind::Record: return record(value, type, made);
    case Kind::Function: return function(value, type, made);
    case Kind::Custom: return custom(value, type, made);
    default: return handle(value, type, made);
  }
}

bool InputConverter::number(const Input& value, const JavaType& type, Slot& made) {
  const Number number(value);
  if (type.isPrimitive()) {
    if (!accept(number.fit(type.descriptor[0]), value, type)) return false;
    made = number.as(type.descriptor[0]);
    return true;
  }
  const char letter = isAboveBox(type.descriptor, number.letter()) ? number.letter() : letterOfBox(type.descriptor);
  if (letter == '\0' || number.fit(letter) == Fit::None) return refuse(value, type);
  if (makes()) made = Slot::of(boxed(letter, number.as(letter)));
  return accept(letter == number.letter() ? Fit::Boxed : Fit::Narrowed, value, type);
}

// A container's numbers are boxed without a call of valueOf() for each, unless that may share the box (JLS 5.1.7).
Ref InputConverter::boxed(char letter, Slot value) {
  const std::int64_t integer = letter == 'J' ? value.as<std::int64_t>() : value.as<std::int32_t>();
  const bool mayBeShared = letter != 'F' && letter != 'D' && integer >= INT8_MIN && integer <= INT8_MAX;
  if (mayBeShared || boxValue_ == nullptr || boxValue_->type != letter) {
    Ref made = box(thread_, letter, value);
    if (!mayBeShared) boxValue_ = &fieldOf(made->type(), "value");
    return made;
  }
  Ref made = thread_.newObject(*boxValue_->owner);
  storeSlot(made->addressAt(boxValue_->offset), letter, value);
  return made;
}

bool InputConverter::text(const Input& value, const JavaType& type, Slot& made) {
  const bool takesString = type.descriptor == kString ||
                           (!type.isPrimitive() && type.accepts(thread_, bootClass(thread_, classNameOf(kString))));
  if (!takesString) return enumConstant(value, type, made);
  if (makes()) made = Slot::of(stringOf(thread_, value));
  return true;
}

bool InputConverter::enumConstant(const Input& value, const JavaType& type, Slot& made) {
  RuntimeClass* wanted = mayConvert() ? type.tryResolveClass(thread_) : nullptr;
  if (wanted == nullptr || !isEnumClass(*wanted)) return refuse(value, type);
  const auto isConstant = [&](const RuntimeField& field) {
    return field.flags().has(acc::kEnum) && field.flags().isStatic() && field.descriptor() == type.descriptor;
  };
  Ref name = stringOf(thread_, value);
  const RuntimeField* constant = wanted->findField(toModifiedUtf8(name), type.descriptor);
  if (constant == nullptr || !isConstant(*constant)) {
    constexpr std::size_t kLongestQuote = 100;
    std::string reason = value.length <= kLongestQuote ? concat('"', toUtf8(name), '"') : "the text";
    const char* separator = " is not among its constants ";
    for (const RuntimeField& field : wanted->fields) {
      if (isConstant(field)) reason += concat(std::exchange(separator, ", "), modifiedToUtf8(field.name()));
    }
    return refuse(value, type, reason);
  }
  if (!makes()) return true;
  initializeClass(thread_, *wanted, "the host");
  made = Slot::of(thread_.keep(loadValue<Ref>(constant->staticAddress())));
  return true;
}

bool InputConverter::handle(const Input& value, const JavaType& type, Slot& made) {
  Ref object = existingObject(thread_, value);
  if (!type.isPrimitive()) {
    made = Slot::of(object);
    return object == nullptr || type.accepts(thread_, object->type()) || refuse(value, type);
  }
  const std::optional<Number> boxed = object != nullptr ? numberIn(object) : std::nullopt;
  if (!accept(boxed ? std::min(Fit::Boxed, boxed->fit(type.descriptor[0])) : Fit::None, value, type)) return false;
  made = boxed->as(type.descriptor[0]);
  return true;
}

bool InputConverter::optional(const Input& value, const JavaType& type, Slot& made) {
  const bool isEmpty = value.type->kind == Kind::Null;
  const std::string_view content = contentOfOptional(type.descriptor);
  std::array<Slot, 2> arguments{};
  if (!isEmpty) {
    if (!mayConvert()) return refuse(value, type);
    if (!convert(value, content.size() == 1 ? JavaType{content, type.user} : type.argument(0), arguments[0]))
      return false;
  }
  if (!makes()) return true;
  RuntimeClass& optional = type.resolve(thread_);
  initializeClass(thread_, optional, "the host");
  RuntimeMethod& factory = isEmpty ? methodOf(optional, "empty") : methodOf(optional, "of");
  made = invoke(thread_, factory, std::span(arguments).first(factory.argumentSlots()));
  return true;
}

bool InputConverter::function(const Input& value, const JavaType& type, Slot& made) {
  RuntimeClass* wanted = mayConvert() ? type.tryResolveClass(thread_) : nullptr;
  const std::vector<RuntimeMethod*> methods =
      wanted != nullptr ? functionalMethodsOf(*wanted) : std::vector<RuntimeMethod*>();
  if (methods.empty()) return refuse(value, type, "that is no functional interface");
  const GenericMethod shape = genericTypesOf(*methods[0], *wanted, type.arguments());
  const Fit fit = fitOfFunction(thread_, *value.type->signature, shape);
  if (fit == Fit::None) return refuse(value, type, "its method is " + describeShape(*methods[0], shape));
  if (makes()) {
    const detail::Native copy = outside(thread_, [&] { return value.type->copy(value.data); });
    std::vector<Implementation> implementations;
    for (RuntimeMethod* method : methods)
      implementations.push_back({method, BoundFunction(copy, *method, shape, false)});
    made = Slot::of(HostObjects::of(thread_).make(thread_, *wanted, std::move(implementations)));
  }
  return accept(fit, value, type);
}

Match matchOf(Thread& thread, const Input& value, const JavaType& type, Rules rules) {
  InputConverter converter(thread, InputConverter::Job::Judge, rules);
  Slot unused{};
  converter.convert(value, type, unused);
  return converter.match();
}

std::string explainMismatch(Thread& thread, const Input& value, const JavaType& type) {
  InputConverter converter(thread, InputConverter::Job::Explain, Rules::All);
  Slot unused{};
  converter.convert(value, type, unused);
  return converter.failure();
}

Slot toJava(Thread& thread, const Input& value, const JavaType& type, FunctionRef<std::string()> describePlace) {
  if (value.type->kind == Kind::Utf8 && type.descriptor == kString) return Slot::of(stringOf(thread, value));
  InputConverter converter(thread, InputConverter::Job::Make, Rules::All);
  Slot made{};
  if (!converter.convert(value, type, made)) throw Error(describePlace() + converter.failure());
  return made;
}

bool needsGenericType(const Input& value, std::string_view descriptor) {
  if (value.type->kind == Kind::Array && descriptor.size() == 2) return false;
  return value.type->kind >= Kind::Array || value.type->kind == Kind::Bits || descriptor == "Ljava/util/Optional;";
}

std::string describeInput(Thread& thread, const Input& value) {
  if (value.type->kind != Kind::Object) return describeInputType(*value.type);
  return sourceName(existingObject(thread, value)->type().descriptor());
}

}  // namespace classload::vm
