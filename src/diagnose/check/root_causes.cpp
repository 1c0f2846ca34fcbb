#include <algorithm>
#include <map>

#include "classfile/modified_utf8.hpp"
#include "diagnose/check/finding_notes.hpp"
#include "diagnose/check/missing_libraries.hpp"
#include "diagnose/check/problem.hpp"
#include "diagnose/explain/inventory.hpp"
#include "diagnose/explain/path_survey.hpp"
#include "loader/error_facts.hpp"
#include "loader/modules.hpp"

namespace classload::vm {
namespace {

using Step = Problem::Step;

/// Starts the name of a group of classes that are missing from a package which is there. No heading may name that.
constexpr std::string_view kPartOfPackage = "part of ";

bool isMissingClass(const Problem& problem) {
  const bool mayBe = problem.kind ? problem.kind == FindingKind::MissingClass
                                  : problem.error.javaType() == "java.lang.NoClassDefFoundError";
  return problem.step != Step::Initialization && mayBe && !missingClassOf(problem.error).empty();
}

FindingKind kindOf(const Problem& problem) {
  if (problem.kind) return *problem.kind;
  const std::string title = titleOf(problem);
  if (problem.step == Step::Initialization) return FindingKind::FailedInitializer;
  if (isMissingClass(problem)) return FindingKind::MissingClass;
  if (title == "NoSuchMethodError" || title == "NoSuchFieldError") return FindingKind::MissingMember;
  if (title == "IllegalAccessError") return FindingKind::IllegalAccess;
  if (title == "AbstractMethodError") return FindingKind::UnimplementedMethod;
  if (title == "IncompatibleClassChangeError" || title == "InstantiationError") return FindingKind::IncompatibleChange;
  if (title == "UnsupportedClassVersionError") return FindingKind::UnsupportedVersion;
  return factsOf(problem.error).kind == ErrorFacts::Kind::LoaderConstraint ? FindingKind::ConstraintViolation
                                                                           : FindingKind::BrokenClass;
}

/// Whether the class fails because of its location, so that its neighbours fail too. The causes are a sealed or
/// prohibited package, a bad signature, and a class path that starts at the wrong folder.
bool isMisplaced(const Problem& problem) {
  const std::string title = titleOf(problem);
  return problem.step == Step::Class && (title == "SecurityException" || title == "ClassNotFoundException" ||
                                         factsOf(problem.error).kind == ErrorFacts::Kind::WrongName);
}

std::string classesAround(Mutator& mutator, Inventory& inventory, const Problem& problem) {
  const std::vector<Copy> copies = inventory.copiesOf(mutator, *problem.loader, problem.item);
  return copies.empty() ? "" : "the classes of " + copies.front().place.location;
}

/// The library, jar or package under which this problem is grouped, because one change would fix all of its problems.
/// Empty if the problem stands alone.
std::string wholeOf(Mutator& mutator, Inventory& inventory, const Problem& problem, MissingLibraries& libraries) {
  switch (kindOf(problem)) {
    case FindingKind::MissingClass: {
      const std::string root = libraries.rootOf(*problem.loader, problem.item);
      return root.empty() ? concat(kPartOfPackage, packageOf(slashed(problem.item))) : root + ".*";
    }
    case FindingKind::UnsupportedVersion: return classesAround(mutator, inventory, problem);
    case FindingKind::BrokenClass: return isMisplaced(problem) ? classesAround(mutator, inventory, problem) : "";
    case FindingKind::IllegalAccess:
      return problem.named != nullptr && factsOf(problem.error).denial ? factsOf(problem.error).subject + ".*" : "";
    case FindingKind::ClosedMember:  // one --add-opens mends them all
      return problem.named != nullptr ? "members of " + binaryName(problem.named->package->name) : "";
    case FindingKind::UnimplementedMethod:
      return problem.step == Step::Selection ? problem.named->binaryName() + ".*" : "";
    default: return {};
  }
}

Finding findingOf(Mutator& mutator, Inventory& inventory, const std::string& whole,
                  std::vector<const Problem*>& problems) {
  const auto userOf = [](const Problem* it) {
    return std::tie(it->use.className, it->use.methodName, it->use.place.location);
  };
  const auto rank = [&](const Problem* it) { return std::tuple(it->isHandled, it->isReflective, userOf(it)); };
  std::stable_sort(problems.begin(), problems.end(), [&](auto* one, auto* other) { return rank(one) < rank(other); });
  const Problem& first = *problems.front();
  Finding finding{
      .kind = kindOf(first), .title = titleOf(first), .javaType = first.error.javaType(), .isHandled = first.isHandled};
  finding.isReflective = first.isReflective;
  if (!finding.javaType.starts_with("java")) finding.javaType.clear();

  std::set<std::string> items;
  std::map<decltype(userOf(&first)), std::size_t> useIndexes;
  for (const Problem* problem : problems) {
    items.insert(problem->item);
    const auto [known, isNew] = useIndexes.try_emplace(userOf(problem), finding.uses.size());
    if (isNew) finding.uses.push_back(problem->use);
    std::vector<std::string>& ofUse = finding.uses[known->second].items;
    const auto next = std::lower_bound(ofUse.begin(), ofUse.end(), problem->item);
    if (next == ofUse.end() || *next != problem->item) ofUse.insert(next, problem->item);
  }
  finding.items.assign(items.begin(), items.end());
  finding.subject = items.size() == 1 || whole.starts_with(kPartOfPackage) ? firstAndRest(finding.items) : whole;
  if (first.named != nullptr && finding.kind != FindingKind::MissingClass)
    finding.places = {inventory.placeOf(mutator, *first.named)};
  if (first.notes.empty() || finding.kind == FindingKind::MissingClass)
    finding.notes = notesOn(mutator, inventory, finding.kind, first);
  finding.notes.insert(finding.notes.end(), first.notes.begin(), first.notes.end());
  return finding;
}

}  // namespace

std::string titleOf(const Problem& problem) {
  const std::string& type = problem.error.javaType();
  return type.substr(type.rfind('.') + 1);
}

std::string_view baselineTitleOf(std::string_view title) {
  return title == "ClassNotFoundException" || title == "TypeNotPresentException" ? "NoClassDefFoundError" : title;
}

void blameRootCauses(Mutator& mutator, std::span<Problem* const> problems) {
  std::map<std::string, std::vector<Problem*>> byError;
  for (Problem* problem : problems) {
    if (isMissingClass(*problem)) {
      problem->item = missingClassOf(problem->error);
      const std::uint64_t asked = factsOf(problem->error).askedLoader.value_or(problem->loader->id());
      if (Loader* other = asked != problem->loader->id() ? loaderWithId(mutator, asked) : nullptr)
        problem->loader = other;
    } else if (problem->step == Step::Class) {
      byError[problem->error.what()].push_back(problem);
    }
  }
  // Classes that fail with the same error have got it from one faulty class. Blame that one, if it was checked too.
  for (const auto& [text, alike] : byError) {
    const std::string faulty = factsOf(alike.front()->error).faultyClass;
    if (std::none_of(alike.begin(), alike.end(), [&](const Problem* it) { return it->item == faulty; })) continue;
    for (Problem* problem : alike) problem->item = faulty;
  }
}

std::vector<Finding> groupByCause(Mutator& mutator, Inventory& inventory, std::span<Problem* const> problems) {
  using Cause = std::tuple<FindingKind, std::string, std::string, std::uint64_t, std::string>;
  std::map<Cause, std::vector<const Problem*>> causes;
  MissingLibraries libraries(mutator, inventory);
  for (const Problem* problem : problems) {
    const std::string whole = wholeOf(mutator, inventory, *problem, libraries);
    const FindingKind kind = kindOf(*problem);
    // Each loader may lack a class, or have a version of its own, for a reason of its own.
    const Loader* scope = kind == FindingKind::MissingClass ? problem->loader : nullptr;
    if (kind == FindingKind::MissingMember && problem->named != nullptr) scope = &problem->named->loader();
    // Each module needs a flag or a declaration of its own.
    const std::optional<ModuleDenial>& denial = factsOf(problem->error).denial;
    const std::string title(baselineTitleOf(titleOf(*problem)));
    causes[{kind, whole.empty() ? problem->item : whole, title, scope != nullptr ? scope->id() : 0,
            denial ? denial->user : ""}]
        .push_back(problem);
  }
  std::vector<Finding> findings;
  findings.reserve(causes.size());
  for (auto& [cause, members] : causes) findings.push_back(findingOf(mutator, inventory, std::get<1>(cause), members));
  return findings;
}

}  // namespace classload::vm
