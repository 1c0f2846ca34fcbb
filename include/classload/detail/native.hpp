#pragma once

#include <classload/detail/outputs.hpp>

#include <array>
#include <bit>
#include <utility>

/// @cond
// Not for hosts: how a C++ function is wrapped for Java to call.
namespace classload::detail {

// One call of a function.
class CLASSLOAD_API NativeFrame {
 public:
  // Between these two, the function runs as host code.
  virtual void readArguments(std::initializer_list<Output> arguments) = 0;
  virtual void setResult(const Input& result) = 0;

 protected:
  ~NativeFrame() = default;
};

struct Native {
  const Signature* signature = nullptr;
  // Null for a null function.
  std::shared_ptr<void> function{};
  void (*run)(void* function, NativeFrame& frame) = nullptr;
  // The same for a function of plain numbers, on Java's own slots. Null for any other.
  std::uint64_t (*runOnSlots)(void* function, const std::uint64_t* slots) = nullptr;
};

// What holds an argument for the length of the call.
template <class Parameter, class Plain = std::remove_cvref_t<Parameter>>
using Stored = std::conditional_t<std::same_as<Plain, std::string_view>, std::string, Plain>;

// An int, a long, a float or a double. Its bits are in one slot, and a wide one leaves the next slot unused.
template <class T>
concept PlainNumber = (kindOf<T>() == Kind::Signed || kindOf<T>() == Kind::Floating) && sizeof(T) >= 4;
template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

template <class Function, class Shape = FunctionFor<Function>>
struct Wrapper;

template <class Function, class Result, class... Parameters>
struct Wrapper<Function, std::function<Result(Parameters...)>> {
  static constexpr std::array<const OutputType*, sizeof...(Parameters)> kParameters{
      &kOutputType<Stored<Parameters>>...};
  static constexpr Signature kSignature{kParameters, &kInputType<std::remove_cvref_t<Result>>};

  static void run(void* function, NativeFrame& frame) {
    const auto callWith = [&](Stored<Parameters>&... values) {
      frame.readArguments({Output{&kOutputType<Stored<Parameters>>, std::addressof(values)}...});
      if constexpr (std::is_void_v<Result>) {
        (*static_cast<Function*>(function))(static_cast<Parameters&&>(values)...);
      } else {
        frame.setResult(inputOf((*static_cast<Function*>(function))(static_cast<Parameters&&>(values)...)));
      }
    };
    std::tuple<Stored<Parameters>...> values;
    std::apply(callWith, values);
  }

  static constexpr bool kIsPlain =
      (std::is_void_v<Result> || PlainNumber<std::remove_cvref_t<Result>>)&&(PlainNumber<Stored<Parameters>> && ...);

  static std::uint64_t runOnSlots(void* function, [[maybe_unused]] const std::uint64_t* slots) {
    std::tuple<Stored<Parameters>...> values{std::bit_cast<Stored<Parameters>>(
        static_cast<BitsOf<Stored<Parameters>>>(*std::exchange(slots, slots + sizeof(Stored<Parameters>) / 4)))...};
    const auto callWith = [&](Stored<Parameters>&... each) {
      return (*static_cast<Function*>(function))(static_cast<Parameters&&>(each)...);
    };
    if constexpr (std::is_void_v<Result>) {
      std::apply(callWith, values);
      return 0;
    } else {
      return std::bit_cast<BitsOf<Result>>(std::apply(callWith, values));
    }
  }
};

template <class Function>
Native nativeOf(Function function) {
  Native native{&Wrapper<Function>::kSignature, nullptr, Wrapper<Function>::run};
  if constexpr (std::is_pointer_v<Function> || std::same_as<Function, FunctionFor<Function>>) {
    if (!function) return native;
  }
  if constexpr (Wrapper<Function>::kIsPlain) native.runOnSlots = Wrapper<Function>::runOnSlots;
  native.function = std::make_shared<Function>(std::move(function));
  return native;
}

template <class Function>
constexpr InputType describeFunction() {
  InputType type{Kind::Function, sizeof(std::decay_t<Function>)};
  type.signature = &Wrapper<std::decay_t<Function>>::kSignature;
  if constexpr (std::is_function_v<Function>) {
    type.copy = [](const void* value) { return nativeOf(reinterpret_cast<Function*>(const_cast<void*>(value))); };
  } else {
    type.view = viewAs<Function>;
    type.copy = [](const void* value) { return nativeOf(*static_cast<const Function*>(value)); };
  }
  return type;
}

}  // namespace classload::detail
/// @endcond
