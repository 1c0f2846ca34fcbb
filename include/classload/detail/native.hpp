#pragma once

#include <classload/detail/values.hpp>

#include <functional>
#include <initializer_list>
#include <tuple>

/// @cond
// Not for hosts: how Class::bindNative wraps a C++ function.
namespace classload::detail {

// One call of a bound function.
class CLASSLOAD_API NativeFrame {
 public:
  virtual void readArguments(std::initializer_list<Output> arguments) = 0;
  virtual void setResult(Input result) = 0;

 protected:
  ~NativeFrame() = default;
};

struct Native {
  std::vector<const OutputType*> parameters;
  const InputType* result;
  std::function<void(NativeFrame&)> run;
};

// What holds an argument for the length of the call.
template <class Parameter, class Plain = std::remove_cvref_t<Parameter>>
using Stored = std::conditional_t<std::same_as<Plain, std::string_view>, std::string, Plain>;

template <class Result, class... Parameters>
Native nativeOf(std::function<Result(Parameters...)> function) {
  Native native{{&kOutputType<Stored<Parameters>>...}, &kInputType<std::remove_cvref_t<Result>>, {}};
  if (!function) return native;
  native.run = [function = std::move(function)](NativeFrame& frame) {
    const auto callWith = [&](Stored<Parameters>&... values) {
      frame.readArguments({Output{&kOutputType<Stored<Parameters>>, &values}...});
      if constexpr (std::is_void_v<Result>) {
        function(static_cast<Parameters&&>(values)...);
      } else {
        frame.setResult(inputOf(function(static_cast<Parameters&&>(values)...)));
      }
    };
    std::tuple<Stored<Parameters>...> values;
    std::apply(callWith, values);
  };
  return native;
}

}  // namespace classload::detail
/// @endcond
