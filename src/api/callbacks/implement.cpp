#include "api/callbacks/implement.hpp"

#include <algorithm>

#include "api/callbacks/host_objects.hpp"
#include "api/invocation.hpp"
#include "api/overloads.hpp"
#include "api/values/overridable.hpp"
#include "api/values/type_fit.hpp"
#include "base/text.hpp"
#include "classfile/descriptor.hpp"
#include "model/inheritance.hpp"

namespace classload::vm {
namespace {

using MethodList = std::vector<RuntimeMethod*>;

/// A method that only its own package can override is out of reach, unless the new class can join that package.
bool isWithinReach(const RuntimeMethod& method, const RuntimeClass& type) {
  return method.flags().has(acc::kPublic | acc::kProtected) ||
         (!type.isJdkCode && method.owner->package == type.package);
}

/// The method of a supertype that `bridge` overrides, which has the generic signature; or null.
const RuntimeMethod* declarationOf(const RuntimeMethod& bridge) {
  const auto declaredBy = [&](const RuntimeClass* type) -> const RuntimeMethod* {
    const RuntimeMethod* method = type->findMethod(bridge.name(), bridge.descriptor());
    return method != nullptr && !method->flags().has(acc::kBridge | acc::kPrivate | acc::kStatic) ? method : nullptr;
  };
  for (const RuntimeClass* type = bridge.owner->superclass; type != nullptr; type = type->superclass) {
    if (const RuntimeMethod* method = declaredBy(type)) return method;
  }
  for (const RuntimeClass* type : bridge.owner->allInterfaces) {
    if (const RuntimeMethod* method = declaredBy(type)) return method;
  }
  return nullptr;
}

bool isBridge(const RuntimeMethod& method) { return method.flags().has(acc::kBridge) && !method.flags().isAbstract(); }

/// Whether `bridge` is another erasure of `method`, so that the two are one method in Java's source.
bool isBridgeTo(const RuntimeMethod& bridge, const RuntimeMethod& method) {
  if (!isBridge(bridge) || isBridge(method) || bridge.name() != method.name()) return false;
  const RuntimeMethod* declared = declarationOf(bridge);
  return declared != nullptr && std::ranges::equal(genericTypesOf(*declared, *bridge.owner).parameters,
                                                   genericTypesOf(method, *bridge.owner).parameters, {},
                                                   &GenericType::descriptor, &GenericType::descriptor);
}

/// A public class has a bridge for each public method that it inherits from a class that is not public. This gives that
/// method for such a bridge, and any other method as it is.
const RuntimeMethod& sourceOf(const RuntimeMethod& method) {
  const RuntimeMethod* declared = isBridge(method) ? declarationOf(method) : nullptr;
  if (declared == nullptr || declared->owner->isInterface() || declared->owner->flags.isPublic() ||
      declared->flags().isAbstract())
    return method;
  const auto isTarget = [&](const RuntimeMethod& other) { return isBridgeTo(method, other); };
  return std::any_of(method.owner->methods.begin(), method.owner->methods.end(), isTarget) ? method : *declared;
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
      return !name.matches(*method) || isBridge(sourceOf(*method)) || !isWithinReach(*method, type_);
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
      const RuntimeMethod& source = sourceOf(*method);
      const GenericMethod types = genericTypesOf(source, type_);
      made_.push_back({method, BoundFunction(given.function, *method, types, takesReceiver)});
      // A bridge to an inherited method calls it without dispatch, and so would pass the function by.
      for (RuntimeMethod* bridge : methods_) {
        if (bridge->owner != source.owner && !isImplemented(bridge) && isBridgeTo(*bridge, source))
          made_.push_back({bridge, BoundFunction(given.function, *bridge, types, takesReceiver)});
      }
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
      return fitOfFunction(thread_, signature, genericTypesOf(sourceOf(*method), type_)) == Fit::None;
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
