#include "api/values/type_fit.hpp"

#include "api/values/boxes.hpp"
#include "api/values/overridable.hpp"
#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "loader/loading.hpp"
#include "model/inheritance.hpp"

namespace classload::vm {
namespace {

using detail::InputType;
using detail::Kind;
using detail::OutputType;

/// Whether some instance of `type` may also be one of `other`.
bool isRelated(const RuntimeClass& type, const RuntimeClass& other) {
  return type.isSubtypeOf(other) || other.isSubtypeOf(type);
}

bool containerConverts(Thread& thread, const InputType& from, const JavaType& to) {
  const InputType& element = from.kind == Kind::Bits    ? detail::kInputType<bool>
                             : from.kind == Kind::Bytes ? detail::kInputType<std::uint8_t>
                                                        : *from.element;
  if (to.isArray())
    return from.kind != Kind::Set && from.kind != Kind::Map && converts(thread, element, to.component());
  if (collectionFor(thread, from.kind, to) == nullptr) return false;
  if (from.kind != Kind::Map) return converts(thread, element, to.argument(0));
  return converts(thread, *from.key, to.argument(0)) && converts(thread, element, to.argument(1));
}

bool containerReceives(Thread& thread, const JavaType& from, const RuntimeClass& type, const OutputType& to) {
  const bool isMap = to.kind == Kind::Map;
  if (!isMap && isAboveArrays(from.descriptor)) return true;
  if (!inheritsFromJdk(type, isMap ? "java/util/Map" : "java/lang/Iterable")) return false;
  // Only of the JDK's collections is it sure that the type arguments are those of the elements.
  if (!type.isJdkCode) return true;
  return converts(thread, from.argument(isMap ? 1 : 0), *to.element) &&
         (!isMap || converts(thread, from.argument(0), *to.key));
}

}  // namespace

std::string naturalDescriptor(const InputType& type) {
  if (isNumber(type.kind)) return {letterOf(type)};
  switch (type.kind) {
    case Kind::Utf8:
    case Kind::Utf16: return "Ljava/lang/String;";
    case Kind::Bytes: return "[B";
    case Kind::Bits: return "[Z";
    case Kind::Class: return "Ljava/lang/Class;";
    case Kind::Loader: return "Ljava/lang/ClassLoader;";
    case Kind::Array: return '[' + naturalDescriptor(*type.element);
    case Kind::Custom: return naturalDescriptor(*type.element);
    case Kind::Optional: {
      const std::string content = naturalDescriptor(*type.element);
      return content.size() == 1 ? std::string(kObjectDescriptor) : content;
    }
    default: return std::string(kObjectDescriptor);
  }
}

bool mayFit(const InputType& type, std::string_view descriptor) {
  if (type.kind == Kind::Void || descriptor == "V") return type.kind == Kind::Void && descriptor == "V";
  if (type.kind == Kind::Optional) return mayFit(*type.element, descriptor);
  if (type.kind == Kind::Custom) return type.javaClass == nullptr && mayFit(*type.element, descriptor);
  if (type.kind >= Kind::Set) return false;
  if (type.kind == Kind::Array && isAboveArrays(descriptor)) return mayFit(*type.element, kObjectDescriptor);
  if (type.kind == Kind::Object || descriptor == kObjectDescriptor) return true;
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
  if (type.kind == Kind::Array) return descriptor[0] == '[' && mayFit(*type.element, descriptor.substr(1));
  if (type.kind == Kind::Loader) return descriptor[0] == 'L';
  if (isText(type.kind) && (descriptor == "Ljava/lang/CharSequence;" || descriptor == "Ljava/lang/Comparable;"))
    return true;
  return descriptor == naturalDescriptor(type) || descriptor == "Ljava/io/Serializable;" ||
         (type.kind == Kind::Class && descriptor == "Ljava/lang/reflect/Type;");
}

bool mayReceive(const OutputType& type, std::string_view descriptor) {
  if (type.kind == Kind::Void) return true;
  if (descriptor == "V") return false;
  if (type.kind == Kind::Object) return true;
  if (type.kind == Kind::Optional || type.kind == Kind::Custom) return mayReceive(*type.element, descriptor);
  if (descriptor.size() == 1) return Number::mayStore(descriptor[0], type);
  if (type.kind == Kind::Span) {
    if (descriptor.size() != 2) return isAboveArrays(descriptor);
    return descriptor[0] == '[' && hasSameBytes(type.element->kind, type.element->size, descriptor[1]);
  }
  if (descriptor[0] == '[') {
    if (type.kind == Kind::Array || type.kind == Kind::Set) return mayReceive(*type.element, descriptor.substr(1));
    return (type.kind == Kind::Bytes && descriptor == "[B") || (type.kind == Kind::Bits && descriptor == "[Z");
  }
  // These classes are final. Of any other, only the value can tell.
  if (descriptor == "Ljava/lang/String;") return isText(type.kind);
  if (descriptor == "Ljava/lang/Class;") return type.kind == Kind::Class;
  const char boxed = letterOfBox(descriptor);
  return boxed == '\0' || Number::mayStore(boxed, type);
}

bool converts(Thread& thread, const InputType& from, const JavaType& declared) {
  const JavaType to = declared.refined();
  if (from.kind == Kind::Void && (to.descriptor == "Ljava/lang/Void;")) return true;
  if (mayFit(from, to.descriptor)) return true;
  if (from.kind == Kind::Void || to.descriptor == "V") return false;
  if (from.kind == Kind::Optional || (from.kind == Kind::Custom && from.javaClass == nullptr)) {
    return converts(thread, *from.element, to);
  }
  if (const std::string_view content = contentOfOptional(to.descriptor); !content.empty()) {
    return converts(thread, from, content.size() == 1 ? JavaType{content, to.user} : to.argument(0));
  }
  if (to.isPrimitive() || isNumber(from.kind)) return false;
  if (from.kind == Kind::Custom) return to.accepts(thread, classOfConverter(thread, from.javaClass, to.user));
  if (from.kind == Kind::Array && isAboveArrays(to.descriptor)) return converts(thread, *from.element, to.argument(0));
  if (from.element != nullptr || from.kind == Kind::Bits || from.kind == Kind::Bytes)
    return containerConverts(thread, from, to);
  const RuntimeClass* type = to.tryResolveClass(thread);
  if (type == nullptr) return false;
  if (from.kind == Kind::Record) return isRecordClass(*type) && componentsOf(*type).size() == from.members;
  if (from.kind != Kind::Function) return isText(from.kind) && isEnumClass(*type);
  const std::vector<RuntimeMethod*> methods = functionalMethodsOf(*type);
  return !methods.empty() &&
         fitOfFunction(thread, *from.signature, genericTypesOf(*methods[0], *type, to.arguments())) != Fit::None;
}

bool converts(Thread& thread, const JavaType& declared, const OutputType& to) {
  const JavaType from = declared.refined();
  if (!mayReceive(to, from.descriptor)) return false;
  if (to.kind == Kind::Void || to.kind == Kind::Object || to.kind == Kind::Span) return true;
  if (from.isPrimitive() || from.descriptor == kObjectDescriptor) return true;
  if (to.kind == Kind::Optional) {
    const std::string_view content = contentOfOptional(from.descriptor);
    if (content.empty()) return converts(thread, from, *to.element);
    return converts(thread, content.size() == 1 ? JavaType{content, from.user} : from.argument(0), *to.element);
  }
  if (to.kind == Kind::Custom && to.javaClass == nullptr) return converts(thread, from, *to.element);
  if (from.isArray()) return to.element == nullptr || converts(thread, from.component(), *to.element);
  const RuntimeClass* type = from.tryResolveClass(thread);
  if (type == nullptr) return false;
  switch (to.kind) {
    case Kind::Utf8:
    case Kind::Utf16:
      return isRelated(*type, bootClass(thread, "java/lang/String")) || inheritsFromJdk(*type, "java/lang/Enum");
    case Kind::Class: return isRelated(*type, bootClass(thread, "java/lang/Class"));
    case Kind::Loader: return isRelated(*type, bootClass(thread, "java/lang/ClassLoader"));
    case Kind::Bytes: return isAboveArrays(from.descriptor);
    case Kind::Bits: return isAboveArrays(from.descriptor) || inheritsFromJdk(*type, "java/lang/Iterable");
    case Kind::Array:
    case Kind::Set:
    case Kind::Map: return containerReceives(thread, from, *type, to);
    case Kind::Record:
      return isRecordClass(*type) ? componentsOf(*type).size() == to.members : type->flags.isAbstract();
    case Kind::Custom: return isRelated(*type, classOfConverter(thread, to.javaClass, from.user));
    case Kind::Function: {
      const std::vector<RuntimeMethod*> methods = functionalMethodsOf(*type);
      return methods.empty() ? !type->allInterfaces.empty()
                             : parameterTypes(methods[0]->descriptor()).size() == to.members;
    }
    default: return letterOfBox(from.descriptor) != '\0' || isAboveBox(from.descriptor, 'I');
  }
}

Fit fitOfFunction(Thread& thread, const detail::Signature& function, const GenericMethod& method) {
  if (function.parameters.size() != method.parameters.size()) return Fit::None;
  for (std::size_t index = 0; index < method.parameters.size(); ++index) {
    if (!converts(thread, JavaType::of(method.parameters[index]), *function.parameters[index])) return Fit::None;
  }
  const InputType& result = *function.result;
  if (method.result.descriptor == "V") return result.kind == Kind::Void ? Fit::Strict : Fit::Narrowed;
  if (!converts(thread, result, JavaType::of(method.result))) return Fit::None;
  return !isNumber(result.kind) || method.result.descriptor[0] == letterOf(result) ? Fit::Strict : Fit::Boxed;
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
    case Kind::Span: return concat("std::span<", describeOutput(*type.element), '>');
    case Kind::Set: return concat("std::set<", describeOutput(*type.element), '>');
    case Kind::Map: return concat("std::map<", describeOutput(*type.key), ", ", describeOutput(*type.element), '>');
    case Kind::Record: return concat("struct of ", type.members, " members");
    case Kind::Function: return concat("std::function of ", type.members, " parameters");
    case Kind::Custom:
      return "Converter from " + (type.javaClass != nullptr ? type.javaClass : describeOutput(*type.element));
    default: return "void";
  }
}

std::string describeInputType(const InputType& type) {
  switch (type.kind) {
    case Kind::Void: return "void";
    case Kind::Null: return "null";
    case Kind::Set: return "set";
    case Kind::Map: return "map";
    case Kind::Record: return concat("struct of ", type.members, " members");
    case Kind::Array: return describeInputType(*type.element) + "[]";
    case Kind::Custom: return type.javaClass != nullptr ? type.javaClass : describeInputType(*type.element);
    case Kind::Function: {
      std::string parameters;
      for (const OutputType* each : type.signature->parameters)
        parameters += concat(parameters.empty() ? "" : ", ", describeOutput(*each));
      return concat("function (", parameters, ") -> ", describeInputType(*type.signature->result));
    }
    default: return sourceName(naturalDescriptor(type));
  }
}

}  // namespace classload::vm
