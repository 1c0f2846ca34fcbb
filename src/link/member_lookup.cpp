#include "link/member_lookup.hpp"

#include <algorithm>
#include <unordered_set>

#include "link/resolution.hpp"

namespace classload::vm {
namespace {

bool mayDeclarePolymorphicMethods(const RuntimeClass& type) {
  return type.isJdkCode && (type.name == "java/lang/invoke/MethodHandle" || type.name == "java/lang/invoke/VarHandle");
}

/// Depth first. It descends only where the field is, so that a lattice of interfaces is not walked path by path.
RuntimeField* lookUpInterfaceField(const RuntimeClass& type, std::string_view name, std::string_view descriptor) {
  const auto declares = [&](const RuntimeClass* candidate) {
    return candidate->findField(name, descriptor) != nullptr;
  };
  const RuntimeClass* current = &type;
  for (bool descended = true; descended;) {
    descended = false;
    for (const RuntimeClass* direct : current->interfaces) {
      if (RuntimeField* field = direct->findField(name, descriptor)) return field;
      descended = std::any_of(direct->allInterfaces.begin(), direct->allInterfaces.end(), declares);
      if (!descended) continue;
      current = direct;
      break;
    }
  }
  return nullptr;
}

RuntimeMethod* lookUpInClasses(const RuntimeClass& type, std::string_view name, std::string_view descriptor) {
  for (const RuntimeClass* each = &type; each != nullptr; each = each->superclass) {
    RuntimeMethod* method = each->findMethod(name, descriptor);
    if (method == nullptr && mayDeclarePolymorphicMethods(*each)) {
      method = each->findMethod(name);
      if (method != nullptr && !isSignaturePolymorphic(*method)) method = nullptr;
    }
    if (method == nullptr) continue;
    // JVMS 5.4.3.4: an interface inherits only the public instance methods of Object.
    const bool isHidden =
        each != &type && type.isInterface() && (!method->flags().isPublic() || method->flags().isStatic());
    return isHidden ? nullptr : method;
  }
  return nullptr;
}

}  // namespace

bool isSignaturePolymorphic(const RuntimeMethod& method) {
  return method.flags().isNative() && method.flags().has(acc::kVarargs) &&
         mayDeclarePolymorphicMethods(*method.owner) && method.descriptor().text().starts_with("([Ljava/lang/Object;)");
}

RuntimeField* lookUpField(const RuntimeClass& type, std::string_view name, std::string_view descriptor) {
  for (const RuntimeClass* each = &type; each != nullptr; each = each->superclass) {
    if (RuntimeField* field = each->findField(name, descriptor)) return field;
    if (RuntimeField* field = lookUpInterfaceField(*each, name, descriptor)) return field;
  }
  return nullptr;
}

RuntimeMethod* lookUpMethod(const RuntimeClass& type, std::string_view name, std::string_view descriptor) {
  if (RuntimeMethod* method = lookUpInClasses(type, name, descriptor)) return method;
  const std::vector<RuntimeMethod*> candidates = maximallySpecificMethods(type, name, descriptor);
  const auto concrete = std::find_if(candidates.begin(), candidates.end(),
                                     [](const RuntimeMethod* method) { return !method->flags().isAbstract(); });
  if (concrete != candidates.end()) return *concrete;
  return candidates.empty() ? nullptr : candidates.front();
}

std::vector<RuntimeMethod*> maximallySpecificMethods(const RuntimeClass& type, std::string_view name,
                                                     std::string_view descriptor) {
  std::vector<RuntimeMethod*> methods;
  for (const RuntimeClass* each : type.allInterfaces) {
    RuntimeMethod* method = each->findMethod(name, descriptor);
    if (method != nullptr && !method->flags().has(acc::kPrivate | acc::kStatic)) methods.push_back(method);
  }
  if (methods.size() < 2) return methods;

  std::unordered_set<const RuntimeClass*> lessSpecific;
  for (const RuntimeMethod* method : methods) {
    lessSpecific.insert(method->owner->allInterfaces.begin(), method->owner->allInterfaces.end());
  }
  std::erase_if(methods, [&](const RuntimeMethod* method) { return lessSpecific.contains(method->owner); });
  return methods;
}

}  // namespace classload::vm
