#include "diagnose/explain/path_survey.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "api/access.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/explain/inventory.hpp"
#include "diagnose/explain/module_survey.hpp"
#include "loader/definition.hpp"
#include "loader/loader_delegate.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

/// Whether `winner` is in a patch of the module that has `copy`, and so is meant to replace it.
bool isPatched(const Copy& copy, const Copy& winner) {
  return !copy.place.moduleName.empty() && copy.place.moduleName == winner.place.moduleName &&
         copy.place.loaderName == winner.place.loaderName;
}

/// Finds the conflicts that one loader meets, from the listings of its own path and its ancestors'.
class ConflictSearch {
 public:
  using Conflicts = std::map<std::pair<std::string, std::string>, Conflict>;

  ConflictSearch(Thread& thread, Inventory& inventory, Loader& loader)
      : thread_(thread), inventory_(inventory), loader_(loader) {
    for (Loader* owner = &loader; owner != nullptr; owner = owner->parent()) list(*owner);
    for (auto& [name, holders] : holders_) {
      if (holders.count == 1 && holders.isOwn && comesFromElsewhere(name)) ++holders.count;
      if (holders.count == 1) soleSuppliers_.emplace(holders.first, packageOf(name));
    }
  }

  void addTo(Conflicts& conflicts) {
    for (const auto& [name, holders] : holders_) {
      if (holders.isOwn && holders.count > 1) compareCopies(name, conflicts);
    }
  }

 private:
  struct Holders {
    std::size_t count = 0;
    const PathElement* first = nullptr;
    bool isOwn = false;
  };

  void list(Loader& owner) {
    for (const OwnPath& path : inventory_.contentsOf(thread_, owner).paths()) {
      const SafeRegion safe(thread_);
      for (const PathElementPtr& element : path.files->elements()) {
        for (const std::string& name : path.classesIn(*element).value_or(std::vector<std::string>())) {
          if (name.ends_with("-info")) continue;
          Holders& holders = holders_[name];
          if (holders.count++ == 0) holders = {1, element.get(), &owner == &loader_};
        }
      }
    }
  }

  /// Whether the class is the JDK's, or that of a loader which is no ancestor, such as one that exports its package.
  bool comesFromElsewhere(const std::string& name) {
    const LocalScope scope(thread_);
    const RuntimeClass* winner = winnerOf(name);
    return winner != nullptr && (winner->origin->isClassLibrary || &winner->loader() != &loader_);
  }

  const RuntimeClass* winnerOf(const std::string& name) {
    try {
      SearchTrail trail;
      return tryLoadClass(thread_, loader_, utf8ToModified(name), trail);
    } catch (const JavaException&) {
      return nullptr;
    } catch (const SourceError&) {
      return nullptr;
    }
  }

  void compareCopies(const std::string& name, Conflicts& conflicts) {
    const LocalScope scope(thread_);
    const std::vector<Copy> copies = inventory_.copiesOf(thread_, loader_, dotted(name));
    if (copies.empty()) return;
    const RuntimeClass* loaded = winnerOf(name);
    // Of a class that does not load, the first copy is the one that was tried.
    const Copy winner = loaded != nullptr ? inventory_.copyOf(thread_, *loaded) : copies[0];
    for (const Copy& copy : copies) {
      if (copy.element == winner.element || copy.bytes == winner.bytes || isPatched(copy, winner)) continue;
      Conflict& conflict = conflicts[{winner.place.text(), copy.place.text()}];
      conflict.winner = winner.place;
      conflict.shadowed = copy.place;
      conflict.dependsOnOrder = dependsOnOrder(thread_, loader_, winner, copy);
      conflict.classes.push_back(dotted(name));
      if (winner.element && soleSuppliers_.contains({copy.element.get(), std::string(packageOf(name))})) {
        conflict.mixedPackages.push_back(dotted(packageOf(name)));
      }
    }
  }

  Thread& thread_;
  Inventory& inventory_;
  Loader& loader_;
  std::unordered_map<std::string, Holders> holders_;
  /// An element, and a package in which it has a class that no other has.
  std::set<std::pair<const PathElement*, std::string>> soleSuppliers_;
};

void sortAndMerge(std::vector<std::string>& names) {
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
}

Finding warning(FindingKind kind, std::string title, const std::vector<std::string>& items) {
  return {.kind = kind, .title = std::move(title), .subject = firstAndRest(items), .items = items};
}

