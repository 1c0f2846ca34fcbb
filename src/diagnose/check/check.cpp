#include <classload/check.hpp>

#include <algorithm>

#include "api/access.hpp"
#include "base/parallel.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/class_scan.hpp"
#include "diagnose/explain/copies.hpp"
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
    if (!options_.entryClasses.empty()) findReachable();
    listSubjects();
    ClassScan scan(options_.stage, reachable_ ? &*reachable_ : nullptr);
    forEachInParallel(subjects_.size(), options_.jobs, options_.onProgress, [&](std::size_t index) {
      Subject& subject = subjects_[index];
      subject.result = enter(threadRegistry_, [&](Thread& thread) {
        const CalledCode called(thread, *subject.loader);
        return scan.scan(thread, *subject.loader, subject.name);
      });
    });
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

  void findReachable() {
    std::vector<Class> entries;
    for (const std::string& name : options_.entryClasses) {
      const std::size_t before = unloadableEntries_.size() + entries.size();
      for (const std::shared_ptr<ClassLoader>& loader : loaders_) {
        try {
          if (const std::optional<Class> found = loader->tryLoadClass(name)) entries.push_back(*found);
        } catch (const LinkageError&) {
          unloadableEntries_.push_back(name);
        }
      }
      if (unloadableEntries_.size() + entries.size() == before) throw Error("no loader has the entry class " + name);
    }
    enter(threadRegistry_, [&](Thread& thread) {
      std::vector<RuntimeClass*> roots;
      roots.reserve(entries.size());
      for (const Class& entry : entries) roots.push_back(&targetOf(thread, entry));
      reachable_.emplace(thread, roots);
    });
  }

  bool isWanted(const Loader& loader, const std::string& name) const {
    if (!reachable_ || std::count(unloadableEntries_.begin(), unloadableEntries_.end(), name) != 0) return true;
    const RuntimeClass* type = loader.findLoaded(internalName(name));
    return type != nullptr && reachable_->has(*type);
  }

  void listSubjects() {
    for (std::size_t index = 0; index < loaders_.size(); ++index) {
      std::vector<std::string> names = listClasses(*loaders_[index]);
      enter(threadRegistry_, [&](Thread& thread) {
        Loader& loader = targetOf(thread, *loaders_[index]);
        subjects_.reserve(subjects_.size() + names.size());
        for (std::string& name : names) {
          if (isWanted(loader, name)) subjects_.push_back({index, &loader, std::move(name)});
        }
      });
    }
  }

  void runInitializers() {
    InitializerRun run(threadRegistry_);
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
    blameRootCauses(problems);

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
    report_.findings = enter(threadRegistry_, [&](Thread& thread) { return groupByCause(thread, problems); });
  }

  void reportWarnings() {
    std::vector<Finding> warnings =
        warningsOf(options_.stage >= CheckStage::Resolve ? surveyPaths(loaders_) : PathSurvey{entriesOf(loaders_), {}});
    if (options_.stage == CheckStage::Initialize) {
      std::vector<RuntimeClass*> roots;
      for (const Subject& subject : subjects_) {
        if (subject.result.type != nullptr) roots.push_back(subject.result.type);
      }
      const std::vector<Finding> cycles =
          enter(threadRegistry_, [&](Thread& thread) { return findInitializerCycles(thread, roots); });
      warnings.insert(warnings.begin(), cycles.begin(), cycles.end());
    }
    for (Finding& warning : warnings) {
      const auto isKnown = [&](const std::string& item) { return isAccepted(warning.title, item); };
      const bool hasShrunk = std::erase_if(warning.items, isKnown) != 0;
      if (warning.items.empty()) continue;
      if (hasShrunk) warning.subject = firstAndRest(warning.items);
      report_.findings.push_back(std::move(warning));
    }
  }

  const PublicLoaders& loaders_;
  const CheckOptions& options_;
  std::shared_ptr<ThreadRegistry> threadRegistry_;
  std::optional<Reachability> reachable_;
  std::vector<std::string> unloadableEntries_;
  std::vector<Subject> subjects_;
  std::set<std::pair<std::string, std::string>> accepted_;
  CheckReport report_;
};

}  // namespace
}  // namespace classload::vm

classload::CheckReport classload::check(const std::vector<std::shared_ptr<ClassLoader>>& loaders,
                                        const CheckOptions& options) {
  vm::requireLoaders(loaders);
  return vm::Check(loaders, options).run();
}
