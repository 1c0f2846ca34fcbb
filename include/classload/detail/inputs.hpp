#pragma once

#include <classload/detail/values.hpp>

#include <tuple>

/// @cond
// Not for hosts: the descriptions of C++ values that go to Java.
namespace classload::detail {

template <class T>
Input inputOf(const T& value);
template <class T>
constexpr InputType describeInput();
template <class Function>
constexpr InputType describeFunction();

template <class T>
inline constexpr InputType kInputType = describeInput<T>();

template <class T>
Input viewAs(const void* value) {
  return inputOf(*static_cast<const T*>(value));
}

template <class T>
decltype(auto) converted(const T& value, Sink& sink) {
  if constexpr (NamesJavaClass<T>) {
    return Converter<T>::toJava(value, sink.javaClass());
  } else {
    return Converter<T>::toJava(value);
  }
}

template <class T>
void give(const void* address, Sink& sink) {
  const T& value = *static_cast<const T*>(address);
  if constexpr (kindOf<T>() == Kind::Custom) {
    sink.put(inputOf(converted(value, sink)));
  } else if constexpr (kindOf<T>() == Kind::Record) {
    std::apply([&](auto... member) { (sink.put(inputOf(value.*member)), ...); }, Record<T>::members);
  } else if constexpr (kindOf<T>() == Kind::Map) {
    for (const auto& entry : value) sink.put(inputOf(entry.first)), sink.put(inputOf(entry.second));
  } else {
    for (const auto& element : value) sink.put(inputOf(element));
  }
}

template <class T>
constexpr InputType describeInput() {
  constexpr Kind kKind = kindOf<T>();
  if constexpr (kKind == Kind::Void) {
    return {kKind, 0};
  } else if constexpr (kKind == Kind::Function) {
    return describeFunction<T>();
  } else {
    InputType type{kKind, sizeof(T), nullptr, viewAs<T>};
    if constexpr (kKind == Kind::Array || kKind == Kind::Optional || kKind == Kind::Set) {
      type.element = &kInputType<std::remove_cv_t<typename T::value_type>>;
    } else if constexpr (kKind == Kind::Map) {
      type.key = &kInputType<typename T::key_type>;
      type.element = &kInputType<typename T::mapped_type>;
    } else if constexpr (kKind == Kind::Record) {
      type.members = std::tuple_size_v<std::remove_cv_t<decltype(Record<T>::members)>>;
    } else if constexpr (kKind == Kind::Custom) {
      type.element = &kInputType<std::remove_cvref_t<decltype(converted(std::declval<T>(), std::declval<Sink&>()))>>;
      if constexpr (NamesJavaClass<T>) type.javaClass = Converter<T>::javaClass;
    }
    if constexpr (kKind >= Kind::Set) type.give = give<T>;
    return type;
  }
}

template <class T>
Input inputOf(const T& value) {
  constexpr Kind kKind = kindOf<T>();
  [[maybe_unused]] constexpr Input kNull{&kInputType<std::nullptr_t>, nullptr, 0};
  [[maybe_unused]] constexpr Input kEmpty{&kInputType<std::nullptr_t>, nullptr, 1};
  if constexpr (kKind == Kind::Optional) {
    return value ? inputOf(*value) : kEmpty;
  } else if constexpr (std::same_as<T, std::nullopt_t>) {
    return kEmpty;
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
  } else if constexpr (kKind == Kind::Set || kKind == Kind::Map) {
    return {&kInputType<T>, &value, value.size()};
  } else if constexpr (std::is_function_v<T>) {
    return {&kInputType<T>, reinterpret_cast<const void*>(&value), 0};
  } else if constexpr (kKind == Kind::Function) {
    if constexpr (std::is_pointer_v<T> || std::same_as<T, FunctionFor<T>>) {
      if (!value) return kNull;
    }
    return {&kInputType<T>, &value, 0};
  } else {
    return {&kInputType<T>, std::addressof(value), 0};
  }
}

}  // namespace classload::detail
/// @endcond
