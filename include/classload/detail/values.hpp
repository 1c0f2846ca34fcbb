#pragma once

#include <classload/bytes.hpp>
#include <classload/conversion.hpp>

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace classload {
class Class;
class ClassLoader;
class Object;
}  // namespace classload

/// @cond
// Not for hosts. The handles' templates only describe their C++ values with this, and the library converts them.
namespace classload::detail {

enum class Kind : std::uint8_t {
  Void,
  Null,
  Boolean,
  Character,
  Signed,
  Unsigned,
  Floating,
  Utf8,
  Utf16,
  Bytes,
  Bits,
  Object,
  Class,
  Loader,
  Optional,
  Array,
  Span,  // of a Java array itself
  Set,
  Map,
  Record,
  Function,
  Custom,  // by a Converter
};

struct Input;
struct Output;
struct OutputType;
struct InputType;
struct Native;

// What a function takes from Java and gives to it.
struct Signature {
  std::span<const OutputType* const> parameters;
  const InputType* result;
};

// Takes the parts of a value in turn: a set's elements, a map's keys and values, a record's members, a converted value.
class CLASSLOAD_API Sink {
 public:
  virtual void put(const Input& part) = 0;
  // The class that the Converter names.
  virtual const Class& javaClass() = 0;

 protected:
  ~Sink() = default;
};

// Gives those parts in turn.
class CLASSLOAD_API Source {
 public:
  virtual void get(const Output& part) = 0;

 protected:
  ~Source() = default;
};

// A C++ type whose values go to Java.
struct InputType {
  Kind kind;
  std::size_t size;
  // Of a container or an optional; a map's value; what a Converter makes.
  const InputType* element = nullptr;
  Input (*view)(const void* value) = nullptr;
  const InputType* key = nullptr;
  void (*give)(const void* value, Sink& sink) = nullptr;
  std::size_t members = 0;
  const char* javaClass = nullptr;
  // Of a function: its signature, and a copy of it.
  const Signature* signature = nullptr;
  Native (*copy)(const void* value) = nullptr;
};

// A view of a value. Text and arrays have their contents in `data`. An empty optional is of kind Null, with length 1.
struct Input {
  const InputType* type;
  const void* data;
  std::size_t length;
};

// A C++ type whose values come from Java.
struct OutputType {
  Kind kind;
  std::size_t size;
  const OutputType* element = nullptr;
  // Gives a vector or an optional so many elements, and returns the first one's address.
  void* (*fill)(void* value, std::size_t length) = nullptr;
  const OutputType* key = nullptr;
  // Builds a value of so many elements or entries from its parts. Returns how many it holds.
  std::size_t (*take)(void* value, std::size_t count, Source& source) = nullptr;
  // A record's members; a function's parameters.
  std::size_t members = 0;
  const char* javaClass = nullptr;
  // Points a span at `length` elements, or a std::function at a JavaFunction.
  void (*point)(void* value, void* target, std::size_t length) = nullptr;
};

struct Output {
  const OutputType* type;
  void* value;
};

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;

template <class T>
concept HasConverter = requires {
  &Converter<T>::toJava;
}
|| requires { &Converter<T>::fromJava; };
template <class T>
concept NamesJavaClass = requires {
  Converter<T>::javaClass;
};
// By their members, so that this header need not include theirs. A multiset's insert() returns no pair.
template <class T>
concept HasUniqueKeys = requires(T& container) {
  typename T::key_type;
  container.insert(*container.begin()).second;
};
template <class T>
using FunctionFor = decltype(std::function(std::declval<std::decay_t<T>>()));

template <class T>
constexpr Kind kindOf() {
  if constexpr (std::is_void_v<T>) {
    return Kind::Void;
  } else if constexpr (HasConverter<T>) {
    return Kind::Custom;
  } else if constexpr (requires { Record<T>::members; }) {
    return Kind::Record;
  } else if constexpr (std::is_null_pointer_v<T> || std::same_as<T, std::nullopt_t>) {
    return Kind::Null;
  } else if constexpr (std::same_as<T, bool>) {
    return Kind::Boolean;
  } else if constexpr (std::same_as<T, char> || std::same_as<T, char16_t>) {
    return Kind::Character;
  } else if constexpr (std::same_as<T, std::byte>) {
    return Kind::Unsigned;
  } else if constexpr (std::integral<T> &&
                       sizeof(std::conditional_t<std::integral<T>, T, char>) <= sizeof(std::int64_t)) {
    return std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned;
  } else if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
    return Kind::Floating;
  } else if constexpr (std::convertible_to<const T&, std::string_view>) {
    return Kind::Utf8;
  } else if constexpr (std::convertible_to<const T&, std::u16string_view>) {
    return Kind::Utf16;
  } else if constexpr (std::same_as<T, Bytes>) {
    return Kind::Bytes;
  } else if constexpr (std::same_as<T, std::vector<bool>>) {
    return Kind::Bits;
  } else if constexpr (std::same_as<T, Object>) {
    return Kind::Object;
  } else if constexpr (std::same_as<T, Class>) {
    return Kind::Class;
  } else if constexpr (std::convertible_to<const T&, std::shared_ptr<const ClassLoader>>) {
    return Kind::Loader;
  } else if constexpr (kIsOptional<T>) {
    return Kind::Optional;
  } else if constexpr (requires(const T& array) { std::span(array); }) {
    return Kind::Array;
  } else if constexpr (HasUniqueKeys<T>) {
    return requires { typename T::mapped_type; }
    ? Kind::Map : Kind::Set;
  } else {
    static_assert(
        requires { typename FunctionFor<T>; },
        "this C++ type has no counterpart in Java. Specialize classload::Record or classload::Converter for it. A "
        "lambda must name the types of its parameters");
    return Kind::Function;
  }
}

}  // namespace classload::detail
/// @endcond
