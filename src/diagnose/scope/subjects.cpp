#include "diagnose/scope/subjects.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "base/ascii.hpp"
#include "base/parallel.hpp"
#include "classfile/modified_utf8.hpp"
#include "diagnose/check/inspect/web_xml.hpp"
#include "loader/definition.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

/// A class as one loader answers for it.
struct Lookup {
  RuntimeClass* type = nullptr;
  /// Also true if it does not load.
  bool isThere = true;
};

Lookup lookUp(Mutator& mutator, Loader& loader, const std::string& className) {
  try {
    const LocalScope scope(mutator);
    SearchTrail trail;
    RuntimeClass* type = tryLoadClass(mutator, loader, internalName(className), trail);
    return {type, type != nullptr};
  } catch (const JavaException&) {
    return {};
  } catch (const SourceError&) {
    return {};
  }
}

class ScopeSearch {
 public:
  ScopeSearch(const std::vector<std::shared_ptr<ClassLoader>>& loaders, const CheckOptions& options,
              Inventory& inventory, PathCatalog& catalog, Exclusions& exclusions)
      : handles_(loaders),
        options_(options),
        threadRegistry_(threadRegistryOf(*loaders.front())),
        inventory_(inventory),
        catalog_(catalog),
        exclusions_(exclusions) {}

  Scope run(unsigned jobs) && {
    const bool isLimited = hasEntries(options_) || !options_.provided.empty();
    enter(threadRegistry_, [&](Thread& thread) {
      listClasses(thread);
      addMainClasses(thread);
      if (!hasEntries(options_)) return addAllButProvided(thread);
      for (const std::string& name : options_.entryClasses) {
        if (!addNamed(thread, name)) throw Error("no loader has the entry class " + name);
      }
      for (const std::string& package : options_.entryPackages) addPackage(package);
      for (const std::string& location : options_.entryLocations) addLocation(thread, location);
    });
    if (isLimited) addReachable(jobs);
    return std::move(scope_);
  }

 private:
  struct Listed {
    Loader* loader;
    LoaderContents::Listing listing;
  };

  void listClasses(Thread& thread) {
    for (const std::shared_ptr<ClassLoader>& handle : handles_) {
      Loader& loader = targetOf(thread, *handle);
      loaders_.push_back({&loader, inventory_.contentsOf(thread, loader).list(thread)});
      if (!loaders_.back().listing.isGiven && !hasEntries(options_)) refuseUnlisted(loader, loaders_.back().listing);
      catalog_.add(thread, inventory_, loader);
    }
    for (const std::string& name : options_.provided) catalog_.provide(name);
    if (!options_.judgeManifestJars) return catalog_.provideManifestJars();
    for (auto& [loader, listing] : loaders_) {
      for (const CatalogEntry& entry : catalog_.entries()) {
        if (entry.loader != loader || entry.element->origin != PathElement::Origin::Manifest) continue;
        for (std::string& name : entry.classNames(thread)) listing.classNames.push_back(std::move(name));
      }
      listing.classNames = asDistinctBinaryNames(std::move(listing.classNames));
    }
  }

  std::size_t indexOf(const Loader& loader) const {
    return std::ranges::find(loaders_, &loader, &Listed::loader) - loaders_.begin();
  }

  void add(std::size_t index, Loader& loader, const std::string& name) {
    if (known_[&loader].insert(name).second) scope_.subjects.push_back({index, &loader, name});
  }

  /// Adds the class wherever it is, under the loader that defines it. False if no loader has it.
  bool addNamed(Thread& thread, const std::string& name) {
    bool isFound = false;
    for (std::size_t index = 0; index < loaders_.size(); ++index) {
      Loader& asked = *loaders_[index].loader;
      const CalledCode called(thread, asked);
      const auto [type, isThere] = lookUp(thread, asked, name);
      if (type != nullptr && !type->origin->isClassLibrary) {
        const std::size_t own = indexOf(type->loader());
        add(own < loaders_.size() ? own : index, type->loader(), type->binaryName());
        // A loader that cannot say what it has may be a front for others, which define the entry classes.
        if (!loaders_[index].listing.whyIncomplete.empty()) fronts_.emplace(&type->loader(), index);
      } else if (isThere && type == nullptr && (!isFound || catalog_.firstWith(thread, asked, name) != nullptr)) {
        add(index, asked, name);
      }
      isFound |= isThere;
    }
    return isFound;
  }

  void addMainClasses(Thread& thread) {
    if (options_.mainClass.empty()) return;
    scope_.mainClasses = {options_.mainClass};
    for (const CatalogEntry& entry : catalog_.entries()) {
      if (entry.loader != loaders_.front().loader || entry.element->ordinal != 0 || !entry.element->manifest) continue;
      const std::string_view start = trimmed(entry.element->manifest->main().get("Start-Class").value_or(""));
      if (!start.empty() && dotted(entry.element->manifest->mainClass()) == options_.mainClass) {
        scope_.mainClasses.push_back(dotted(start));
      }
    }
    for (const std::string& name : scope_.mainClasses) {
      if (!addNamed(thread, name)) add(0, *loaders_.front().loader, name);
    }
  }

