#include <classload/check.hpp>

#include <algorithm>

#include "api/access.hpp"
#include "base/parallel.hpp"
#include "diagnose/check/class_scan.hpp"
#include "diagnose/check/main_class.hpp"
#include "diagnose/check/needs.hpp"
#include "diagnose/check/probe_guards.hpp"
#include "diagnose/explain/inventory.hpp"
#include "diagnose/explain/module_survey.hpp"
#include "diagnose/explain/overlaps.hpp"
#include "diagnose/explain/path_survey.hpp"
#include "diagnose/initializers/initializer_cycles.hpp"
#include "diagnose/initializers/initializer_run.hpp"
#include "diagnose/scope/triage.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

using PublicLoaders = std::vector<std::shared_ptr<ClassLoader>>;

bool comesBefore(const Subject& one, const Subject& other) {
  return std::tie(one.loaderIndex, one.name) < std::tie(other.loaderIndex, other.name);
}

/// Adds to each finding the artifacts that would bring its missing classes.
void addRemedies(std::vector<Finding>& findings, const std::map<std::string, std::string>& remedies) {
  constexpr std::size_t kMostRemedies = 3;
  for (Finding& finding : findings) {
    if (finding.kind != FindingKind::MissingClass) continue;
    std::set<std::string> artifacts;
    for (const std::string& item : finding.items) {
      const auto remedy = remedies.find(item);
      if (remedy == remedies.end() || artifacts.size() == kMostRemedies) continue;
      if (artifacts.insert(remedy->second.substr(0, remedy->second.find(','))).second)
        finding.notes.push_back({"add", remedy->second});
    }
  }
}

class Check {
 public:
  Check(const PublicLoaders& loaders, const CheckOptions& options)
      : loaders_(loaders), options_(options), threadRegistry_(threadRegistryOf(*loaders.front())) {}

  CheckReport run() && {
    if (options_.listNeeds && options_.stage < CheckStage::Resolve) {
      throw Error("listing what the code needs takes the stage resolve or later");
    }
    unsigned jobs = options_.jobs;
    for (const std::shared_ptr<ClassLoader>& loader : loaders_) jobs = jobsFor(*loader, jobs);
    scope_ = findScope(loaders_, options_, jobs, inventory_, catalog_, exclusions_);
    scanSubjects(jobs);
    if (options_.stage == CheckStage::Initialize) runInitializers();
    reportProblems();
    reportWarnings();
    exclusions_.count(report_);
    std::stable_partition(report_.findings.begin(), report_.findings.end(),
                          [](const Finding& it) { return it.isError(); });
    return std::move(report_);
  }

 private:
  void scanSubjects(unsigned jobs) {
    ClassScan scan(inventory_, inspections_, options_.stage, scope_.reachable.get());
    forEachInParallel(scope_.subjects.size(), jobs, options_.onProgress, [&](std::size_t index) {
      Subject& subject = scope_.subjects[index];
      enter(threadRegistry_, [&](Thread& thread) {
        const CalledCode called(thread, *subject.loader);
        subject.result = scan.scan(thread, *subject.loader, subject.name);
        if (std::ranges::count(scope_.mainClasses, subject.name) != 0) inspectMainClass(thread, subject.result);
      });
    });
    for (std::size_t index = 0; index < loaders_.size(); ++index) {
      enterWith(*loaders_[index], [&](Thread& thread, Loader& loader) {
        for (Problem& problem : inspections_.inspectLoader(thread, loader)) {
          inFiles_.push_back({index, &loader, problem.item, {nullptr, {std::move(problem)}}});
        }
      });
    }
    std::stable_sort(scope_.subjects.begin(), scope_.subjects.end(), comesBefore);
  }

  void inspectMainClass(Thread& thread, ClassScan::Result& result) {
    const auto ofClass = std::span(result.problems).subspan(result.methods.size());
    const auto stopsLauncher = [](const Problem& it) { return it.step == Problem::Step::Class && !it.isReflective; };
    if (result.type == nullptr || std::ranges::any_of(ofClass, stopsLauncher)) return;
    if (auto problem = problemToStart(thread, inventory_, *result.type)) result.problems.push_back(std::move(*problem));
  }

