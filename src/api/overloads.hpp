#pragma once

#include "api/members.hpp"
#include "api/values/to_java.hpp"

namespace classload::vm {

/// The types that a method wants of its arguments. Its generic signature is read only if a value needs it.
class Parameters {
 public:
  /// With `spreads`, the last parameter is an array that takes any number of arguments. `known` may be null.
  Parameters(const RuntimeMethod& method, const RuntimeClass& receiver, bool spreads,
             const GenericMethod* known = nullptr);

  /// Those that the method declares.
  std::size_t size() const { return count_; }
  bool takes(std::size_t count) const;
  JavaType erasedTypeOf(std::size_t index) const;
  /// It lives as long as this object.
  JavaType typeFor(std::size_t index, const detail::Input& value);
  const GenericMethod& genericTypes();

 private:
  const RuntimeMethod& method_;
  const RuntimeClass& receiver_;
  std::size_t count_;
  bool spreads_;
  const GenericMethod* known_;
  std::optional<GenericMethod> read_;
};

bool isVariableArity(const RuntimeMethod& method);
/// Whether the last arguments have to be put into an array. `type` is the class that the method is called on.
bool spreadsArguments(Thread& thread, const RuntimeClass& type, const RuntimeMethod& method,
                      std::span<const detail::Input> arguments);

/// The overload that `arguments` fit best. Throws NoSuchMethodError, and Error if it is ambiguous.
RuntimeMethod& chooseMethod(Thread& thread, const RuntimeClass& type, const MethodName& name, Binds binds,
                            std::span<const detail::Input> arguments);

}  // namespace classload::vm
