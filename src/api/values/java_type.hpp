#pragma once

#include <classload/detail/values.hpp>

#include "api/values/generic_types.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

inline constexpr std::string_view kObjectDescriptor = "Ljava/lang/Object;";

/// The type of a parameter, a field or an element. Its class is loaded only when a value might be one of it.
struct JavaType {
  std::string_view descriptor;
  /// The class whose loader gives the descriptor its meaning.
  const RuntimeClass& user;
  /// Where to remember the class; may be null.
  std::atomic<RuntimeClass*>* cache = nullptr;
  /// What its generic signature says, which may name a subtype; may be null.
  const GenericType* generic = nullptr;

  static JavaType of(const GenericType& type) { return {type.descriptor, *type.user, nullptr, &type}; }

  bool isPrimitive() const { return descriptor.size() == 1; }
  bool isArray() const { return descriptor[0] == '['; }
  RuntimeClass& resolve(Thread& thread) const;
  /// Null for a primitive type, an array, and a class that is missing.
  RuntimeClass* tryResolveClass(Thread& thread) const;
  /// Whether it is `type` or a supertype of that.
  bool accepts(Thread& thread, const RuntimeClass& type) const;

  /// The type that its generic signature names.
  JavaType refined() const { return generic != nullptr ? of(*generic) : *this; }
  /// Object if it has no such argument.
  JavaType argument(std::size_t index) const;
  const std::vector<GenericType>& arguments() const;
  /// Of an array.
  JavaType component() const;
};

/// Whether every array is an instance of the class with this descriptor.
bool isAboveArrays(std::string_view descriptor);
bool isEnumClass(const RuntimeClass& type);
bool isRecordClass(const RuntimeClass& type);
/// The fields of a record's components, in order. Empty for any other class.
std::vector<RuntimeField*> componentsOf(const RuntimeClass& record);

/// The collection class that a C++ container of this kind becomes where `type` is wanted, or null.
RuntimeClass* collectionFor(Thread& thread, detail::Kind kind, const JavaType& type);
/// The descriptor of what `java.util.Optional` or one of its three siblings holds; empty for any other type.
std::string_view contentOfOptional(std::string_view descriptor);
/// The class that a Converter names, as `user` or else the host's call sees it. Throws NoClassDefFoundError.
RuntimeClass& classOfConverter(Thread& thread, std::string_view binaryName, const RuntimeClass& user);

/// "an int", "a java.util.List".
std::string withArticle(std::string_view name);

}  // namespace classload::vm