  void runInitializers() {
    InitializerRun run(threadRegistry_, inventory_);
    for (const Subject& subject : scope_.subjects) {
      for (const Problem& problem : subject.result.problems) run.expect(problem);
    }
    for (Subject& subject : scope_.subjects) {
      if (subject.result.type == nullptr) continue;
      if (auto problem = run.initialize(*subject.loader, *subject.result.type)) {
        subject.result.problems.push_back(std::move(*problem));
      }
    }
  }

  std::vector<Case> triagedCases() {
    std::vector<Case> cases;
    for (Subject& subject : scope_.subjects) {
      auto& [type, problems, methods] = subject.result;
      for (std::size_t i = 0; i < problems.size(); ++i) {
        cases.push_back({&problems[i], &subject, i < methods.size() ? methods[i] : nullptr});
      }
    }
    for (Subject& named : inFiles_) cases.push_back({&named.result.problems.front(), &named, nullptr, true});
    std::vector<Problem*> problems;
    for (const Case& each : cases) problems.push_back(each.problem);
    enter(threadRegistry_, [&](Thread& thread) {
      blameRootCauses(thread, problems);
      excuseProbedClasses(problems);
      triage(thread, inventory_, catalog_, options_, scope_, cases);
    });
    return cases;
  }

  bool isListed(const Case& each) {
    const Problem& problem = *each.problem;
    if (each.isOutOfScope) return false;
    if ((problem.isHandled && !options_.listHandled) || (each.isOptional && !options_.listOptional)) {
      exclusions_.noteUnlisted(titleOf(problem), problem.item, problem.use);
      return false;
    }
    return !exclusions_.excludes(titleOf(problem), problem.item, &problem.use);
  }

  void reportProblems() {
    std::vector<Problem*> listed;
    std::vector<Problem*> optional;
    std::set<std::string_view> optionalClasses;
    std::map<std::string, std::string> remedies;
    std::map<std::pair<std::size_t, std::string>, const JavaException*> firstErrors;
    for (Case& each : triagedCases()) {
      Problem& problem = *each.problem;
      if (each.isOptional) optionalClasses.insert(problem.item);
      if (!isListed(each)) continue;
      (each.isOptional ? optional : listed).push_back(&problem);
      if (!each.remedy.empty()) remedies.emplace(problem.item, std::move(each.remedy));
      if (each.isOptional || problem.isHandled || problem.isReflective) continue;
      firstErrors.emplace(std::pair(each.subject->loaderIndex, each.subject->name), &problem.error);
    }
    report_.optional = optionalClasses.size();
    reportLocations();
    reportVerdicts(firstErrors);
    if (options_.verdictsOnly) return;
    enter(threadRegistry_, [&](Thread& thread) {
      report_.findings = groupByCause(thread, inventory_, listed);
      for (Finding& finding : groupByCause(thread, inventory_, optional)) {
        report_.findings.emplace_back(std::move(finding)).isOptional = true;
      }
    });
    addRemedies(report_.findings, remedies);
  }

  /// A class that only a file names, and that is not there, has a verdict only if that is an error.
  void reportVerdicts(const std::map<std::pair<std::size_t, std::string>, const JavaException*>& firstErrors) {
    report_.verdicts.reserve(scope_.subjects.size());
    auto failed = firstErrors.begin();
    const auto addFailed = [&] {
      report_.verdicts.push_back({failed->first.second, *failed->second});
      ++failed;
    };
    for (const Subject& subject : scope_.subjects) {
      const auto order = [&] {
        return std::tie(failed->first.first, failed->first.second) <=> std::tie(subject.loaderIndex, subject.name);
      };
      while (failed != firstErrors.end() && std::is_lt(order())) addFailed();
      if (failed != firstErrors.end() && std::is_eq(order())) {
        addFailed();
      } else {
        report_.verdicts.push_back({subject.name, std::nullopt});
      }
    }
    while (failed != firstErrors.end()) addFailed();
  }

