#include "api/callbacks/bound_function.hpp"

#include "api/values/from_java.hpp"
#include "api/values/to_java.hpp"
#include "base/errors.hpp"
#include "classfile/descriptor.hpp"
#include "runtime/strings.hpp"

namespace classload::vm {

/// The host's function runs in a SafeRegion, which lasts from reading its arguments to setting its result.
class BoundFunction::Call final : public detail::NativeFrame {
 public:
  Call(Thread& thread, const BoundFunction& bound, const Slot* slots) : thread_(thread), bound_(bound), slots_(slots) {}

  void readArguments(std::initializer_list<detail::Output> arguments) override {
    convertArguments(arguments.begin());
    safe_.emplace(thread_);
  }

  void setResult(const detail::Input& result) override {
    if (bound_.isResultPlain_) {
      result_ = slotOfNumber(result.data, result.type->size);
    } else {
      convertResult(result);
    }
  }

  Slot result() const { return result_; }

 private:
  void convertArguments(const detail::Output* output) {
    const RuntimeMethod& method = *bound_.method_;
    if (bound_.takesReceiver_)
      fromJava(thread_, {slots_[0], 'L'}, *output++, [&] { return method.describe() + ", receiver"; });
    const Slot* slot = slots_ + bound_.firstArgument_;
    std::size_t number = 0;
    for (const GenericType& parameter : bound_.types_.parameters) {
      const char letter = parameter.descriptor[0];
      ++number;
      // A null argument is the Java caller's mistake, so it gets the exception that a Java method would throw.
      if (isReference(letter) && slot->as<Ref>() == nullptr && !takesNull(*output->type)) {
        throwJava("java.lang.NullPointerException", concat("argument ", number, " of ", method.describe(), " is null"));
      }
      if (crossesAsItIs(*output->type, letter)) {
        storeNumber(output->value, output->type->size, *slot);
      } else if (output->type->kind == detail::Kind::Utf8 && slot->as<Ref>()->type().name == "java/lang/String") {
        *static_cast<std::string*>(output->value) = toUtf8(slot->as<Ref>());
      } else {
        fromJava(thread_, {*slot, letter, &parameter}, *output,
                 [&] { return concat(method.describe(), ", argument ", number); });
      }
      ++output;
      slot += slotsOf(letter);
    }
  }

  [[gnu::noinline]] void convertResult(const detail::Input& result) {
    const RuntimeMethod& method = *bound_.method_;
    const std::string_view descriptor = returnType(method.descriptor());
    if (descriptor == "V") return;
    const RunningRegion running(thread_);
    result_ = toJava(thread_, result, {descriptor, *method.owner, nullptr, &bound_.types_.result},
                     [&] { return method.describe() + ", result"; });
  }

  Thread& thread_;
  const BoundFunction& bound_;
  const Slot* slots_;
  Slot result_{};
  std::optional<SafeRegion> safe_;
};

BoundFunction::BoundFunction(detail::Native function, const RuntimeMethod& method, GenericMethod types,
                             bool takesReceiver)
    : function_(std::move(function)),
      method_(&method),
      types_(std::move(types)),
      takesReceiver_(takesReceiver),
      isResultPlain_(crossesAsItIs(*function_.signature->result, types_.result.descriptor[0])),
      firstArgument_(method.flags().isStatic() ? 0 : 1) {
  const detail::Signature& signature = *function_.signature;
  bool isPlain = !takesReceiver && (isResultPlain_ || types_.result.descriptor == "V");
  for (std::size_t index = 0; isPlain && index < types_.parameters.size(); ++index) {
    isPlain = crossesAsItIs(*signature.parameters[index], types_.parameters[index].descriptor[0]);
  }
  if (isPlain) onSlots_ = {function_.runOnSlots, function_.function.get()};
}

Slot BoundFunction::call(Thread& thread, const Slot* arguments) const {
  if (onSlots_.run != nullptr) {
    const SafeRegion safe(thread);
    return {onSlots_.run(onSlots_.function, &arguments[firstArgument_].bits)};
  }
  Call call(thread, *this, arguments);
  function_.run(function_.function.get(), call);
  return call.result();
}

bool fitsExactly(std::span<const detail::OutputType* const> parameters, const RuntimeMethod& method) {
  auto own = parameters.end() - static_cast<std::ptrdiff_t>(parameterTypes(method.descriptor()).size());
  for (const std::string_view parameter : parameterTypes(method.descriptor())) {
    const detail::OutputType& type = **own++;
    const bool isExact =
        isNumber(type.kind) ? letterOf({type.kind, type.size}) == parameter[0] : isReference(parameter[0]);
    if (!isExact) return false;
  }
  return true;
}

}  // namespace classload::vm
