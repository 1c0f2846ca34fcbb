#include "diagnose/explain/overlaps.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "api/access.hpp"
#include "base/ascii.hpp"
#include "diagnose/explain/path_survey.hpp"
#include "diagnose/explain/resources.hpp"

namespace classload::vm {
namespace {

/// Whether the file describes its own jar, or is one of which programs read every copy. Such files are meant to differ.
bool isPerJar(std::string_view path) {
  const auto isAnyOf = [](std::string_view text, bool (*fits)(std::string_view, std::string_view),
                          std::initializer_list<std::string_view> patterns) {
    return std::ranges::any_of(patterns, [&](std::string_view pattern) { return fits(text, pattern); });
  };
  const std::string_view name = path.substr(path.rfind('/') + 1);
  const bool isAtTop = name.size() == path.size();
  return name.empty() || name.starts_with('.') ||
         isAnyOf(path, startsIgnoringCase, {"META-INF/", "OSGI-INF/", "OSGI-OPT/", "about_files/", "licen"}) ||
         isAnyOf(name, startsIgnoringCase,
                 {"license", "licence", "notice", "readme", "copying", "copyright", "changelog"}) ||
         isAnyOf(name, endsIgnoringCase, {".class", ".java", ".scala", ".kt", ".md", "license", "license.txt"}) ||
         isAnyOf(name, equalsIgnoringCase, {"package.html", "overview.html", "packageinfo"}) ||
         (isAtTop && isAnyOf(name, startsIgnoringCase,
                             {"about.", "plugin.", "rootdoc.", "authors", "third-party", "module-info."}));
}

/// The files of one loader's class path and its ancestors'.
class OverlapSearch {
 public:
  OverlapSearch(Thread& thread, Inventory& inventory, Loader& loader)
      : thread_(thread), inventory_(inventory), loader_(loader) {
    for (Loader* owner = &loader; owner != nullptr; owner = owner->parent()) {
      for (const OwnPath& path : inventory.contentsOf(thread, *owner).paths()) {
        if (path.module != nullptr) continue;  // a module's packages and resources are its own
        const SafeRegion safe(thread);
        for (const PathElementPtr& element : path.files->elements()) {
          jars_.push_back(
              {placeOf(*owner, path, *element), path.files->list(*element).value_or(std::vector<std::string>())});
        }
      }
      if (owner == &loader) ownJars_ = jars_.size();
    }
  }

  /// One warning for all the resources that differ among the same jars.
  void addResources(std::vector<Finding>& warnings) const {
    std::map<std::string, Finding> byJars;
    for (const std::string_view path : repeatedResources()) {
      ResourceExplanation copies = compare(path);
      std::erase_if(copies.shadowed, [](const ShadowedCopy& copy) { return !copy.differs; });
      if (copies.shadowed.empty()) continue;
      Finding warning{.kind = FindingKind::DuplicateResource, .title = "DuplicateResource"};
      warning.places = {*copies.winner};
      warning.notes = {{"read from", copies.winner->text()}};
      for (const ShadowedCopy& copy : copies.shadowed) {
        warning.places.push_back(copy.place);
        warning.notes.push_back({"differs in", copy.place.text() + ", shadowed"});
      }
      if (std::ranges::any_of(copies.shadowed, &ShadowedCopy::dependsOnOrder)) {
        warning.notes.push_back({"order", "Tomcat does not sort the jars of this folder, so either may win"});
      }
      std::string key;
      for (const Place& place : warning.places) key += place.text();
      byJars.try_emplace(key, std::move(warning)).first->second.items.emplace_back(path);
    }
    for (auto& [key, warning] : byJars) add(std::move(warning), warnings);
  }

  /// One warning for each family of jars that share packages, directly or through each other.
  void addSplitPackages(std::vector<Finding>& warnings) const {
    const std::map<std::string_view, Indexes> split = splitPackages();
    Indexes familyOf(jars_.size());
    std::iota(familyOf.begin(), familyOf.end(), 0);
    for (const auto& [package, parts] : split) {
      for (const std::size_t part : parts) {
        std::ranges::replace(familyOf, std::size_t{familyOf[part]}, std::size_t{familyOf[parts.front()]});
      }
    }
    std::map<std::size_t, Finding> families;
    for (const auto& [package, parts] : split) {
      Finding& warning = families[familyOf[parts.front()]];
      std::string names;
      for (const std::size_t part : parts) {
        const std::string& location = jars_[part].place.location;
        names += concat(names.empty() ? "" : ", ",
                        location.substr(location.ends_with(".jar") ? location.rfind('/') + 1 : 0));
      }
      warning.items.push_back(dotted(package));
      warning.notes.push_back({"split", concat(dotted(package), ": ", names)});
    }
    for (auto& [family, warning] : families) {
      warning.kind = FindingKind::SplitPackage;
      warning.title = "SplitPackage";
      for (std::size_t index = 0; index < jars_.size(); ++index) {
        if (familyOf[index] == family) warning.places.push_back(jars_[index].place);
      }
      add(std::move(warning), warnings);
    }
  }

