#include "diagnose/explain/path_survey.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "api/access.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/explain/copies.hpp"
#include "loader/definition.hpp"
#include "loader/loader_delegate.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kSuffix = ".class";

/// Finds the conflicts that one loader meets, from the listings of its own path and its ancestors'.
class ConflictSearch {
 public:
  using Conflicts = std::map<std::pair<std::string, std::string>, Conflict>;

  ConflictSearch(Thread& thread, Loader& loader) : thread_(thread), loader_(loader) {
    for (Loader* owner = &loader; owner != nullptr; owner = owner->parent()) list(*owner);
    for (const auto& [name, holders] : holders_) {
      if (holders.count == 1) soleSuppliers_.emplace(holders.first, packageOf(name));
    }
  }

  void addTo(Conflicts& conflicts) {
    for (const auto& [name, holders] : holders_) {
      if (holders.isOwn && (holders.count > 1 || isInJdk(name))) compareCopies(name, conflicts);
    }
  }

 private:
  struct Holders {
    std::size_t count = 0;
    const PathElement* first = nullptr;
    bool isOwn = false;
  };

  void list(Loader& owner) {
    const SearchPath* path = delegateOf(owner).ownPath();
    if (path == nullptr) return;
    const SafeRegion safe(thread_);
    for (const PathElementPtr& element : path->elements()) {
      for (const std::string& file : path->list(*element).value_or(std::vector<std::string>())) {
        if (!file.ends_with(kSuffix) || file.starts_with("META-INF/") || file.ends_with("-info.class")) continue;
        Holders& holders = holders_[file.substr(0, file.size() - kSuffix.size())];
        if (holders.count++ == 0) holders = {1, element.get(), &owner == &loader_};
      }
    }
  }

  bool isInJdk(const std::string& name) {
    const RuntimeClass* winner = winnerOf(name);
    return winner != nullptr && winner->origin->isClassLibrary;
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
    const std::vector<Copy> copies = copiesOf(thread_, loader_, dotted(name));
    if (copies.empty()) return;
    const RuntimeClass* loaded = winnerOf(name);
    // Of a class that does not load, the first copy is the one that was tried.
    const Copy winner =
        loaded != nullptr ? Copy{placeOf(*loaded), loaded->file.keepWhole().bytes, loaded->origin->element} : copies[0];
    for (const Copy& copy : copies) {
      if (copy.element == winner.element || copy.bytes == winner.bytes) continue;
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

}  // namespace

std::string firstAndRest(const std::vector<std::string>& items) {
  return items.size() > 1 ? concat(items.front(), " and ", items.size() - 1, " more") : items.front();
}

std::vector<PathEntry> entriesOf(const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  std::vector<PathEntry> entries;
  for (const std::shared_ptr<ClassLoader>& each : loaders) {
    enterWith(*each, [&](Thread& thread, Loader& loader) {
      const SearchPath* path = delegateOf(loader).ownPath();
      if (path == nullptr) return;
      for (const PathElementPtr& element : outside(thread, [&] { return path->elements(); })) {
        entries.push_back({placeOf(loader, *element), element->addedBy, element->skipReason});
      }
    });
  }
  return entries;
}

std::vector<Finding> warningsOf(const PathSurvey& survey) {
  std::vector<Finding> warnings;
  for (const Conflict& conflict : survey.conflicts) {
    Finding& duplicates =
        warnings.emplace_back(warning(FindingKind::DuplicateClass, "DuplicateClass", conflict.classes));
    duplicates.notes = {{"used from", conflict.winner.text()}, {"differs in", conflict.shadowed.text() + ", shadowed"}};
    if (conflict.dependsOnOrder) {
      duplicates.notes.push_back({"order", "Tomcat does not sort the jars of this folder, so either may win"});
    }
    if (conflict.mixedPackages.empty()) continue;
    std::vector<std::string> packages;
    for (const std::string& name : conflict.mixedPackages)
      packages.push_back(name.empty() ? "(the unnamed package)" : name);
    Finding& mixed = warnings.emplace_back(warning(FindingKind::MixedPackage, "MixedPackage", packages));
    mixed.notes = {{"partly from", conflict.winner.text()},
                   {"the rest from", conflict.shadowed.text() + ", another version"}};
  }
  for (const PathEntry& entry : survey.entries) {
    if (entry.skipReason.empty()) continue;
    Finding& dead = warnings.emplace_back(warning(FindingKind::DeadEntry, "DeadEntry", {entry.place.location}));
    dead.notes = {{"skipped", concat(entry.place.text(), ": ", entry.skipReason)}};
    if (!entry.addedBy.empty()) dead.notes.push_back({"named by", entry.addedBy});
  }
  return warnings;
}

}  // namespace classload::vm

classload::PathSurvey classload::surveyPaths(const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  vm::requireLoaders(loaders);
  PathSurvey survey{vm::entriesOf(loaders), {}};
  vm::ConflictSearch::Conflicts conflicts;
  for (const std::shared_ptr<ClassLoader>& each : loaders) {
    vm::enterWith(*each,
                  [&](vm::Thread& thread, vm::Loader& loader) { vm::ConflictSearch(thread, loader).addTo(conflicts); });
  }
  for (auto& [places, conflict] : conflicts) {
    vm::sortAndMerge(conflict.classes);
    vm::sortAndMerge(conflict.mixedPackages);
    survey.conflicts.push_back(std::move(conflict));
  }
  return survey;
}
