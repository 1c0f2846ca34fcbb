#include "api/callbacks/bound_natives.hpp"

#include "api/access.hpp"
#include "api/members.hpp"
#include "api/values/from_java.hpp"
#include "api/values/to_java.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

bool takesReceiver(const detail::Native& native, const RuntimeMethod& method) {
  return !method.flags().isStatic() && native.parameters.size() == parameterTypes(method.descriptor()).size() + 1;
}

bool fits(const detail::Native& native, const RuntimeMethod& method) {
  const ParameterTypes parameters(method.descriptor());
  auto own = native.parameters.begin();
  if (takesReceiver(native, method)) {
    if (!mayReceive(**own++, method.owner->descriptor())) return false;
  } else if (native.parameters.size() != parameters.size()) {
    return false;
  }
  for (const std::string_view parameter : parameters) {
    if (!mayReceive(**own++, parameter)) return false;
  }
  return mayFit(*native.result, returnType(method.descriptor()));
}

/// Whether each number of the function is of the very type that the method has in its place.
bool fitsExactly(const detail::Native& native, const RuntimeMethod& method) {
  auto own = native.parameters.begin() + (takesReceiver(native, method) ? 1 : 0);
  for (const std::string_view parameter : parameterTypes(method.descriptor())) {
    const detail::OutputType& type = **own++;
    const bool isExact = isNumber(type.kind) ? letterOf({type.kind, type.size, nullptr, nullptr}) == parameter[0]
                                             : isReference(parameter[0]);
    if (!isExact) return false;
  }
  return true;
}

/// The host's function runs in a SafeRegion, and leaves it to read its arguments and to set its result.
class BoundFrame final : public detail::NativeFrame {
 public:
  BoundFrame(Thread& thread, const RuntimeMethod& method, const Slot* slots)
      : thread_(thread), method_(method), slots_(slots) {}

  void readArguments(std::initializer_list<detail::Output> arguments) override {
    if (arguments.size() == 0) return;
    const RunningRegion running(thread_);
    const ParameterTypes parameters(method_.descriptor());
    const detail::Output* output = arguments.begin();
    if (arguments.size() > parameters.size()) {
      fromJava(thread_, slots_[0], 'L', *output++, [&] { return "the receiver of " + method_.describe(); });
    }
    const Slot* slot = slots_ + (method_.flags().isStatic() ? 0 : 1);
    std::size_t number = 0;
    for (const std::string_view parameter : parameters) {
      ++number;
      const auto describePlace = [&] { return concat("argument ", number, " of ", method_.describe()); };
      const bool takesNull = output->type->kind == detail::Kind::Optional || output->type->kind == detail::Kind::Loader;
      // A null argument is the Java caller's mistake, so it gets the exception that a Java method would throw.
      if (isReference(parameter[0]) && slot->as<Ref>() == nullptr && !takesNull) {
        throwJava("java.lang.NullPointerException", describePlace() + " is null");
      }
      fromJava(thread_, *slot, parameter[0], *output++, describePlace);
      slot += slotsOf(parameter[0]);
    }
  }

  void setResult(detail::Input result) override {
    const RunningRegion running(thread_);
    result_ = toJava(thread_, result, {returnType(method_.descriptor()), *method_.owner},
                     [&] { return "the result of " + method_.describe(); });
  }

  Slot result() const { return result_; }

 private:
  Thread& thread_;
  const RuntimeMethod& method_;
  const Slot* slots_;
  Slot result_{};
};

Slot runBound(Thread& thread, const Executable& self, Slot* arguments) {
  BoundFrame frame(thread, *self.method, arguments);
  outside(thread, [&] { static_cast<const detail::Native*>(self.binding.data)->run(frame); });
  return frame.result();
}

}  // namespace

void bindNative(RuntimeClass& type, std::string_view name, detail::Native& native) {
  const MethodName wanted(name);
  if (!native.run) throw Error(concat("the function for ", wanted.describeIn(type), " is null"));
  if (type.isJdkCode) throw Error(concat(wanted.describeIn(type), " cannot be bound: its class is the JDK's"));
  std::vector<RuntimeMethod*> natives;
  std::vector<RuntimeMethod*> fitting;
  std::vector<RuntimeMethod*> exact;
  for (RuntimeMethod& method : type.methods) {
    if (!method.flags().isNative()) continue;
    natives.push_back(&method);
    if (!wanted.matches(method) || !fits(native, method)) continue;
    fitting.push_back(&method);
    if (fitsExactly(native, method)) exact.push_back(&method);
  }
  if (fitting.empty()) {
    throw NoSuchMethodError(wanted.describeIn(type),
                            natives.empty()
                                ? "the class declares no native method"
                                : listMethods("no native method has that name and fits the function:", natives));
  }
  if (!exact.empty()) fitting = exact;
  if (fitting.size() > 1) {
    throw Error(listMethods(wanted.describeIn(type) + " is ambiguous; add the descriptor of one of:", fitting));
  }
  bindMethod(*fitting.front(),
             {.function = runBound, .data = &type.space->arena().make<detail::Native>(std::move(native))});
}

}  // namespace classload::vm
