#pragma once

#include <classload/detail/inputs.hpp>

#include <initializer_list>

/// @cond
// Not for hosts: the descriptions of C++ values that come from Java.
namespace classload::detail {

template <class T>
constexpr OutputType describeOutput();
template <class T>
inline constexpr OutputType kOutputType = describeOutput<T>();

template <class T>
inline constexpr bool kIsSpan = false;
template <class T>
inline constexpr bool kIsSpan<std::span<T>> = true;
template <class T>
inline constexpr bool kIsSpan<std::optional<T>> = kIsSpan<T>;

// For a value that outlives the call that it comes from.
template <class T>
constexpr const OutputType* lastingType() {
  static_assert(!kIsSpan<T>, "only a parameter of a function that Java calls can be a std::span");
  return &kOutputType<T>;
}

// The T that `produce` writes to the Output that it is given.
template <class T, class Produce>
T receive(Produce produce) {
  if constexpr (std::is_void_v<T>) {
    produce(Output{&kOutputType<T>, nullptr});
  } else {
    T value{};
    produce(Output{lastingType<T>(), std::addressof(value)});
    return value;
  }
}

// The method of a Java functional object.
class CLASSLOAD_API JavaFunction {
 public:
  virtual void invoke(std::initializer_list<Input> arguments, Output result) const = 0;

 protected:
  ~JavaFunction() = default;
};

template <class Result, class... Parameters>
constexpr void describeJavaFunction(OutputType& type, std::function<Result(Parameters...)>* /*tag*/) {
  type.members = sizeof...(Parameters);
  type.point = [](void* value, void* target, std::size_t /*length*/) {
    *static_cast<std::function<Result(Parameters...)>*>(value) =
        [function = *static_cast<std::shared_ptr<const JavaFunction>*>(target)](Parameters... arguments) {
          return receive<Result>([&](Output result) { function->invoke({inputOf(arguments)...}, result); });
        };
  };
}

template <class T>
void* fill(void* value, [[maybe_unused]] std::size_t length) {
  T& container = *static_cast<T*>(value);
  if constexpr (kIsOptional<T>) {
    return std::addressof(container.emplace());
  } else {
    container.resize(length);
    return container.data();
  }
}

template <class T>
T next(Source& source) {
  return receive<T>([&](Output part) { source.get(part); });
}

template <class Result, class Parameter>
std::remove_cvref_t<Parameter> parameterOf(Result (*function)(Parameter));
template <class T>
using ConvertedFrom = decltype(parameterOf(&Converter<T>::fromJava));

template <class T>
std::size_t take(void* address, [[maybe_unused]] std::size_t count, Source& source) {
  T& value = *static_cast<T*>(address);
  if constexpr (kindOf<T>() == Kind::Custom) {
    value = Converter<T>::fromJava(next<ConvertedFrom<T>>(source));
    return count;
  } else if constexpr (kindOf<T>() == Kind::Record) {
    const auto read = [&]<class Member>(Member& member) { member = next<Member>(source); };
    std::apply([&](auto... member) { (read(value.*member), ...); }, Record<T>::members);
    return count;
  } else {
    value.clear();
    for (; count > 0; --count) {
      auto key = next<typename T::key_type>(source);
      if constexpr (kindOf<T>() == Kind::Map) {
        value.emplace(std::move(key), next<typename T::mapped_type>(source));
      } else {
        value.insert(std::move(key));
      }
    }
    return value.size();
  }
}

template <class T>
constexpr OutputType describeOutput() {
  constexpr Kind kKind = kindOf<T>();
  static_assert(kKind != Kind::Null, "null needs a std::optional");
  static_assert(kKind != Kind::Utf8 || std::same_as<T, std::string>, "text comes back as a std::string");
  static_assert(kKind != Kind::Utf16 || std::same_as<T, std::u16string>, "text comes back as a std::u16string");
  static_assert(kKind != Kind::Loader || std::same_as<T, std::shared_ptr<ClassLoader>>,
                "a loader comes back as a std::shared_ptr<ClassLoader>");
  if constexpr (kKind == Kind::Void) {
    return {kKind, 0};
  } else {
    OutputType type{kKind, sizeof(T)};
    if constexpr (kKind == Kind::Optional) {
      type.element = &kOutputType<typename T::value_type>;
      type.fill = fill<T>;
    } else if constexpr (kIsSpan<T>) {
      type.kind = Kind::Span;
      type.element = &kOutputType<typename T::value_type>;
      type.point = [](void* value, void* target, std::size_t length) {
        *static_cast<T*>(value) = T(static_cast<typename T::pointer>(target), length);
      };
    } else if constexpr (kKind == Kind::Array) {
      type.element = lastingType<typename T::value_type>();
      type.fill = fill<T>;
    } else if constexpr (kKind == Kind::Set) {
      type.element = &kOutputType<typename T::key_type>;
    } else if constexpr (kKind == Kind::Map) {
      type.key = &kOutputType<typename T::key_type>;
      type.element = &kOutputType<typename T::mapped_type>;
    } else if constexpr (kKind == Kind::Record) {
      type.members = std::tuple_size_v<std::remove_cv_t<decltype(Record<T>::members)>>;
    } else if constexpr (kKind == Kind::Custom) {
      type.element = &kOutputType<ConvertedFrom<T>>;
      if constexpr (NamesJavaClass<T>) type.javaClass = Converter<T>::javaClass;
    } else if constexpr (kKind == Kind::Function) {
      static_assert(std::same_as<T, FunctionFor<T>>, "a Java function comes back as a std::function");
      describeJavaFunction(type, static_cast<T*>(nullptr));
    }
    if constexpr (kKind >= Kind::Set && kKind != Kind::Function) type.take = take<T>;
    return type;
  }
}

}  // namespace classload::detail
/// @endcond
