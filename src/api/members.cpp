#include "api/members.hpp"

#include <algorithm>

#include "api/values/to_java.hpp"
#include "base/errors.hpp"
#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "jdk/reflect/boxing.hpp"
#include "link/resolution.hpp"

namespace classload::vm {
namespace {

using Methods = std::vector<RuntimeMethod*>;

bool bindsAs(AccessFlags flags, Binds binds) {
  return binds == Binds::Either || flags.isStatic() == (binds == Binds::Static);
}

std::string_view parametersOf(const RuntimeMethod& method) {
  const std::string_view descriptor = method.descriptor();
  return descriptor.substr(0, descriptor.size() - returnType(descriptor).size());
}

bool isBridge(const RuntimeMethod* method) { return method->flags().has(acc::kBridge); }

/// Adds the methods that `owner` declares. It skips any with the same parameters as a method that was found earlier.
void addDeclared(Methods& found, const RuntimeClass& owner, const MethodName& name, Binds binds) {
  for (RuntimeMethod& method : owner.methods) {
    if (!name.matches(method) || !bindsAs(method.flags(), binds) || !isOpenToHost(method)) continue;
    const auto twin = std::find_if(found.begin(), found.end(), [&](const RuntimeMethod* each) {
      return parametersOf(*each) == parametersOf(method);
    });
    if (twin == found.end()) {
      found.push_back(&method);
    } else if ((*twin)->owner == &owner && isBridge(*twin)) {
      *twin = &method;
    }
  }
}

Methods methodsNamed(const RuntimeClass& type, const MethodName& name, Binds binds) {
  Methods found;
  if (name.name() == "<init>") {
    if (binds != Binds::Instance) addDeclared(found, type, name, Binds::Instance);
    return found;
  }
  for (const RuntimeClass* owner = &type; owner != nullptr; owner = owner->superclass) {
    addDeclared(found, *owner, name, binds);
  }
  // An interface's static methods are not inherited.
  if (binds == Binds::Static) return found;
  for (const RuntimeClass* owner : type.allInterfaces) addDeclared(found, *owner, name, Binds::Instance);
  return found;
}

Fit fitOfArguments(Thread& thread, const RuntimeMethod& method, std::span<const detail::Input> arguments) {
  const ParameterTypes parameters(method.descriptor());
  if (parameters.size() != arguments.size()) return Fit::None;
  Fit worst = Fit::Strict;
  auto argument = arguments.begin();
  for (const std::string_view parameter : parameters) {
    if (worst != Fit::None) worst = std::min(worst, fitOf(thread, *argument++, {parameter, *method.owner}));
  }
  return worst;
}

bool isAsSpecific(Thread& thread, const JavaType& one, const JavaType& other) {
  if (one.descriptor == other.descriptor) return true;
  if (one.isPrimitive() != other.isPrimitive()) return false;
  return one.isPrimitive() ? widens(one.descriptor[0], other.descriptor[0])
                           : other.accepts(thread, one.resolve(thread));
}

bool isAsSpecific(Thread& thread, const RuntimeMethod& one, const RuntimeMethod& other) {
  auto theirs = parameterTypes(other.descriptor()).begin();
  for (const std::string_view own : parameterTypes(one.descriptor())) {
    if (!isAsSpecific(thread, {own, *one.owner}, {*theirs, *other.owner})) return false;
    ++theirs;
  }
  return true;
}

std::string describeCall(Thread& thread, const RuntimeClass& type, const MethodName& name,
                         std::span<const detail::Input> arguments) {
  std::string list;
  for (const detail::Input& argument : arguments)
    list += concat(list.empty() ? "" : ", ", describeInput(thread, argument));
  return concat(type.binaryName(), '.', modifiedToUtf8(name.name()), '(', list, ')');
}

[[noreturn]] void throwNoSuchMethod(const RuntimeClass& type, const MethodName& name, std::string wanted) {
  const Methods all = methodsNamed(type, MethodName(modifiedToUtf8(name.name())), Binds::Either);
  throw NoSuchMethodError(std::move(wanted), all.empty() ? "" : listMethods("the methods of that name are:", all));
}

}  // namespace

bool isOpenToHost(const RuntimeMethod& method) {
  if (method.name() == "<clinit>") return false;
  return !method.owner->isJdkCode || (method.flags().isPublic() && !isSignaturePolymorphic(method));
}

RuntimeField& findField(const RuntimeClass& type, std::string_view name, Binds binds) {
  const std::string wanted = utf8ToModified(name);
  const auto declaredBy = [&](const RuntimeClass& owner) {
    RuntimeField* field = owner.findField(wanted);
    return field != nullptr && bindsAs(field->flags(), binds) && (!owner.isJdkCode || field->flags().isPublic())
               ? field
               : nullptr;
  };
  for (const RuntimeClass* owner = &type; owner != nullptr; owner = owner->superclass) {
    if (RuntimeField* field = declaredBy(*owner)) return *field;
  }
  for (const RuntimeClass* owner : type.allInterfaces) {
    if (RuntimeField* field = declaredBy(*owner)) return *field;
  }
  throw NoSuchFieldError(std::string(name),
                         concat(type.binaryName(), " has no ", binds == Binds::Static ? "static" : "instance",
                                " field of that name that the host may use"));
}

MethodName::MethodName(std::string_view utf8)
    : text_(utf8ToModified(utf8)), split_(std::min(text_.find('('), text_.size())) {}

bool MethodName::matches(const RuntimeMethod& method) const {
  return method.name() == name() &&
         (split_ == text_.size() || method.descriptor() == std::string_view(text_).substr(split_));
}

std::string MethodName::describeIn(const RuntimeClass& type) const {
  return concat(type.binaryName(), '.', modifiedToUtf8(text_));
}

RuntimeMethod& chooseMethod(Thread& thread, const RuntimeClass& type, const MethodName& name, Binds binds,
                            std::span<const detail::Input> arguments) {
  Methods best = methodsNamed(type, name, binds);
  Fit bestFit = Fit::Narrowed;
  std::size_t count = 0;
  for (RuntimeMethod* method : best) {
    const Fit fit = fitOfArguments(thread, *method, arguments);
    if (fit < bestFit) continue;
    if (fit > std::exchange(bestFit, fit)) count = 0;
    best[count++] = method;
  }
  best.resize(count);
  if (best.empty()) {
    const bool wantsStatic = binds == Binds::Static && name.name() != "<init>";
    throwNoSuchMethod(type, name, concat(wantsStatic ? "static " : "", describeCall(thread, type, name, arguments)));
  }
  for (RuntimeMethod* method : best) {
    const auto beats = [&](const RuntimeMethod* other) {
      return other == method || isAsSpecific(thread, *method, *other);
    };
    if (std::all_of(best.begin(), best.end(), beats)) return *method;
  }
  throw Error(
      listMethods(describeCall(thread, type, name, arguments) + " is ambiguous; add the descriptor of one of:", best));
}

RuntimeMethod& onlyMethod(const RuntimeClass& type, const MethodName& name) {
  Methods found = methodsNamed(type, name, Binds::Either);
  if (found.empty()) throwNoSuchMethod(type, name, name.describeIn(type));
  // A bridge method is generated by the compiler, so users do not think of it as an overload.
  const Methods all = found;
  std::erase_if(found, [&](const RuntimeMethod* method) {
    return isBridge(method) && std::any_of(all.begin(), all.end(), [&](const RuntimeMethod* other) {
             return !isBridge(other) && other->owner == method->owner &&
                    parameterTypes(other->descriptor()).size() == parameterTypes(method->descriptor()).size();
           });
  });
  if (found.size() == 1) return *found.front();
  throw Error(listMethods(name.describeIn(type) + " is ambiguous; add the descriptor of one of:", found));
}

std::string listMethods(std::string_view heading, std::span<RuntimeMethod* const> methods) {
  std::string text(heading);
  for (const RuntimeMethod* method : methods) {
    text += concat("\n  ", method->flags().isStatic() ? "static " : "", method->describe(), "  ",
                   modifiedToUtf8(method->descriptor()));
  }
  return text;
}

std::string describeField(const RuntimeField& field) {
  return concat(field.owner->binaryName(), '.', modifiedToUtf8(field.name()));
}

}  // namespace classload::vm
