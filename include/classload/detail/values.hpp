#pragma once

#include <classload/bytes.hpp>

#include <concepts>
#include <cstdint>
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
};

struct Input;

// A C++ type whose values go to Java.
struct InputType {
  Kind kind;
  std::size_t size;
  const InputType* element;
  Input (*view)(const void* value);
};

// A view of a value. Text and arrays have their contents in `data`, and an empty optional is of kind Null.
struct Input {
  const InputType* type;
  const void* data;
  std::size_t length;
};

// A C++ type whose values come from Java.
struct OutputType {
  Kind kind;
  std::size_t size;
  const OutputType* element;
  // Gives a vector or an optional so many elements, and returns the first one's address.
  void* (*fill)(void* value, std::size_t length);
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
constexpr Kind kindOf() {
  if constexpr (std::is_void_v<T>) {
    return Kind::Void;
  } else if constexpr (std::is_null_pointer_v<T> || std::same_as<T, std::nullopt_t>) {
    return Kind::Null;
  } else if constexpr (std::same_as<T, bool>) {
    return Kind::Boolean;
  } else if constexpr (std::same_as<T, char> || std::same_as<T, char16_t>) {
    return Kind::Character;
  } else if constexpr (std::integral<T> && sizeof(T) <= sizeof(std::int64_t)) {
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
  } else {
    static_assert(
        requires(const T& array) { std::span(array); }, "this C++ type has no counterpart in Java");
    return Kind::Array;
  }
}

template <class T>
Input inputOf(const T& value);

template <class T>
Input viewAs(const void* value) {
  return inputOf(*static_cast<const T*>(value));
}

template <class T>
constexpr InputType describeInput();
template <class T>
inline constexpr InputType kInputType = describeInput<T>();

template <class T>
constexpr InputType describeInput() {
  constexpr Kind kKind = kindOf<T>();
  if constexpr (kKind == Kind::Void) {
    return {kKind, 0, nullptr, nullptr};
  } else if constexpr (kKind == Kind::Array || kKind == Kind::Optional) {
    return {kKind, sizeof(T), &kInputType<std::remove_cv_t<typename T::value_type>>, viewAs<T>};
  } else {
    return {kKind, sizeof(T), nullptr, viewAs<T>};
  }
}

template <class T>
Input inputOf(const T& value) {
  constexpr Kind kKind = kindOf<T>();
  [[maybe_unused]] constexpr Input kNull{&kInputType<std::nullptr_t>, nullptr, 0};
  if constexpr (kKind == Kind::Optional) {
    return value ? inputOf(*value) : kNull;
  } else if constexpr (kKind == Kind::Loader) {
    return value ? Input{&kInputType<T>, static_cast<const ClassLoader*>(value.get()), 0} : kNull;
  } else if constexpr (kKind == Kind::Utf8 || kKind == Kind::Utf16) {
    if constexpr (std::is_pointer_v<T>) {
      if (value == nullptr) return kNull;
    }
    using View = std::conditional_t<kKind == Kind::Utf8, std::string_view, std::u16string_view>;
    const View text = value;
    return {&kInputType<View>, text.data(), text.size()};
  } else if constexpr (kKind == Kind::Bytes) {
    return inputOf(value.span());
  } else if constexpr (std::is_array_v<T>) {
    return inputOf(std::span(value));
  } else if constexpr (kKind == Kind::Array) {
    return {&kInputType<T>, value.data(), value.size()};
  } else {
    return {&kInputType<T>, &value, 0};
  }
}

template <class T>
void* fill(void* value, [[maybe_unused]] std::size_t length) {
  T& container = *static_cast<T*>(value);
  if constexpr (kIsOptional<T>) {
    return &container.emplace();
  } else {
    container.resize(length);
    return container.data();
  }
}

template <class T>
constexpr OutputType describeOutput();
template <class T>
inline constexpr OutputType kOutputType = describeOutput<T>();

template <class T>
constexpr OutputType describeOutput() {
  constexpr Kind kKind = kindOf<T>();
  static_assert(kKind != Kind::Null, "null needs a std::optional");
  static_assert(kKind != Kind::Utf8 || std::same_as<T, std::string>, "text comes back as a std::string");
  static_assert(kKind != Kind::Utf16 || std::same_as<T, std::u16string>, "text comes back as a std::u16string");
  static_assert(kKind != Kind::Loader || std::same_as<T, std::shared_ptr<ClassLoader>>,
                "a loader comes back as a std::shared_ptr<ClassLoader>");
  if constexpr (kKind == Kind::Void) {
    return {kKind, 0, nullptr, nullptr};
  } else if constexpr (kKind == Kind::Array || kKind == Kind::Optional) {
    return {kKind, sizeof(T), &kOutputType<typename T::value_type>, fill<T>};
  } else {
    return {kKind, sizeof(T), nullptr, nullptr};
  }
}

// The T that `produce` writes to the Output that it is given.
template <class T, class Produce>
T receive(Produce produce) {
  if constexpr (std::is_void_v<T>) {
    produce(Output{&kOutputType<void>, nullptr});
  } else {
    T value{};
    produce(Output{&kOutputType<T>, &value});
    return value;
  }
}

}  // namespace classload::detail
/// @endcond