 private:
  struct Jar {
    Place place;
    std::vector<std::string> files;
  };
  /// Into jars_.
  using Indexes = std::vector<std::size_t>;

  static void add(Finding warning, std::vector<Finding>& warnings) {
    std::sort(warning.items.begin(), warning.items.end());
    warning.subject = firstAndRest(warning.items);
    warnings.push_back(std::move(warning));
  }

  /// Those that several jars have, of which one is the loader's own.
  std::set<std::string_view> repeatedResources() const {
    std::unordered_map<std::string_view, std::size_t> firstHolders;
    std::set<std::string_view> repeated;
    for (std::size_t index = 0; index < jars_.size(); ++index) {
      for (const std::string& file : jars_[index].files) {
        if (file.ends_with(".class")) continue;
        const std::size_t first = firstHolders.try_emplace(file, index).first->second;
        if (first != index && first < ownJars_ && !isPerJar(file)) repeated.insert(file);
      }
    }
    return repeated;
  }

  /// Empty if all copies are alike, which saves asking the loader.
  ResourceExplanation compare(std::string_view path) const {
    const LocalScope scope(thread_);
    try {
      const std::vector<Copy> copies = copiesOfResource(thread_, inventory_, loader_, path);
      if (std::ranges::all_of(copies, [&](const Copy& copy) { return copy.bytes == copies[0].bytes; })) return {};
      return compareResource(thread_, loader_, path, copies);
    } catch (const JavaException&) {
      return {};  // a copy that is refused or unreadable fails where it is read
    } catch (const SourceError&) {
      return {};
    }
  }

  /// The jars that have parts of each package. One that repeats a class of the package is a copy or another version
  /// of it, and no part. The unnamed package is no library's, and is left out.
  std::map<std::string_view, Indexes> splitPackages() const {
    std::map<std::string_view, Indexes> holders;
    for (std::size_t index = 0; index < jars_.size(); ++index) {
      std::string_view previous;
      for (const std::string& file : jars_[index].files) {
        if (!isPackagedClass(file) || packageOf(file) == previous) continue;
        previous = packageOf(file);
        if (Indexes& jars = holders[previous]; jars.empty() || jars.back() != index) jars.push_back(index);
      }
    }
    const auto isWhole = [&](const auto& entry) { return entry.second.size() < 2 || entry.second.front() >= ownJars_; };
    std::erase_if(holders, isWhole);
    std::unordered_map<std::string_view, std::size_t> firstHolders;
    for (std::size_t index = 0; index < jars_.size(); ++index) {
      for (const std::string& file : jars_[index].files) {
        const auto shared = isPackagedClass(file) ? holders.find(packageOf(file)) : holders.end();
        if (shared != holders.end() && firstHolders.try_emplace(file, index).first->second != index) {
          std::erase(shared->second, index);
        }
      }
    }
    std::erase_if(holders, isWhole);
    return holders;
  }

  static bool isPackagedClass(std::string_view file) {
    return file.ends_with(".class") && !file.ends_with("-info.class") && !file.starts_with("META-INF/") &&
           file.find('/') != file.npos;
  }

  Thread& thread_;
  Inventory& inventory_;
  Loader& loader_;
  /// The loader's own come first.
  std::vector<Jar> jars_;
  std::size_t ownJars_ = 0;
};

}  // namespace

std::vector<Finding> findOverlaps(Inventory& inventory, const std::vector<std::shared_ptr<ClassLoader>>& loaders) {
  std::vector<Finding> warnings;
  for (const std::shared_ptr<ClassLoader>& each : loaders) {
    enterWith(*each, [&](Thread& thread, Loader& loader) {
      const OverlapSearch search(thread, inventory, loader);
      search.addResources(warnings);
      search.addSplitPackages(warnings);
    });
  }
  return warnings;
}

}  // namespace classload::vm
