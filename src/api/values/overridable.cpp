#include "api/values/overridable.hpp"

#include <algorithm>
#include <map>

#include "classfile/descriptor.hpp"

namespace classload::vm {
namespace {

/// A letter for each parameter and for the result, with one for all references. Erasure changes none of them.
std::string lettersOf(const RuntimeMethod& method) {
  std::string letters;
  for (const std::string_view parameter : parameterTypes(method.descriptor())) letters += parameter[0];
  letters += returnType(method.descriptor())[0];
  std::replace(letters.begin(), letters.end(), '[', 'L');
  return letters;
}

}  // namespace

std::vector<RuntimeMethod*> overridableMethodsOf(const RuntimeClass& type) {
  std::map<std::pair<std::string_view, std::string_view>, RuntimeMethod*> inherited;
  const auto offer = [&](const RuntimeClass& owner) {
    for (RuntimeMethod& method : owner.methods) {
      if (method.flags().has(acc::kStatic | acc::kPrivate) || method.isConstructor()) continue;
      RuntimeMethod*& known = inherited[{method.name(), method.descriptor()}];
      // JVMS 5.4.6: a class's method wins, and among interfaces the more specific one.
      const bool wins = known == nullptr ||
                        (known->owner->isInterface() && !known->owner->isSubtypeOf(owner) &&
                         (owner.isSubtypeOf(*known->owner) || !method.flags().isAbstract())) ||
                        (owner.isInterface() && known->owner->superclass == nullptr && !known->flags().isPublic());
      if (wins) known = &method;
    }
  };
  for (const RuntimeClass* owner = &type; owner != nullptr; owner = owner->superclass) {
    if (!owner->isInterface()) offer(*owner);
  }
  if (type.isInterface()) offer(type);
  for (const RuntimeClass* owner : type.allInterfaces) offer(*owner);

  std::vector<RuntimeMethod*> methods;
  for (const auto& [key, method] : inherited) {
    if (!method->flags().isFinal()) methods.push_back(method);
  }
  return methods;
}

std::vector<RuntimeMethod*> functionalMethodsOf(const RuntimeClass& type) {
  std::vector<RuntimeMethod*> methods;
  if (!type.isInterface() || type.file.keepWhole().isSealed) return methods;
  for (RuntimeMethod* method : overridableMethodsOf(type)) {
    if (!method->flags().isAbstract()) continue;
    const auto isErasureOf = [&](const RuntimeMethod* other) {
      return method->owner != other->owner && method->name() == other->name() &&
             lettersOf(*method) == lettersOf(*other);
    };
    if (!std::all_of(methods.begin(), methods.end(), isErasureOf)) return {};
    const bool isMostSpecific = !methods.empty() && method->owner->isSubtypeOf(*methods[0]->owner);
    methods.insert(isMostSpecific ? methods.begin() : methods.end(), method);
  }
  return methods;
}

}  // namespace classload::vm