  void addAllButProvided(Thread& thread) {
    for (std::size_t index = 0; index < loaders_.size(); ++index) {
      auto& [loader, listing] = loaders_[index];
      if (options_.provided.empty() && known_.empty()) {  // the usual case, which can have no repeats
        for (std::string& name : listing.classNames) scope_.subjects.push_back({index, loader, std::move(name)});
        continue;
      }
      for (const std::string& name : listing.classNames) {
        const CatalogEntry* entry = options_.provided.empty() ? nullptr : catalog_.firstWith(thread, *loader, name);
        if (entry == nullptr || !entry->isProvided) add(index, *loader, name);
      }
      if (options_.provided.empty()) continue;
      for (const std::string& name : classesNamedInWebXml(thread, inventory_, *loader)) {
        if (RuntimeClass* type = lookUp(thread, *loader, name).type) deployed_.push_back(type);
      }
    }
    for (const auto& [loader, listing] : loaders_) {
      if (scope_.subjects.empty() && !listing.whyIncomplete.empty()) refuseUnlisted(*loader, listing);
    }
  }

  void addPackage(const std::string& package) {
    const std::string prefix = package + '.';
    bool isFound = false;
    for (std::size_t index = 0; index < loaders_.size(); ++index) {
      for (const std::string& name : loaders_[index].listing.classNames) {
        if (!name.starts_with(prefix)) continue;
        add(index, *loaders_[index].loader, name);
        isFound = true;
      }
    }
    if (!isFound) throw Error("no loader has a class in the entry package " + package);
  }

  void addLocation(Thread& thread, const std::string& location) {
    const std::vector<const CatalogEntry*> entries = catalog_.named(location);
    if (entries.empty()) throw Error(concat("the entry ", location, " is on no loader's path"));
    bool isFound = false;
    for (const CatalogEntry* entry : entries) {
      for (const std::string& name : entry->classNames(thread)) {
        add(indexOf(*entry->loader), *entry->loader, name);
        isFound = true;
      }
    }
    if (!isFound) throw Error(concat("the entry ", location, " has no class"));
  }

  /// The subjects so far become the roots.
  void addReachable(unsigned jobs) {
    // Linking is most of the work, and unlike the search it can be shared among threads.
    std::vector<RuntimeClass*> roots(scope_.subjects.size());
    forEachInParallel(roots.size(), jobs, {}, [&](std::size_t index) {
      const Subject& subject = scope_.subjects[index];
      enter(threadRegistry_, [&](Thread& thread) {
        const CalledCode called(thread, *subject.loader);
        roots[index] = lookUp(thread, *subject.loader, subject.name).type;
        if (roots[index] != nullptr) isLinkableGuest(thread, *roots[index]);
      });
    });
    roots.insert(roots.end(), deployed_.begin(), deployed_.end());
    enter(threadRegistry_, [&](Thread& thread) {
      scope_.reachable = std::make_unique<Reachability>(thread, catalog_);
      for (RuntimeClass* type : roots) {
        if (type != nullptr) addRoot(thread, *type);
      }
      scope_.reachable->solve();
      scope_.reachable->findChains();
      addReached(thread);
    });
  }

  void addRoot(Thread& thread, RuntimeClass& type) {
    Use use;
    if (!options_.ignoreFrom.empty()) use = {.className = type.binaryName(), .place = inventory_.placeOf(thread, type)};
    // Code that is ignored must not draw in the problems of what it calls.
    scope_.reachable->addRoot(type, [&](const RuntimeMethod& method) {
      if (options_.ignoreFrom.empty()) return true;
      use.methodName = modifiedToUtf8(method.name());
      return !exclusions_.ignoresUser(use);
    });
  }

  void addReached(Thread& thread) {
    for (RuntimeClass* type : scope_.reachable->classes()) {
      Loader& definer = type->loader();
      const std::string name = type->binaryName();
      if (const std::size_t index = indexOf(definer); index < loaders_.size()) {
        add(index, definer, name);
      } else if (const auto front = fronts_.find(&definer); front != fronts_.end()) {
        add(front->second, definer, name);
      }
    }
    // From the stage Resolve on, the code that needs such a class is reported.
    if (options_.stage >= CheckStage::Resolve) return;
    for (const auto& [needed, node] : scope_.reachable->unloadable()) {
      const std::string name = binaryName(needed.second);
      if (node->reach != Reachability::Reach::Open || !lookUp(thread, *needed.first, name).isThere) continue;
      const std::size_t index = indexOf(*needed.first);
      add(index < loaders_.size() ? index : 0, *needed.first, name);
    }
  }

  const std::vector<std::shared_ptr<ClassLoader>>& handles_;
  const CheckOptions& options_;
  std::shared_ptr<ThreadRegistry> threadRegistry_;
  Inventory& inventory_;
  PathCatalog& catalog_;
  Exclusions& exclusions_;
  std::vector<Listed> loaders_;
  std::map<const Loader*, std::unordered_set<std::string>> known_;
  /// For a loader that is not checked itself, the index of the one in front of it.
  std::map<const Loader*, std::size_t> fronts_;
  /// What a web.xml names, which may be in a provided jar.
  std::vector<RuntimeClass*> deployed_;
  Scope scope_;
};

}  // namespace

bool hasEntries(const CheckOptions& options) {
  return !options.entryClasses.empty() || !options.entryPackages.empty() || !options.entryLocations.empty();
}

Scope findScope(const std::vector<std::shared_ptr<ClassLoader>>& loaders, const CheckOptions& options, unsigned jobs,
                Inventory& inventory, PathCatalog& catalog, Exclusions& exclusions) {
  return ScopeSearch(loaders, options, inventory, catalog, exclusions).run(jobs);
}

}  // namespace classload::vm