  void reportLocations() {
    std::map<const CatalogEntry*, std::size_t> counts;
    enter(threadRegistry_, [&](Thread& thread) {
      for (const Subject& subject : scope_.subjects) {
        const ClassScan::Result& result = subject.result;
        ++counts[result.type != nullptr ? catalog_.entryOf(thread, *result.type)
                                        : catalog_.entryAt(result.problems.front().use.place)];
      }
    });
    for (const CatalogEntry& entry : catalog_.entries()) {
      if (counts.contains(&entry)) report_.locations.push_back({entry.place, counts[&entry], entry.isProvided});
    }
  }

  /// Whether a warning about some jars concerns none that the user answers for.
  bool concernsOnlyOthers(const Finding& warning) {
    return !warning.places.empty() && std::ranges::all_of(warning.places, [&](const Place& place) {
      const CatalogEntry* entry = catalog_.entryAt(place);
      const bool isProvided =
          !options_.provided.empty() && entry != nullptr && entry->isProvided && !entry->element->skipped();
      return exclusions_.ignoresUsersIn(place) || isProvided;
    });
  }

  void addUnusedModules(std::vector<Finding>& warnings) const {
    for (const std::shared_ptr<ClassLoader>& each : loaders_) {
      enterWith(*each, [&](Thread& thread, const Loader& loader) {
        for (const UnusedModule& unused : unusedModulesOf(thread, loader)) {
          if (!unused.isSurprising) continue;
          warnings.push_back({.kind = FindingKind::UnusedModule,
                              .title = "UnusedModule",
                              .subject = unused.found->location,
                              .items = {unused.found->location},
                              .notes = {{"not checked", unused.reason}}});
        }
      });
    }
  }

  /// Those that got as far as the stage asks.
  std::vector<RuntimeClass*> soundClasses() const {
    std::vector<RuntimeClass*> types;
    for (const Subject& subject : scope_.subjects) {
      if (subject.result.type != nullptr) types.push_back(subject.result.type);
    }
    return types;
  }

  void reportWarnings() {
    PathSurvey survey = surveyEntries(inventory_, loaders_);
    if (options_.stage >= CheckStage::Resolve) survey.conflicts = findConflicts(inventory_, loaders_);
    std::vector<Finding> warnings = warningsOf(survey);
    if (options_.stage >= CheckStage::Resolve) {
      for (Finding& overlap : findOverlaps(inventory_, loaders_)) warnings.push_back(std::move(overlap));
    }
    addUnusedModules(warnings);
    if (options_.stage == CheckStage::Initialize) {
      const std::vector<Finding> cycles =
          enter(threadRegistry_, [&](Thread& thread) { return findInitializerCycles(thread, soundClasses()); });
      warnings.insert(warnings.begin(), cycles.begin(), cycles.end());
    }
    if (options_.listNeeds) {
      const std::vector<Finding> needs = enter(threadRegistry_, [&](Thread& thread) {
        return findNeeds(thread, inventory_, soundClasses(), scope_.reachable.get());
      });
      warnings.insert(warnings.end(), needs.begin(), needs.end());
    }
    for (Finding& warning : warnings) {
      if (concernsOnlyOthers(warning)) continue;
      const bool hasShrunk = exclusions_.trim(warning);
      if (warning.items.empty()) continue;
      if (hasShrunk && warning.kind < FindingKind::Unsupported) warning.subject = firstAndRest(warning.items);
      report_.findings.push_back(std::move(warning));
    }
    for (Finding& warning : exclusions_.idleRules()) report_.findings.push_back(std::move(warning));
  }

  const PublicLoaders& loaders_;
  const CheckOptions& options_;
  std::shared_ptr<ThreadRegistry> threadRegistry_;
  Inventory inventory_;
  Inspections inspections_{inventory_, options_};
  PathCatalog catalog_;
  Exclusions exclusions_{options_};
  Scope scope_;
  /// For each problem of a file that names a class, that class.
  std::vector<Subject> inFiles_;
  CheckReport report_;
};

}  // namespace
}  // namespace classload::vm

classload::CheckReport classload::check(const std::vector<std::shared_ptr<ClassLoader>>& loaders,
                                        const CheckOptions& options) {
  return vm::Check(vm::loadersToDiagnose(loaders), options).run();
}
