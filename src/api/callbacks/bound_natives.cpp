#include "api/callbacks/bound_natives.hpp"

#include "api/callbacks/bound_function.hpp"
#include "api/members.hpp"
#include "api/values/type_fit.hpp"
#include "base/text.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

bool takesReceiver(const detail::Signature& function, const RuntimeMethod& method) {
  return !method.flags().isStatic() && function.parameters.size() == parameterTypes(method.descriptor()).size() + 1;
}

bool fitsNative(Thread& thread, const detail::Signature& function, const RuntimeMethod& method) {
  const ParameterTypes parameters(method.descriptor());
  auto own = function.parameters.begin();
  if (takesReceiver(function, method)) {
    if (!mayReceive(**own++, method.owner->descriptor())) return false;
  } else if (function.parameters.size() != parameters.size()) {
    return false;
  }
  const GenericMethod types = genericTypesOf(method, *method.owner);
  for (const GenericType& parameter : types.parameters) {
    // Where the descriptor is enough, no class is loaded.
    const detail::OutputType& type = **own++;
    if (type.kind < detail::Kind::Set ? !mayReceive(type, parameter.descriptor)
                                      : !converts(thread, JavaType::of(parameter), type))
      return false;
  }
  return mayFit(*function.result, returnType(method.descriptor())) ||
         converts(thread, *function.result, JavaType::of(types.result));
}

Slot runBound(Thread& thread, const Executable& self, Slot* arguments) {
  return static_cast<const BoundFunction*>(self.binding.data)->call(thread, arguments);
}

}  // namespace

void bindNative(Thread& thread, RuntimeClass& type, std::string_view name, detail::Native& native) {
  const MethodName wanted(name);
  if (!native.function) throw Error(concat("the function for ", wanted.describeIn(type), " is null"));
  if (type.isJdkCode) throw Error(concat(wanted.describeIn(type), " cannot be bound: its class is the JDK's"));
  const detail::Signature& signature = *native.signature;
  std::vector<RuntimeMethod*> natives;
  std::vector<RuntimeMethod*> fitting;
  for (RuntimeMethod& method : type.methods) {
    if (!method.flags().isNative()) continue;
    natives.push_back(&method);
    if (wanted.matches(method) && fitsNative(thread, signature, method)) fitting.push_back(&method);
  }
  if (fitting.empty()) {
    throw NoSuchMethodError(wanted.describeIn(type),
                            natives.empty()
                                ? "the class declares no native method"
                                : listMethods("no native method has that name and fits the function:", natives));
  }
  preferThose(fitting,
              [&](const RuntimeMethod& method) { return mayFit(*signature.result, returnType(method.descriptor())); });
  preferThose(fitting, [&](const RuntimeMethod& method) { return fitsExactly(signature.parameters, method); });
  if (fitting.size() > 1) {
    throw Error(listMethods(wanted.describeIn(type) + " is ambiguous; add the descriptor of one of:", fitting));
  }
  RuntimeMethod& method = *fitting.front();
  const BoundFunction& bound = type.space->arena().make<BoundFunction>(
      std::move(native), method, genericTypesOf(method, type), takesReceiver(signature, method));
  bindMethod(method,
             {.function = runBound,
              .data = &bound,
              .host = method.flags().isStatic() && !method.flags().isSynchronized() ? bound.onSlots() : nullptr});
}

}  // namespace classload::vm