/// One warning for each element that was given, and one for all that a jar adds.
std::vector<Finding> deadEntriesOf(const PathSurvey& survey) {
  std::vector<Finding> warnings;
  std::map<std::pair<std::string, std::string>, std::size_t> byAdder;
  for (const PathEntry& entry : survey.entries) {
    if (entry.skipReason.empty()) continue;
    std::size_t index = warnings.size();
    if (!entry.addedBy.empty())
      index = byAdder.try_emplace({entry.place.loaderName, entry.addedBy}, index).first->second;
    if (index == warnings.size()) {
      Finding& added = warnings.emplace_back(Finding{.kind = FindingKind::DeadEntry, .title = "DeadEntry"});
      added.places = {entry.addedBy.empty() ? entry.place : Place{entry.addedBy, 0, entry.place.loaderName}};
      if (!entry.addedBy.empty()) added.notes = {{"named by", entry.addedBy}};
    }
    Finding& dead = warnings[index];
    dead.notes.insert(dead.notes.begin() + std::ssize(dead.items),
                      {"skipped", concat(entry.place.text(), ": ", entry.skipReason)});
    dead.items.push_back(entry.place.location);
  }
  for (Finding& dead : warnings) {
    sortAndMerge(dead.items);
    dead.subject = firstAndRest(dead.items);
  }
  return warnings;
}

}  // namespace

std::string firstAndRest(const std::vector<std::string>& items) {
  return items.size() > 1 ? concat(items.front(), " and ", items.size() - 1, " more") : items.front();
}

PathSurvey surveyEntries(Inventory& inventory, const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  PathSurvey survey;
  for (const std::shared_ptr<ClassLoader>& each : loaders) {
    enterWith(*each, [&](Thread& thread, Loader& loader) {
      surveyModules(thread, loader, survey);
      const OwnPath path{inventory.contentsOf(thread, loader).classPath()};
      if (path.files == nullptr) return;
      for (const PathElementPtr& element : outside(thread, [&] { return path.files->elements(); })) {
        survey.entries.push_back({placeOf(loader, path, *element), element->addedBy, element->skipReason});
      }
    });
  }
  return survey;
}

std::vector<Conflict> findConflicts(Inventory& inventory, const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  ConflictSearch::Conflicts byPlaces;
  for (const std::shared_ptr<ClassLoader>& each : loaders) {
    enterWith(*each,
              [&](Thread& thread, Loader& loader) { ConflictSearch(thread, inventory, loader).addTo(byPlaces); });
  }
  std::vector<Conflict> conflicts;
  for (auto& [places, conflict] : byPlaces) {
    sortAndMerge(conflict.classes);
    sortAndMerge(conflict.mixedPackages);
    conflicts.push_back(std::move(conflict));
  }
  return conflicts;
}

std::vector<Finding> warningsOf(const PathSurvey& survey) {
  std::vector<Finding> warnings;
  for (const Conflict& conflict : survey.conflicts) {
    Finding& duplicates =
        warnings.emplace_back(warning(FindingKind::DuplicateClass, "DuplicateClass", conflict.classes));
    duplicates.notes = {{"used from", conflict.winner.text()}, {"differs in", conflict.shadowed.text() + ", shadowed"}};
    duplicates.places = {conflict.winner, conflict.shadowed};
    if (conflict.dependsOnOrder) {
      duplicates.notes.push_back({"order", "Tomcat does not sort the jars of this folder, so either may win"});
    }
    if (conflict.mixedPackages.empty()) continue;
    std::vector<std::string> packages;
    for (const std::string& name : conflict.mixedPackages)
      packages.push_back(name.empty() ? "(the unnamed package)" : name);
    Finding& mixed = warnings.emplace_back(warning(FindingKind::MixedPackage, "MixedPackage", packages));
    mixed.places = {conflict.winner, conflict.shadowed};
    mixed.notes = {{"partly from", conflict.winner.text()},
                   {"the rest from", conflict.shadowed.text() + ", another version"}};
  }
  for (Finding& dead : deadEntriesOf(survey)) warnings.push_back(std::move(dead));
  return warnings;
}

}  // namespace classload::vm

classload::PathSurvey classload::surveyPaths(const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  const std::vector<std::shared_ptr<ClassLoader>> all = vm::loadersToDiagnose(loaders);
  vm::Inventory inventory;
  PathSurvey survey = vm::surveyEntries(inventory, all);
  survey.conflicts = vm::findConflicts(inventory, all);
  return survey;
}
