#include <classload/check.hpp>

#include <algorithm>

#include "api/access.hpp"
#include "base/parallel.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/class_scan.hpp"
#include "diagnose/check/needs.hpp"
#include "diagnose/explain/inventory.hpp"
#include "diagnose/explain/module_survey.hpp"
#include "diagnose/explain/overlaps.hpp"
#include "diagnose/explain/path_survey.hpp"
#include "diagnose/initializers/initializer_cycles.hpp"
#include "diagnose/initializers/initializer_run.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

using PublicLoaders = std::vector<std::shared_ptr<ClassLoader>>;

class Check {
 public:
  Check(const PublicLoaders& loaders, const CheckOptions& options)
      : loaders_(loaders), options_(options), threadRegistry_(threadRegistryOf(*loaders.front())) {}

  CheckReport run() && {
    if (options_.listNeeds && options_.stage < CheckStage::Resolve) {
      throw Error("listing what the code needs takes the stage resolve or later");
    }
    if (!options_.entryClasses.empty()) findReachable();
    listSubjects();
    unsigned jobs = options_.jobs;
    for (const std::shared_ptr<ClassLoader>& loader : loaders_) jobs = jobsFor(*loader, jobs);
    ClassScan scan(inventory_, inspections_, options_.stage, reachable_ ? &*reachable_ : nullptr);
    forEachInParallel(subjects_.size(), jobs, options_.onProgress, [&](std::size_t index) {
      Subject& subject = subjects_[index];
      subject.result = enter(threadRegistry_, [&](Thread& thread) {
        const CalledCode called(thread, *subject.loader);
        return scan.scan(thread, *subject.loader, subject.name);
      });
    });
    if (!reachable_) addAbsentDeclaredClasses();
    std::stable_sort(subjects_.begin(), subjects_.end(), [](const Subject& one, const Subject& other) {
      return std::tie(one.loaderIndex, one.name) < std::tie(other.loaderIndex, other.name);
    });
    if (options_.stage == CheckStage::Initialize) runInitializers();
    reportProblems();
    reportWarnings();
    std::stable_partition(report_.findings.begin(), report_.findings.end(),
                          [](const Finding& it) { return it.isError(); });
    return std::move(report_);
  }

 private:
  struct Subject {
    std::size_t loaderIndex;
    Loader* loader;
    std::string name;
    ClassScan::Result result{};
  };

  /// An entry class, as one of the loaders answers for it.
  struct Entry {
    std::size_t loaderIndex;
    std::string name;
    /// Nullopt if it is there but does not load.
    std::optional<Class> type;
  };

  void findReachable() {
    for (const std::string& name : options_.entryClasses) {
      const std::size_t before = entries_.size();
      for (std::size_t index = 0; index < loaders_.size(); ++index) {
        try {
          if (const std::optional<Class> found = loaders_[index]->tryLoadClass(name))
            entries_.push_back({index, name, found});
        } catch (const LinkageError&) {
          entries_.push_back({index, name, std::nullopt});
        }
      }
      if (entries_.size() == before) throw Error("no loader has the entry class " + name);
    }
    enter(threadRegistry_, [&](Thread& thread) {
      std::vector<RuntimeClass*> roots;
      for (const Entry& entry : entries_) {
        if (entry.type) roots.push_back(&targetOf(thread, *entry.type));
      }
      reachable_.emplace(thread, roots);
    });
  }

  bool isWanted(const Loader& loader, const std::string& name) const {
    const auto isUnloadable = [&](const Entry& entry) { return !entry.type && entry.name == name; };
    if (!reachable_ || std::any_of(entries_.begin(), entries_.end(), isUnloadable)) return true;
    const RuntimeClass* type = loader.findLoaded(internalName(name));
    return type != nullptr && reachable_->has(*type);
  }

  void listSubjects() {
    enter(threadRegistry_, [&](Thread& thread) {
      std::vector<LoaderContents::Listing> listings;
      for (std::size_t index = 0; index < loaders_.size(); ++index) {
        Loader& loader = targetOf(thread, *loaders_[index]);
        LoaderContents::Listing& listing = listings.emplace_back(inventory_.contentsOf(thread, loader).list(thread));
        if (!listing.isGiven && !reachable_) refuseUnlisted(loader, listing);
        subjects_.reserve(subjects_.size() + listing.classNames.size());
        for (std::string& name : listing.classNames) {
          if (isWanted(loader, name)) subjects_.push_back({index, &loader, std::move(name)});
        }
      }
      for (std::size_t index = 0; index < loaders_.size(); ++index) {
        const bool isComplete = listings[index].whyIncomplete.empty();
        if (reachable_) {
          addUnlisted(thread, index, isComplete);
        } else if (subjects_.empty() && !isComplete) {
          refuseUnlisted(targetOf(thread, *loaders_[index]), listings[index]);
        }
      }
    });
  }

