#include "api/callbacks/java_functions.hpp"

#include "api/access.hpp"
#include "api/invocation.hpp"
#include "api/values/java_type.hpp"
#include "api/values/overridable.hpp"
#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

class FunctionalObject final : public detail::JavaFunction {
 public:
  FunctionalObject(Thread& thread, Ref object, RuntimeMethod& method, GenericMethod types)
      : object_(handleOf(thread, object)), method_(method), types_(std::move(types)) {
    std::vector<const RuntimeClass*> users;
    addUsers(types_, users);
    for (const RuntimeClass* user : users) users_.push_back(handleOf(thread, const_cast<RuntimeClass&>(*user)));
  }

  void invoke(std::initializer_list<detail::Input> arguments, detail::Output result) const override {
    enterWith(object_, [&](Thread& thread, Ref object) {
      for (const Class& user : users_) targetOf(thread, user);
      invokeForHost(thread, object->type(), {method_, object, arguments, nullptr, &types_}, result);
    });
  }

 private:
  Object object_;
  RuntimeMethod& method_;
  GenericMethod types_;
  /// They keep what `types_` names.
  std::vector<Class> users_;
};

RuntimeMethod* functionalMethod(const RuntimeClass& type, std::size_t arity) {
  const std::vector<RuntimeMethod*> methods = functionalMethodsOf(type);
  return !methods.empty() && parameterTypes(methods[0]->descriptor()).size() == arity ? methods[0] : nullptr;
}

}  // namespace

std::shared_ptr<const detail::JavaFunction> javaFunctionOf(Thread& thread, Ref object, std::size_t arity,
                                                           const GenericType* declared) {
  const RuntimeClass& type = object->type();
  const RuntimeClass* wanted = declared != nullptr ? JavaType::of(*declared).tryResolveClass(thread) : nullptr;
  if (RuntimeMethod* method =
          wanted != nullptr && type.isSubtypeOf(*wanted) ? functionalMethod(*wanted, arity) : nullptr) {
    // The object's own class may know type arguments that its place leaves open.
    const bool isRaw = declared->arguments.empty();
    return std::make_shared<FunctionalObject>(thread, object, *method,
                                              genericTypesOf(*method, isRaw ? type : *wanted, declared->arguments));
  }
  RuntimeMethod* only = nullptr;
  for (const RuntimeClass* each : type.allInterfaces) {
    RuntimeMethod* method = functionalMethod(*each, arity);
    if (method == nullptr) continue;
    if (only != nullptr && only->name() != method->name()) return nullptr;
    if (only == nullptr || each->isSubtypeOf(*only->owner)) only = method;
  }
  return only != nullptr ? std::make_shared<FunctionalObject>(thread, object, *only, genericTypesOf(*only, type))
                         : nullptr;
}

}  // namespace classload::vm
