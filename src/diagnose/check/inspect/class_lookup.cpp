#include "diagnose/check/inspect/class_lookup.hpp"

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "link/engine.hpp"
#include "loader/error_facts.hpp"
#include "loader/loading.hpp"

namespace classload::vm {

ClassLookup::Answer ClassLookup::load(Mutator& mutator, Loader& loader, std::string_view name) {
  if (RuntimeClass* known = loader.findLoaded(name)) return {known};
  {
    const std::lock_guard guard(mutex_);
    const auto& ofLoader = failures_[&loader];
    if (const auto known = ofLoader.find(name); known != ofLoader.end()) return {nullptr, &known->second};
  }
  JavaException::Parts failure;
  try {
    return {&loadClass(mutator, loader, name, nullptr)};
  } catch (const JavaException& error) {
    failure = mutator.world().get<Engine>().detached(mutator, error);
  } catch (const SourceError& error) {
    failure = {.javaType = "java.io.IOException", .message = error.what()};
  }
  const std::lock_guard guard(mutex_);
  return {nullptr, &failures_[&loader].try_emplace(std::string(name), std::move(failure)).first->second};
}

Problem& Inspector::add(FindingKind kind, std::string javaType, std::string message, std::string item, Use use) const {
  problems.push_back({.step = Problem::Step::Reference,
                      .error = JavaException(std::move(javaType), message),
                      .item = std::move(item),
                      .use = std::move(use),
                      .loader = &loader,
                      .kind = kind});
  problems.back().notes.push_back({"reason", std::move(message)});
  return problems.back();
}

Problem& Inspector::addUnloadable(std::string_view name, const JavaException& failure, Use use,
                                  std::string_view javaTypeIfMissing) const {
  problems.push_back({Problem::Step::Class, failure, binaryName(name), std::move(use), &loader});
  Problem& problem = problems.back();
  if (failure.javaType() != javaTypeIfMissing && missingClassOf(failure) == problem.item) {
    JavaException::Parts parts = failure.parts();
    parts.javaType = javaTypeIfMissing;
    parts.message = problem.item;
    parts.facts = factsOfMiss(name, nullptr, factsOf(failure).askedLoader);
    problem.error = JavaException(std::move(parts));
    problem.kind = FindingKind::MissingClass;
  }
  if (missingClassOf(failure).empty()) problem.notes.push_back({"reason", failure.message()});
  return problem;
}

std::string_view elementClassOf(std::string_view fieldDescriptor) {
  fieldDescriptor.remove_prefix(dimensionsOf(fieldDescriptor));
  return fieldDescriptor.starts_with('L') ? classNameOf(fieldDescriptor) : std::string_view();
}

Use useInDeclaration(const RuntimeClass& owner, std::string_view methodName) {
  return {owner.binaryName(), modifiedToUtf8(methodName), modifiedToUtf8(owner.file.keepWhole().sourceFile())};
}

}  // namespace classload::vm
