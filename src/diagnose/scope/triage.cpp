#include "diagnose/scope/triage.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "diagnose/check/inspect/web_xml.hpp"
#include "diagnose/scope/declared_dependencies.hpp"
#include "loader/error_facts.hpp"

namespace classload::vm {
namespace {

using Reach = Reachability::Reach;

class Triage {
 public:
  Triage(Mutator& mutator, Inventory& inventory, PathCatalog& catalog, const CheckOptions& options, const Scope& scope)
      : mutator_(mutator), inventory_(inventory), catalog_(catalog), options_(options), scope_(scope) {}

  /// With entries or provided jars, whatever was scanned is reached, unless only a probe leads to it.
  void withinReach(std::span<Case> cases) {
    for (Case& each : cases) {
      Problem& problem = *each.problem;
      const Reachability::Node* node = nodeOf(*scope_.reachable, each);
      if (each.isInFile ? isJudgedFile(problem.use.place) : node == nullptr || isOfRoot(each)) {
        necessityOf(each);
        continue;
      }
      // That no one knows to reflect on a library's class is no news for its users.
      each.isOutOfScope = node == nullptr || (problem.isReflective && !each.isInFile && each.method == nullptr);
      if (each.isOutOfScope) continue;
      each.isOptional = necessityOf(each) != Necessity::Required && node->reach == Reach::Guarded;
      problem.isHandled |= node->reach == Reach::Guarded && each.subject->result.type == nullptr && !each.isInFile;
      addChain(problem.use, *node);
    }
  }

  /// When all jars are judged alike, the optional part of a jar counts as reached if the code of any other jar leads
  /// to it, or a main method does.
  void amongEquals(std::span<Case> cases) {
    std::vector<std::pair<Case*, Necessity>> candidates;
    std::set<const CatalogEntry*> jars;
    for (Case& each : cases) {
      const Necessity necessity = necessityOf(each);
      // The earlier stages are about each class by itself, and are to stay quick.
      if (necessity == Necessity::Required || options_.stage < CheckStage::Resolve || each.problem->isHandled) continue;
      const bool isSurelyOptional = necessity == Necessity::Optional && !each.problem->isReflective;
      (isSurelyOptional ? optionalParts_ : optionalInLibrary_).insert(each.subject->result.type);
      each.isOptional = each.problem->isReflective && necessity == Necessity::Optional;
      if (each.isOptional) continue;
      candidates.emplace_back(&each, necessity);
      jars.insert(catalog_.entryAt(each.problem->use.place));
    }
    if (candidates.empty()) return;

    Reachability reachable(mutator_, catalog_);
    const std::set<const CatalogEntry*> libraries = reachInto(jars, reachable);
    for (const auto& [each, necessity] : candidates) {
      Use& use = each->problem->use;
      // A jar that no other uses may be the application, which cannot do without what is to be provided.
      if (necessity == Necessity::Provided && !libraries.contains(catalog_.entryAt(use.place))) continue;
      const Reachability::Node* node = nodeOf(reachable, *each);
      each->isOptional =
          each->problem->isReflective || (node != nullptr ? node->reach != Reach::Open : !isStarted(*each));
      if (!each->isOptional && node != nullptr) addChain(use, *node);
    }
  }

 private:
  bool isOfRoot(const Case& each) const {
    const RuntimeClass* type = each.subject->loader->findLoaded(internalName(each.subject->name));
    return type != nullptr && scope_.reachable->isRoot(*type);
  }

  bool isJudgedFile(const Place& place) const {
    const CatalogEntry* entry = catalog_.entryAt(place);
    if (!hasEntries(options_)) return entry == nullptr || !entry->isProvided;
    return std::ranges::any_of(options_.entryLocations, [&](const std::string& location) {
      return std::ranges::count(catalog_.named(location), entry) != 0;
    });
  }

  /// Whether a launcher or a servlet container needs it, whatever the code does.
  bool isStarted(const Case& each) const {
    return each.isInFile ? each.problem->named == nullptr
                         : std::ranges::count(scope_.mainClasses, each.subject->name) != 0;
  }

  static const Reachability::Node* nodeOf(const Reachability& reachable, const Case& each) {
    if (each.method != nullptr) return reachable.find(*each.method);
    if (each.isInFile)
      return each.problem->named != nullptr ? reachable.findService(each.problem->named->name) : nullptr;
    std::string name = internalName(each.subject->name);
    if (const RuntimeClass* type = each.subject->loader->findLoaded(name)) return reachable.find(*type);
    const auto unloadable = reachable.unloadable().find({each.subject->loader, std::move(name)});
    return unloadable != reachable.unloadable().end() ? unloadable->second : nullptr;
  }

  /// What the jar with the use says of the class that is missing. It also sets the remedy.
  Necessity necessityOf(Case& each) {
    const Problem& problem = *each.problem;
    const std::string missing = missingClassOf(problem.error);
    if (missing.empty() || problem.step == Problem::Step::Initialization) return Necessity::Required;
    if (options_.verdictsOnly && options_.stage < CheckStage::Resolve) return Necessity::Required;
    const CatalogEntry* jar = catalog_.entryAt(problem.use.place);
    if (jar == nullptr) return Necessity::Required;
    const auto [known, isNew] = answers_.try_emplace({jar, std::string(packageOf(slashed(missing)))});
    // If the package is there, then so is the library, in the wrong version.
    if (isNew && !catalog_.hasPackageOf(mutator_, missing)) {
      known->second = declared_.try_emplace(jar, mutator_, catalog_, *jar).first->second.about(missing);
    }
    const auto& [necessity, artifact] = known->second;
    if (artifact.empty()) return necessity;
    const std::string& location = jar->place.location;
    each.remedy = concat(artifact, ", which the POM of ", location.substr(location.rfind('/') + 1), " names");
    return necessity;
  }

