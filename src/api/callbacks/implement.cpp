#include "api/callbacks/implement.hpp"

#include <algorithm>

#include "api/callbacks/host_objects.hpp"
#include "api/invocation.hpp"
#include "api/overloads.hpp"
#include "api/values/overridable.hpp"
#include "api/values/type_fit.hpp"
#include "base/text.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

using MethodList = std::vector<RuntimeMethod*>;

/// A method that only its own package can override is out of reach, unless the new class can join that package.
bool isWithinReach(const RuntimeMethod& method, const RuntimeClass& type) {
  return method.flags().has(acc::kPublic | acc::kProtected) ||
         (!type.isJdkCode && method.owner->package == type.package);
}

/// Gives each function the methods that it implements.
class Matching {
 public:
  Matching(Thread& thread, RuntimeClass& type) : thread_(thread), type_(type), methods_(overridableMethodsOf(type)) {}

  void add(const NamedFunction& given) {
    const MethodName name(given.name);
    if (!given.function.function) throw Error(concat("the function for ", name.describeIn(type_), " is null"));
    const detail::Signature& signature = *given.function.signature;
    MethodList named = methods_;
    std::erase_if(named, [&](const RuntimeMethod* method) {
      const bool passesCallOn = method->flags().has(acc::kBridge) && !method->flags().isAbstract();
      return !name.matches(*method) || passesCallOn || !isWithinReach(*method, type_);
    });
    const bool takesReceiver = fitting(named, signature, false).empty();
    MethodList chosen = fitting(named, signature, takesReceiver);
    if (chosen.empty()) refuse(name, signature, named);
    preferThose(chosen, [&](const RuntimeMethod& method) { return fitsExactly(signature.parameters, method); });
    preferThose(chosen, [](const RuntimeMethod& method) { return method.flags().isAbstract(); });
    if (chosen.size() > 1 && !chosen[0]->flags().isAbstract()) {
      throw Error(listMethods(name.describeIn(type_) + " is ambiguous; add the descriptor of one of:", chosen));
    }
    for (RuntimeMethod* method : chosen) {
      if (isImplemented(method))
        throw Error(concat("two functions fit ", method->describe(), "; add a descriptor to each one's name"));
      made_.push_back({method, BoundFunction(given.function, *method, genericTypesOf(*method, type_), takesReceiver)});
    }
  }

  std::vector<Implementation> finish() && {
    MethodList leftOut = methods_;
    std::erase_if(leftOut,
                  [&](const RuntimeMethod* method) { return !method->flags().isAbstract() || isImplemented(method); });
    if (!leftOut.empty())
      throw Error(listMethods(concat("an implementation of ", type_.binaryName(), " needs a function for:"), leftOut));
    return std::move(made_);
  }

 private:
  bool isImplemented(const RuntimeMethod* method) const {
    return std::any_of(made_.begin(), made_.end(), [&](const Implementation& each) { return each.method == method; });
  }

  MethodList fitting(MethodList methods, detail::Signature signature, bool takesReceiver) const {
    if (takesReceiver) {
      if (signature.parameters.empty() || signature.parameters[0]->kind != detail::Kind::Object) return {};
      signature.parameters = signature.parameters.subspan(1);
    }
    std::erase_if(methods, [&](const RuntimeMethod* method) {
      return fitOfFunction(thread_, signature, genericTypesOf(*method, type_)) == Fit::None;
    });
    return methods;
  }

  [[noreturn]] void refuse(const MethodName& name, const detail::Signature& signature, const MethodList& named) const {
    if (named.empty()) throw NoSuchMethodError(name.describeIn(type_), "no method of that name can be overridden");
    const std::string function = describeInputType({.kind = detail::Kind::Function, .signature = &signature});
    throw NoSuchMethodError(name.describeIn(type_), listMethods(concat("the ", function, " fits none of:"), named));
  }

  Thread& thread_;
  RuntimeClass& type_;
  MethodList methods_;
  std::vector<Implementation> made_;
};

}  // namespace

Ref implement(Thread& thread, RuntimeClass& type, std::span<const NamedFunction> functions,
              std::span<const detail::Input> constructorArguments) {
  if (type.flags.isFinal() || type.isArray() || type.isPrimitive())
    throw Error(type.binaryName() + " is final, so it cannot be extended");
  if (isEnumClass(type) || inheritsFromJdk(type, "java/lang/Record"))
    throw Error(type.binaryName() + " is an enum or a record, so it cannot be extended");
  if (type.isInterface() && !constructorArguments.empty())
    throw Error(type.binaryName() + " is an interface, so it has no constructor to take arguments");
  RuntimeMethod* constructor =
      type.isInterface() ? nullptr
                         : &chooseMethod(thread, type, MethodName("<init>"), Binds::Super, constructorArguments);
  Matching matching(thread, type);
  for (const NamedFunction& function : functions) matching.add(function);
  Ref object = HostObjects::of(thread).make(thread, type, std::move(matching).finish());
  if (constructor != nullptr)
    invokeForHost(thread, type, {*constructor, object, constructorArguments}, {&detail::kOutputType<void>, nullptr});
  return object;
}

}  // namespace classload::vm
