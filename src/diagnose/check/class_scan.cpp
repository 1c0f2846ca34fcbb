#include "diagnose/check/class_scan.hpp"

#include "classfile/descriptor.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/error_handlers.hpp"
#include "diagnose/check/left_overs.hpp"
#include "diagnose/check/probe_guards.hpp"
#include "diagnose/explain/inventory.hpp"
#include "link/engine.hpp"
#include "link/linking.hpp"
#include "link/selection.hpp"
#include "loader/class_access.hpp"
#include "loader/definition.hpp"
#include "loader/error_facts.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

using Step = Problem::Step;

/// What `work` throws, as a JVM's caller would meet it.
std::optional<JavaException> failureOf(Mutator& mutator, FunctionRef<void()> work) {
  try {
    const LocalScope scope(mutator);
    work();
    return std::nullopt;
  } catch (const JavaException& error) {
    return JavaException(mutator.world().get<Engine>().detached(mutator, error));
  } catch (const UnreadableClassFile& error) {
    return JavaException({.javaType = "java.io.IOException", .message = error.what(), .facts = error.facts()});
  } catch (const SourceError& error) {
    return JavaException("java.io.IOException", error.what());
  }
}

/// A bit for each kind of instruction whose success on a constant holds for the whole class. A write to a final field
/// depends on the method.
std::uint16_t bitOf(const Reference& reference) {
  if (reference.index == 0 || reference.opcode == Opcode::Putfield || reference.opcode == Opcode::Putstatic) return 0;
  const bool isOwnKind = reference.opcode >= Opcode::Getstatic && reference.opcode <= Opcode::New;
  return isOwnKind ? 2U << (static_cast<unsigned>(reference.opcode) - static_cast<unsigned>(Opcode::Getstatic)) : 1;
}

}  // namespace

std::string nameOfMember(const RuntimeClass& owner, const NameAndType& member) {
  std::string text = concat(owner.binaryName(), '.', modifiedToUtf8(member.name));
  if (member.descriptor[0] != '(') return text;
  std::string_view separator;
  text += '(';
  for (const std::string_view parameter : parameterTypes(member.descriptor)) {
    const std::string type = sourceName(parameter);
    text += concat(separator, type.substr(type.rfind('.') + 1));
    separator = ", ";
  }
  return text + ')';
}

Use useOf(const RuntimeMethod& method, std::size_t offset) {
  const RuntimeClass& owner = *method.owner;
  return {owner.binaryName(), modifiedToUtf8(method.name()), modifiedToUtf8(owner.file.keepWhole().sourceFile()),
          owner.file.keepWhole().lineAt(*method.info, offset), recordedPlaceOf(owner)};
}

std::optional<JavaException> ClassScan::failureToLink(Mutator& mutator, RuntimeClass& type) {
  if (type.stage.load() != LifeStage::Loaded) return std::nullopt;
  {
    const std::lock_guard guard(mutex_);
    if (const auto known = unlinkable_.find(&type); known != unlinkable_.end()) return known->second;
  }
  const std::optional<JavaException> failure = failureOf(mutator, [&] { linkClass(mutator, type); });
  if (!failure) return std::nullopt;
  const std::lock_guard guard(mutex_);
  return unlinkable_.emplace(&type, *failure).first->second;
}

ClassScan::Result ClassScan::scan(Mutator& mutator, Loader& loader, const std::string& className) {
  RuntimeClass* type = nullptr;
  std::optional<JavaException> failure = failureOf(mutator, [&] {
    const std::string name = internalName(className);
    SearchTrail trail;
    type = tryLoadClass(mutator, loader, name, trail);
    if (type == nullptr) throwClassNotFound(mutator, loader, name, trail);
  });
  // Only the Resolve stage needs the bytecode later, and only it meets a failed class again.
  if (!failure && stage_ == CheckStage::Link) failure = failureOf(mutator, [&] { linkAheadOfUse(mutator, *type); });
  if (!failure && stage_ > CheckStage::Link) failure = failureToLink(mutator, *type);
  if (type != nullptr && stage_ < CheckStage::Resolve) type->file.putAway();
  if (failure) {
    Use use{.className = className,
            .place = type != nullptr ? inventory_.placeOf(mutator, *type) : Place{.loaderName = loader.name()}};
    if (const auto copies = type == nullptr ? inventory_.copiesOf(mutator, loader, className) : std::vector<Copy>();
        !copies.empty()) {
      use.place = copies.front().place;
    }
    return {nullptr, {{Step::Class, *failure, className, std::move(use), &loader}}};
  }

  Result result{type, {}};
  if (stage_ < CheckStage::Resolve || type->origin->isClassLibrary) return result;
  std::vector<std::uint16_t> sound(type->file.keepWhole().pool.size());
  for (RuntimeMethod& method : type->methods) {
    if (reachable_ != nullptr && !reachable_->has(method)) continue;
    scanCode(mutator, method, sound, result.problems);
    inspections_.inspectMethod(mutator, method, result.problems);
    result.methods.resize(result.problems.size(), &method);
  }
  inspections_.inspectClass(mutator, *type, result.problems);
  scanInherited(*type, result.problems);
  if (!result.problems.empty() && isLeftOver(mutator, inventory_, *type)) result.problems.clear();
  const Place place = result.problems.empty() ? Place() : inventory_.placeOf(mutator, *type);
  for (Problem& problem : result.problems) problem.use.place = place;
  return result;
}