  /// Solves `reachable` for what leads into `jars` from outside each. Returns those that another jar uses.
  std::set<const CatalogEntry*> reachInto(const std::set<const CatalogEntry*>& jars, Reachability& reachable) {
    const auto all = [](const RuntimeMethod&) { return true; };
    std::vector<RuntimeClass*> sound;
    for (const Subject& subject : scope_.subjects) {
      if (subject.result.type != nullptr) sound.push_back(subject.result.type);
    }
    // A class that loads but does not link must be in focus too, so that a way to it is seen.
    std::vector<RuntimeClass*> loaded = sound;
    for (const Subject& subject : scope_.subjects) {
      if (subject.result.type != nullptr) continue;
      if (RuntimeClass* type = subject.loader->findLoaded(internalName(subject.name))) loaded.push_back(type);
    }
    reachable.focusOn(jars, loaded);
    std::vector<RuntimeClass*> within;
    for (RuntimeClass* type : sound) {
      if (jars.contains(catalog_.entryOf(mutator_, *type))) {
        if (!optionalParts_.contains(type) && !optionalInLibrary_.contains(type)) reachable.addOutwardReferences(*type);
        within.push_back(type);
      } else {
        reachable.addRoot(*type, all);
      }
    }
    reachable.solve();
    std::set<const CatalogEntry*> libraries = librariesIn(reachable, within);
    for (RuntimeClass* type : within) {
      const bool isHeldBack = optionalInLibrary_.contains(type) && !optionalParts_.contains(type);
      if (isHeldBack && !libraries.contains(catalog_.entryOf(mutator_, *type))) reachable.addOutwardReferences(*type);
    }
    reachable.solve();
    libraries = librariesIn(reachable, within);

    for (RuntimeClass* type : within) {
      RuntimeMethod* main = type->findMethod("main", "([Ljava/lang/String;)V");
      if (isMainClass(*type)) {
        reachable.addRoot(*type, all);
      } else if (main != nullptr && main->flags().isStatic()) {
        reachable.addRoot(*main);
      }
    }
    std::set<Loader*> loaders;
    for (const CatalogEntry& entry : catalog_.entries()) {
      if (!loaders.insert(entry.loader).second) continue;
      for (const std::string& name : classesNamedInWebXml(mutator_, inventory_, *entry.loader)) {
        if (RuntimeClass* type = entry.loader->findLoaded(internalName(name))) reachable.addRoot(*type, all);
      }
    }
    reachable.solve();
    reachable.findChains();
    return libraries;
  }

  /// The jars that have been reached so far, but for those in which one of `classes` is a main class.
  std::set<const CatalogEntry*> librariesIn(const Reachability& reachable, std::span<RuntimeClass* const> classes) {
    std::set<const CatalogEntry*> libraries;
    for (const RuntimeClass* type : reachable.classes()) libraries.insert(catalog_.entryOf(mutator_, *type));
    for (const RuntimeClass* type : classes) {
      if (isMainClass(*type)) libraries.erase(catalog_.entryOf(mutator_, *type));
    }
    return libraries;
  }

  bool isMainClass(const RuntimeClass& type) const {
    return !scope_.mainClasses.empty() && std::ranges::count(scope_.mainClasses, type.binaryName()) != 0;
  }

  void addChain(Use& use, const Reachability::Node& node) {
    for (const auto& [method, offset, type] : Reachability::chainTo(node)) {
      Use step = method != nullptr ? useOf(*method, offset) : Use{type->binaryName()};
      use.chain.push_back({std::move(step.className), std::move(step.methodName), std::move(step.fileName), step.line,
                           inventory_.placeOf(mutator_, method != nullptr ? *method->owner : *type)});
    }
  }

  Mutator& mutator_;
  Inventory& inventory_;
  PathCatalog& catalog_;
  const CheckOptions& options_;
  const Scope& scope_;
  std::map<const CatalogEntry*, DeclaredDependencies> declared_;
  /// The classes that use an optional dependency. They lead into other jars only if they are reached themselves.
  std::set<const RuntimeClass*> optionalParts_;
  /// Those that use a provided dependency, or have an optional one only in a declaration. The same holds for them,
  /// unless their jar may be the application.
  std::set<const RuntimeClass*> optionalInLibrary_;
  /// By jar and missing package.
  std::map<std::pair<const CatalogEntry*, std::string>, DeclaredDependencies::Answer> answers_;
};

}  // namespace

void triage(Mutator& mutator, Inventory& inventory, PathCatalog& catalog, const CheckOptions& options,
            const Scope& scope, std::span<Case> cases) {
  Triage work(mutator, inventory, catalog, options, scope);
  scope.reachable ? work.withinReach(cases) : work.amongEquals(cases);
}

}  // namespace classload::vm
