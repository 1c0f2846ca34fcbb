#include "link/member_constraints.hpp"

#include <algorithm>

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/link_state.hpp"
#include "link/member_names.hpp"
#include "link/selection.hpp"
#include "loader/class_access.hpp"
#include "loader/constraints.hpp"
#include "loader/error_facts.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

/// Gives the part of the message that says where the violation arose, up to "have different Class objects".
using Occasion = FunctionRef<std::string()>;

/// HotSpot writes some names of a violation with dots and some with slashes.
using Spelling = std::string (*)(std::string_view);

/// The name of `type`, or of the array of it that `descriptor` has.
std::string_view mentionOf(const RuntimeClass& type, std::string_view descriptor) {
  if (descriptor[0] != '(') return classNameOf(descriptor);
  for (const std::string_view parameter : parameterTypes(descriptor)) {
    if (type.name == classNameOf(parameter.substr(dimensionsOf(parameter)))) return classNameOf(parameter);
  }
  return classNameOf(returnType(descriptor));
}

void constrain(Mutator& mutator, const RuntimeClass& first, const RuntimeClass& second, std::string_view descriptor,
               FunctionRef<std::string()> describeMember, Occasion occasion, Spelling spell = binaryName) {
  LoaderConstraints& constraints = mutator.world().get<Loaders>().constraints();
  const auto conflict = constraints.tie(first.loader(), second.loader(), descriptor, describeMember);
  if (!conflict) return;
  const std::string type = spell(mentionOf(conflict->first, descriptor));
  const std::string subject =
      descriptor[0] == '(' ? concat("the type ", type, " used in the signature") : "type " + type;
  const LinkageError error(
      concat("loader constraint violation", occasion(), " have different Class objects for ", subject, " (",
             describePlaceWithParent(first), "; ", describePlaceWithParent(second), ')'),
      LoaderConstraints::describe(*conflict, describeMember()));
  throwWithFacts(error, {ErrorFacts::Kind::LoaderConstraint, conflict->first.binaryName()});
}

std::string loaderOf(const RuntimeClass& type) { return "the class loader " + describeLoader(type.loader()); }

std::span<RuntimeMethod*> constrainedMethodsOf(RuntimeClass& type) {
  return *publishOnce(linkStateOf(type).constrainedMethods, [&] {
    std::vector<RuntimeMethod*> methods;
    for (RuntimeMethod& method : type.methods) {
      if (method.flags().has(acc::kPrivate | acc::kStatic) || method.isConstructor()) continue;
      if (LoaderConstraints::concerns(method.descriptor())) methods.push_back(&method);
    }
    Arena& arena = type.space->arena();
    return &arena.make<std::span<RuntimeMethod*>>(arena.copy(methods));
  });
}

void constrainOverride(Mutator& mutator, const RuntimeMethod& method, const RuntimeMethod& inherited) {
  const RuntimeClass& type = *method.owner;
  const RuntimeClass& ancestor = *inherited.owner;
  constrain(
      mutator, type, ancestor, method.descriptor(),
      [&] { return concat(method.describe(), ", which overrides that of ", ancestor.binaryName()); },
      [&] {
        return concat(" for class ", type.binaryName(), ": when selecting overriding method ", quoteMethod(method), ' ',
                      loaderOf(type), " of the selected method's type ", type.binaryName(), ", and ",
                      loaderOf(ancestor), " for its super type ", ancestor.binaryName());
      });
}

void constrainImplementation(Mutator& mutator, const RuntimeClass& type, const RuntimeMethod& selected,
                             const RuntimeMethod& declared) {
  const RuntimeClass& declarer = *declared.owner;
  const RuntimeClass& implementer = *selected.owner;
  constrain(
      mutator, declarer, implementer, declared.descriptor(),
      [&] { return concat(selected.describe(), ", which implements that of ", declarer.binaryName()); },
      [&] {
        return concat(" in interface itable initialization for class ", type.binaryName(), ": when selecting method ",
                      quoteMethod(declared), ' ', loaderOf(declarer), " for super interface ", declarer.binaryName(),
                      ", and ", loaderOf(implementer), " of the selected method's ", kindOf(implementer), ", ",
                      implementer.binaryName());
      });
}

}  // namespace

void constrainUse(Mutator& mutator, const RuntimeClass& user, const RuntimeField& field) {
  const RuntimeClass& declarer = *field.owner;
  constrain(
      mutator, user, declarer, field.descriptor(),
      [&] {
        return concat("the field ", declarer.binaryName(), '.', modifiedToUtf8(field.name()), ", used by ",
                      user.binaryName());
      },
      [&] {
        return concat(": when resolving field \"", modifiedToUtf8(field.name()), "\" of type ",
                      binaryName(classNameOf(field.descriptor())), ", ", loaderOf(user), " of the current class, ",
                      user.binaryName(), ", and ", loaderOf(declarer), " for the field's defining ", kindOf(declarer),
                      ", ", declarer.binaryName(), ',');
      });
}

void constrainUse(Mutator& mutator, const RuntimeClass& user, const RuntimeClass& named, const RuntimeMethod& method) {
  const RuntimeClass& declarer = *method.owner;
  constrain(
      mutator, user, declarer, method.descriptor(),
      [&] { return concat(method.describe(), ", called by ", user.binaryName()); },
      [&] {
        return concat(": when resolving ", named.isInterface() ? "interface method " : "method ",
                      quoteMethod(named, method), ' ', loaderOf(user), " of the current class, ",
                      modifiedToUtf8(user.name), ", and ", loaderOf(declarer), " for the method's defining class, ",
                      modifiedToUtf8(declarer.name), ',');
      },
      modifiedToUtf8);
}

void constrainOverrides(Mutator& mutator, RuntimeClass& type) {
  // A constraint needs two loaders, so at least one is not this class's. Most classes inherit no method from another
  // loader whose descriptor needs a constraint.
  const auto isDisputable = [&](RuntimeClass* supertype) {
    return &supertype->loader() != &type.loader() && !constrainedMethodsOf(*supertype).empty();
  };
  if (type.isInterface() || (std::none_of(type.lineage.begin(), type.lineage.end(), isDisputable) &&
                             std::none_of(type.allInterfaces.begin(), type.allInterfaces.end(), isDisputable))) {
    return;
  }
  for (RuntimeClass* ancestor : type.lineage) {
    if (!isDisputable(ancestor)) continue;
    for (const RuntimeMethod* inherited : constrainedMethodsOf(*ancestor)) {
      const RuntimeMethod* own = type.findMethod(inherited->name(), inherited->descriptor());
      if (own != nullptr && canOverride(*own, *inherited)) constrainOverride(mutator, *own, *inherited);
    }
  }
  for (RuntimeClass* declarer : type.allInterfaces) {
    for (RuntimeMethod* declared : constrainedMethodsOf(*declarer)) {
      const RuntimeMethod* selected = trySelectMethod(type, *declared);
      if (selected == nullptr || selected->flags().isAbstract() || !selected->flags().isPublic()) continue;
      constrainImplementation(mutator, type, *selected, *declared);
    }
  }
}

}  // namespace classload::vm
