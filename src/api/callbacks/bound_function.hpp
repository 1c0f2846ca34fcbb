#pragma once

#include <classload/detail/native.hpp>

#include "api/values/generic_types.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// A host's function that runs in place of a Java method, with what is worked out once to convert its values.
class BoundFunction {
 public:
  /// The function must fit. Whoever keeps this object keeps the classes that `types` names; see addUsers().
  BoundFunction(detail::Native function, const RuntimeMethod& method, GenericMethod types, bool takesReceiver);

  /// `arguments` are laid out as the method's locals are.
  Slot call(Thread& thread, const Slot* arguments) const;
  /// Null unless all values cross as they are.
  const HostFunction* onSlots() const { return onSlots_.run != nullptr ? &onSlots_ : nullptr; }
  const GenericMethod& types() const { return types_; }

 private:
  class Call;

  detail::Native function_;
  const RuntimeMethod* method_;
  GenericMethod types_;
  bool takesReceiver_;
  HostFunction onSlots_;
  /// Whether the result is a number that needs no conversion.
  bool isResultPlain_;
  std::uint8_t firstArgument_;
};

/// Whether each number of the function is of the very type that the method has in its place.
bool fitsExactly(std::span<const detail::OutputType* const> parameters, const RuntimeMethod& method);

}  // namespace classload::vm