void ClassScan::scanCode(Mutator& mutator, RuntimeMethod& method, std::vector<std::uint16_t>& sound,
                         std::vector<Problem>& problems) {
  const ConstantPool& pool = method.owner->file.keepWhole().pool;
  // The constructor call that belongs to a failed `new` is never reached.
  std::vector<std::string_view> neverMade;
  std::optional<ProbeGuards> guards;
  forEachReference(method, [&](const Reference& reference) {
    if (!neverMade.empty() && reference.opcode == Opcode::Invokespecial && reference.className == neverMade.back() &&
        pool.member(reference.index).name == "<init>") {
      return neverMade.pop_back();
    }
    if ((sound[reference.index] & bitOf(reference)) != 0) return;
    if (std::optional<Problem> problem = problemOf(mutator, method, reference)) {
      if (reference.opcode == Opcode::New) neverMade.push_back(reference.className);
      if (!guards) guards.emplace(mutator, method);
      problem->isHandled =
          guards->keepsFrom(reference.offset) || isUnderHandlerFor(mutator, method, reference.offset, problem->error);
      problems.push_back(std::move(*problem));
    } else {
      sound[reference.index] |= bitOf(reference);
    }
  });
}

std::optional<Problem> ClassScan::problemOf(Mutator& mutator, RuntimeMethod& method, const Reference& reference) {
  RuntimeClass& user = *method.owner;
  Target target;
  std::optional<JavaException> failure =
      failureOf(mutator, [&] { target = resolveReference(mutator, method, reference); });
  if (!failure) {
    RuntimeClass* linked = target.initialized != nullptr ? target.initialized : target.named;
    if (linked->isJdkCode || (target.initialized == nullptr && target.method == nullptr)) return std::nullopt;
    failure = failureToLink(mutator, *linked);
    if (!failure) return std::nullopt;
    return Problem{Step::Class, *failure, linked->binaryName(), useOf(method, reference.offset), &user.loader()};
  }

  // javac gives an abstract class a bridge that calls an abstract method, and each concrete subclass one that overrides
  // it.
  if (method.flags().has(acc::kBridge) && user.flags.isAbstract() &&
      failure->javaType() == "java.lang.AbstractMethodError") {
    return std::nullopt;
  }
  const std::string_view element = reference.className.substr(dimensionsOf(reference.className));
  const std::string_view className = reference.className.starts_with('[') ? classNameOf(element) : element;
  const RuntimeClass* named = user.loader().findLoaded(className);
  Problem problem{named != nullptr ? Step::Reference : Step::Class,
                  *failure,
                  binaryName(className),
                  useOf(method, reference.offset),
                  &user.loader(),
                  named};
  if (named != nullptr && (reference.isField() || reference.isCall()) &&
      accessTo(*named, user) == ClassAccess::Allowed) {
    problem.member = user.file.keepWhole().pool.nameAndType(user.file.keepWhole().pool.second(reference.index));
    problem.item = nameOfMember(*named, problem.member);
  }
  return problem;
}

void ClassScan::scanInherited(RuntimeClass& type, std::vector<Problem>& problems) const {
  const bool isWhole = reachable_ == nullptr || reachable_->isRoot(type);
  if (type.flags.has(acc::kAbstract | acc::kInterface) || (!isWhole && !reachable_->isInstantiated(type))) return;
  std::set<std::pair<std::string_view, std::string_view>> reported;
  for (const auto& group : {type.lineage, type.allInterfaces}) {
    for (RuntimeClass* owner : group) {
      if (!owner->flags.has(acc::kAbstract | acc::kInterface)) continue;
      for (RuntimeMethod& method : owner->methods) {
        const bool needsSelection =
            owner->isInterface() ? !method.flags().has(acc::kStatic | acc::kPrivate) && method.name() != "<clinit>"
                                 : method.flags().isAbstract();
        if (!needsSelection) continue;
        try {
          if (owner->isInterface()) checkImplementation(type, method);
          selectMethod(type, method);
        } catch (const JavaException& error) {
          if (!isWhole && !reachable_->mayBeCalled(type, method)) continue;
          const NameAndType member{method.name(), method.descriptor()};
          if (!reported.emplace(member.name, member.descriptor).second) continue;
          problems.push_back({Step::Selection,
                              error,
                              nameOfMember(*owner, member),
                              {.className = type.binaryName()},
                              &type.loader(),
                              owner,
                              member});
        }
      }
    }
  }
}

}  // namespace classload::vm
