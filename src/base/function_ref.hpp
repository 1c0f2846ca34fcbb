#pragma once

#include <memory>
#include <type_traits>
#include <utility>

namespace classload::vm {

template <class Signature>
class FunctionRef;

/// A parameter that borrows a callable for the length of a call: no allocation, and no template at the callee.
template <class Result, class... Parameters>
class FunctionRef<Result(Parameters...)> {
 public:
  template <class Callable>
  requires std::is_invocable_r_v<Result, const Callable&, Parameters...> FunctionRef(
      const Callable& callable)  // NOLINT(google-explicit-constructor)
      : callable_(std::addressof(callable)), call_([](const void* target, Parameters... arguments) {
          return static_cast<Result>((*static_cast<const Callable*>(target))(std::forward<Parameters>(arguments)...));
        }) {}

  Result operator()(Parameters... arguments) const { return call_(callable_, std::forward<Parameters>(arguments)...); }

 private:
  const void* callable_;
  Result (*call_)(const void*, Parameters...);
};

}  // namespace classload::vm
