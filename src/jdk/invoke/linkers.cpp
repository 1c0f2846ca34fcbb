#include "jdk/invoke/linkers.hpp"

#include "classfile/descriptor.hpp"
#include "jdk/invoke/invoke_state.hpp"
#include "jdk/invoke/member_names.hpp"
#include "jdk/jdk.hpp"
#include "link/initialization.hpp"
#include "loader/loading.hpp"
#include "model/class_factory.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"

namespace classload::vm {
namespace {

/// Where `handle.form.vmentry` is.
struct EntryOffsets {
  std::uint32_t form;
  std::uint32_t entry;
};

RuntimeMethod& readyToRun(Thread& thread, RuntimeMethod& method) {
  initializeClass(thread, *method.owner, "a method handle");
  return method;
}

RuntimeMethod& invokeBasic(Thread& thread, const Executable& self, Slot* arguments) {
  const auto& offsets = *static_cast<const EntryOffsets*>(self.binding.data);
  Ref form = requireNonNull(requireNonNull(arguments[0].as<Ref>())->load<Ref>(offsets.form));
  return readyToRun(thread, memberOf<RuntimeMethod>(form->load<Ref>(offsets.entry)));
}

RuntimeMethod& trailingMember(const Executable& self, const Slot* arguments) {
  return memberOf<RuntimeMethod>(arguments[self.method->argumentSlots() - 1].as<Ref>());
}

RuntimeClass& receiverType(const Slot* arguments, const RuntimeMethod& method) {
  RuntimeClass& type = requireNonNull(arguments[0].as<Ref>())->type();
  if (!type.isSubtypeOf(*method.owner)) {
    throw IncompatibleClassChangeError(concat(
        "Class ", type.binaryName(), " does not implement the requested interface ", method.owner->binaryName()));
  }
  return type;
}

RuntimeMethod& linkToStatic(Thread& thread, const Executable& self, Slot* arguments) {
  return readyToRun(thread, trailingMember(self, arguments));
}

RuntimeMethod& linkToSpecial(Thread& /*thread*/, const Executable& self, Slot* arguments) {
  RuntimeMethod& method = trailingMember(self, arguments);
  receiverType(arguments, method);
  return method;
}

RuntimeMethod& linkToSelected(Thread& /*thread*/, const Executable& self, Slot* arguments) {
  RuntimeMethod& method = trailingMember(self, arguments);
  return dispatch(receiverType(arguments, method), method);
}

RuntimeMethod& linkToNative(Thread& /*thread*/, const Executable& /*self*/, Slot* /*arguments*/) {
  throw UnsatisfiedLinkError("java.lang.invoke.MethodHandle.linkToNative: calls of native code are not supported");
}

Forwarding ifInitialized(RuntimeMethod* method) {
  return {method != nullptr && method->owner->isInitialized() ? method : nullptr};
}

RuntimeMethod* methodOf(Ref memberName) { return memberName != nullptr ? memberName->peer<RuntimeMethod>() : nullptr; }

// The JDK may give a handle another form, or a form another entry, but only one that does the same.
Forwarding predictBasic(const Executable& self, Ref handle, Ref /*last*/) {
  const auto& offsets = *static_cast<const EntryOffsets*>(self.binding.data);
  Ref form = handle != nullptr ? handle->load<Ref>(offsets.form) : nullptr;
  return ifInitialized(form != nullptr ? methodOf(form->load<Ref>(offsets.entry)) : nullptr);
}

Forwarding predictStatic(const Executable& /*self*/, Ref /*first*/, Ref member) {
  return ifInitialized(methodOf(member));
}

template <bool kIsVirtual>
Forwarding predictWithReceiver(const Executable& /*self*/, Ref /*first*/, Ref member) {
  return {methodOf(member), kIsVirtual};
}

Predictor predictorOf(Forwarder forwarder) {
  if (forwarder == invokeBasic) return predictBasic;
  if (forwarder == linkToStatic) return predictStatic;
  if (forwarder == linkToSpecial) return predictWithReceiver<false>;
  return forwarder == linkToSelected ? predictWithReceiver<true> : nullptr;
}

Forwarder forwarderNamed(std::string_view name) {
  if (name == "invokeBasic") return invokeBasic;
  if (name == "linkToStatic") return linkToStatic;
  if (name == "linkToSpecial") return linkToSpecial;
  if (name == "linkToVirtual" || name == "linkToInterface") return linkToSelected;
  return name == "linkToNative" ? linkToNative : nullptr;
}

// Only the layout of the slots counts, so a few linkers serve all calls, and none names a guest's class.
std::string erased(std::string_view descriptor) {
  const auto erase = [](std::string_view type) { return isReference(type[0]) ? "Ljava/lang/Object;" : type; };
  std::string result = "(";
  for (const std::string_view type : parameterTypes(descriptor)) result += erase(type);
  return concat(result, ')', erase(returnType(descriptor)));
}

}  // namespace

RuntimeMethod* findLinker(Thread& thread, RuntimeClass& owner, std::string_view name, std::string_view descriptor) {
  const Forwarder forwarder = owner.name == "java/lang/invoke/MethodHandle" ? forwarderNamed(name) : nullptr;
  if (forwarder == nullptr) return nullptr;
  const bool isStatic = forwarder != invokeBasic;
  if (isStatic && descriptor[1] == ')') return nullptr;
  const EntryOffsets offsets{fieldOf(owner, "form").offset,
                             fieldOf(bootClass(thread, "java/lang/invoke/LambdaForm"), "vmentry").offset};
  const std::string shape = erased(descriptor);

  InvokeState& state = Jdk::of(thread).invokeState();
  const std::lock_guard guard(state.linkersMutex);
  RuntimeMethod*& linker = state.linkers[concat(name, shape)];
  if (linker == nullptr) {
    const auto flags =
        static_cast<std::uint16_t>(acc::kNative | acc::kSynthetic | acc::kFinal | (isStatic ? acc::kStatic : 0));
    linker = &makeSyntheticMethod(owner, name, shape, {flags});
    bindMethod(*linker, {.forwarder = forwarder,
                         .data = &owner.space->arena().make<EntryOffsets>(offsets),
                         .predictor = predictorOf(forwarder)});
  }
  return linker;
}

}  // namespace classload::vm
