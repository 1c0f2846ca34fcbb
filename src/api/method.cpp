#include <classload/handles.hpp>

#include "api/access.hpp"
#include "api/invocation.hpp"
#include "api/overloads.hpp"
#include "api/runtime_parts.hpp"
#include "api/values/to_java.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"

namespace classload {
namespace {

using vm::RuntimeMethod;
using vm::Thread;

/// What a Method handle works out once, so that each call is quick.
struct MethodAnchor : vm::Anchor {
  MethodAnchor(std::shared_ptr<const Anchor> classAnchor, const RuntimeMethod& method)
      : Anchor{classAnchor->threadRegistry},
        owner(std::move(classAnchor)),
        takesReceiver(!method.flags().isStatic() && !method.isConstructor()),
        parameterClasses(vm::parameterTypes(method.descriptor()).size()) {}

  std::shared_ptr<const Anchor> owner;
  bool takesReceiver;
  mutable std::vector<std::atomic<vm::RuntimeClass*>> parameterClasses;
};

template <class Work>
auto enterMethod(const Method& handle, const Work& work) {
  return vm::enter(vm::threadRegistryOf(handle), [&](Thread& thread) {
    auto& method = *static_cast<RuntimeMethod*>(vm::Access::targetOf(handle));
    thread.keep(*method.owner->space);
    return work(thread, method);
  });
}

vm::Ref receiverFor(Thread& thread, const RuntimeMethod& method, const detail::Input& value) {
  if (value.type->kind == detail::Kind::Object) {
    vm::Ref object = vm::targetOf(thread, *static_cast<const Object*>(value.data));
    if (object->type().isSubtypeOf(*method.owner)) return object;
  }
  const auto describePlace = [&] { return "the receiver of " + method.describe(); };
  const std::string descriptor = method.owner->descriptor();
  std::atomic<vm::RuntimeClass*> owner{method.owner};
  auto* receiver = vm::toJava(thread, value, {descriptor, *method.owner, &owner}, describePlace).as<vm::Ref>();
  if (receiver == nullptr) throw Error(describePlace() + " cannot be null");
  return receiver;
}

}  // namespace

Method vm::handleOf(Mutator& mutator, RuntimeMethod& method) {
  const HostReferences& side = RuntimeParts::of(mutator).hostReferences().of(*method.owner->space);
  return Access::makeHandle<Method>(std::make_shared<MethodAnchor>(side.anchorFor(mutator), method), &method);
}

std::string Method::name() const {
  return enterMethod(*this,
                     [](Thread& /*thread*/, const RuntimeMethod& method) { return vm::modifiedToUtf8(method.name()); });
}

std::string Method::descriptor() const {
  return enterMethod(
      *this, [](Thread& /*thread*/, const RuntimeMethod& method) { return vm::modifiedToUtf8(method.descriptor()); });
}

Class Method::declaringClass() const {
  return enterMethod(*this,
                     [](Thread& thread, const RuntimeMethod& method) { return vm::handleOf(thread, *method.owner); });
}

std::uint16_t Method::modifiers() const {
  return enterMethod(*this, [](Thread& /*thread*/, const RuntimeMethod& method) { return method.flags().bits; });
}

bool Method::isStatic() const { return vm::AccessFlags{modifiers()}.isStatic(); }

void Method::invoke(std::initializer_list<detail::Input> arguments, detail::Output result) const {
  enterMethod(*this, [&](Thread& thread, RuntimeMethod& method) {
    const auto& anchor = static_cast<const MethodAnchor&>(vm::Access::anchorOf(*this));
    const std::size_t leading = anchor.takesReceiver ? 1 : 0;
    const std::size_t usual = leading + anchor.parameterClasses.size();
    if (arguments.size() != usual && (arguments.size() + 1 < usual || !vm::isVariableArity(method))) {
      throw Error(vm::concat(method.describe(), " takes ", anchor.takesReceiver ? "its receiver and " : "",
                             anchor.parameterClasses.size(), " arguments, but was given ", arguments.size(),
                             " values"));
    }
    vm::Ref receiver = anchor.takesReceiver ? receiverFor(thread, method, *arguments.begin()) : nullptr;
    const std::span<const detail::Input> rest(arguments.begin() + leading, arguments.end());
    vm::invokeForHost(thread, receiver != nullptr ? receiver->type() : *method.owner,
                      {method, receiver, rest, anchor.parameterClasses.data()}, result);
  });
}

}  // namespace classload