  /// Adds the classes of a loader that the entries reach, but that it has not listed.
  void addUnlisted(Thread& thread, std::size_t index, bool hasCompleteList) {
    Loader& loader = targetOf(thread, *loaders_[index]);
    std::set<std::pair<const Loader*, std::string>> known;
    for (const Subject& subject : subjects_) known.emplace(subject.loader, subject.name);
    const auto add = [&](Loader& definer, const std::string& name) {
      if (known.emplace(&definer, name).second) subjects_.push_back({index, &definer, name});
    };
    // A loader that cannot say what it has may be a front for others, which define the entry classes.
    std::set<const Loader*> definers{&loader};
    for (const Entry& entry : entries_) {
      if (entry.loaderIndex != index || hasCompleteList) continue;
      if (entry.type) {
        definers.insert(&targetOf(thread, *entry.type).loader());
      } else {
        add(loader, entry.name);
      }
    }
    for (const RuntimeClass* type : reachable_->classes()) {
      const PathElementPtr& element = type->origin->element;
      if (type->isJdkCode || type->isArray() || !definers.contains(&type->loader())) continue;
      const bool isEntry =
          std::count(options_.entryClasses.begin(), options_.entryClasses.end(), type->binaryName()) != 0;
      if (isEntry || !element || element->origin != PathElement::Origin::Manifest)
        add(type->loader(), type->binaryName());
    }
  }

  void addAbsentDeclaredClasses() {
    for (std::size_t index = 0; index < loaders_.size(); ++index) {
      enterWith(*loaders_[index], [&](Thread& thread, Loader& loader) {
        for (const Problem& problem : inspections_.inspectLoader(thread, loader)) {
          const auto isSame = [&](const Subject& it) { return it.loader == &loader && it.name == problem.item; };
          auto subject = std::ranges::find_if(subjects_, isSame);
          if (subject == subjects_.end()) subject = subjects_.insert(subject, {index, &loader, problem.item});
          subject->result.problems.push_back(problem);
        }
      });
    }
  }

  void runInitializers() {
    InitializerRun run(threadRegistry_, inventory_);
    for (const Subject& subject : subjects_) {
      for (const Problem& problem : subject.result.problems) run.expect(problem);
    }
    for (Subject& subject : subjects_) {
      if (subject.result.type == nullptr) continue;
      if (auto problem = run.initialize(*subject.loader, *subject.result.type)) {
        subject.result.problems.push_back(std::move(*problem));
      }
    }
  }

  bool isAccepted(const std::string& title, const std::string& item) {
    const bool accepted = options_.baseline.accepts(title, item);
    if (accepted && accepted_.emplace(title, item).second) ++report_.accepted;
    return accepted;
  }

  void reportProblems() {
    std::vector<Problem*> problems;
    for (Subject& subject : subjects_) {
      for (Problem& problem : subject.result.problems) problems.push_back(&problem);
    }
    enter(threadRegistry_, [&](Thread& thread) { blameRootCauses(thread, problems); });

    problems.clear();
    report_.verdicts.reserve(subjects_.size());
    for (Subject& subject : subjects_) {
      Verdict& verdict = report_.verdicts.emplace_back(Verdict{std::move(subject.name), std::nullopt});
      for (Problem& problem : subject.result.problems) {
        if ((problem.isHandled && !options_.listHandled) || isAccepted(titleOf(problem), problem.item)) continue;
        if (!verdict.error && !problem.isHandled) verdict.error = problem.error;
        problems.push_back(&problem);
      }
    }
    if (options_.verdictsOnly) return;
    report_.findings =
        enter(threadRegistry_, [&](Thread& thread) { return groupByCause(thread, inventory_, problems); });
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
    for (const Subject& subject : subjects_) {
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
        return findNeeds(thread, inventory_, soundClasses(), reachable_ ? &*reachable_ : nullptr);
      });
      warnings.insert(warnings.end(), needs.begin(), needs.end());
    }
    for (Finding& warning : warnings) {
      const auto isKnown = [&](const std::string& item) { return isAccepted(warning.title, item); };
      const bool hasShrunk = std::erase_if(warning.items, isKnown) != 0;
      if (warning.items.empty()) continue;
      if (hasShrunk && warning.kind < FindingKind::Unsupported) warning.subject = firstAndRest(warning.items);
      report_.findings.push_back(std::move(warning));
    }
  }

  const PublicLoaders& loaders_;
  const CheckOptions& options_;
  std::shared_ptr<ThreadRegistry> threadRegistry_;
  Inventory inventory_;
  Inspections inspections_{inventory_, options_};
  std::optional<Reachability> reachable_;
  std::vector<Entry> entries_;
  std::vector<Subject> subjects_;
  std::set<std::pair<std::string, std::string>> accepted_;
  CheckReport report_;
};

}  // namespace
}  // namespace classload::vm

classload::CheckReport classload::check(const std::vector<std::shared_ptr<ClassLoader>>& loaders,
                                        const CheckOptions& options) {
  return vm::Check(vm::loadersToDiagnose(loaders), options).run();
}
