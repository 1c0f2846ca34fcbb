#include "loader/near_misses.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/filesystem/directory.hpp>

#include "base/ascii.hpp"
#include "loader/error_facts.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kMostHints = 5;
/// A folder on a class path may be someone's home folder.
constexpr std::size_t kMostFilesOfFolder = 20'000;

std::string_view stemOf(std::string_view path) { return path.substr(0, path.rfind('.')); }
std::string folded(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}
std::size_t keyOf(std::string_view stem) { return hashText(folded(stem.substr(stem.rfind('/') + 1))); }

std::vector<std::string> someFilesIn(const std::string& folder) {
  namespace fs = boost::filesystem;
  std::vector<std::string> files;
  boost::system::error_code error;
  for (fs::recursive_directory_iterator at(folder, fs::directory_options::skip_permission_denied, error), end;
       !error && at != end && files.size() < kMostFilesOfFolder; at.increment(error)) {
    files.push_back(at->path().lexically_relative(folder).generic_string());
  }
  return files;
}

using Segments = std::vector<std::string_view>;

/// Whether many unrelated libraries have this near the start of their packages' names.
bool isSharedSegment(std::string_view segment) {
  constexpr std::string_view kShared =
      " org com net io edu de ch uk it javax jakarta apache commons eclipse github google sun ";
  return kShared.find(concat(' ', segment, ' ')) != std::string_view::npos;
}

/// A package's name from the library's own part on, without version numbers: "lang/math" for
/// "org/apache/commons/lang3/math".
Segments distinctivePartOf(std::string_view package) {
  Segments segments = splitAtAny(package, "/");
  segments.erase(segments.begin(), std::find_if_not(segments.begin(), segments.end() - 1, isSharedSegment));
  for (std::string_view& segment : segments) segment = trimmed(segment, "0123456789");
  return segments;
}

/// Whether a class may have moved between the packages: they are of one library, and near each other. A simple name
/// alone says nothing, since every large class path has a dozen classes called Task or Context.
bool areRelated(std::string_view package, std::string_view otherPackage) {
  constexpr std::ptrdiff_t kMostDifferentSegments = 3;
  if (package.find('/') == package.npos && otherPackage.find('/') == package.npos) return true;
  const Segments one = distinctivePartOf(package);
  const Segments other = distinctivePartOf(otherPackage);
  const auto [oneRest, otherRest] = std::mismatch(one.begin(), one.end(), other.begin(), other.end());
  return oneRest != one.begin() && (one.end() - oneRest) + (other.end() - otherRest) <= kMostDifferentSegments;
}

/// Whether `longer` is `name` as a shading tool renames it. Unlike a build's folders, the prefix is a package's name.
bool isRelocated(std::string_view longer, std::string_view name) {
  if (!longer.ends_with(concat('/', name)) || name.find('/') == name.npos) return false;
  const std::string_view prefix = longer.substr(0, longer.size() - name.size());
  const auto startsAsPackage = [](std::string_view path) {
    return path.starts_with("java/") || isSharedSegment(path.substr(0, path.find('/')));
  };
  return (startsAsPackage(prefix) && startsAsPackage(name) && std::count(prefix.begin(), prefix.end(), '/') > 1) ||
         prefix.find("shaded/") != prefix.npos || prefix.find("repackaged/") != prefix.npos;
}

/// The lower the rank, the likelier the hint.
std::pair<int, std::string> hintFrom(const std::string& file, const std::string& wanted, const std::string& where) {
  const std::string_view stem = stemOf(file);
  if (file.ends_with(".java")) {
    if (stem != wanted.substr(0, wanted.find('$'))) return {};
    return {2, concat(where, " has only its source, ", file, ": it needs the compiled classes")};
  }
  if (stem == wanted)
    return {
        1,
        concat(
            where,
            " has it, but that loader was not asked: it is no ancestor, or the package is filtered or not imported")};
  if (folded(stem) == folded(wanted)) return {3, concat(where, " has ", dotted(stem), ", in other letter case")};
  if (isRelocated(stem, wanted)) return {6, concat(where, " has ", dotted(stem), ", a relocated copy")};
  if (isRelocated(wanted, stem)) return {6, concat(where, " has ", dotted(stem), ", which is not relocated")};
  if (stem.ends_with('/' + wanted))
    return {4, concat(where, " has ", file, ": its name has a package, or the path starts a folder too high")};
  if (wanted.ends_with(concat('/', stem)))
    return {4, concat(where, " has ", file, ": the path may start a folder too deep")};
  if (keyOf(stem) == keyOf(wanted) && areRelated(packageOf(stem), packageOf(wanted)))
    return {5, concat(where, " has ", dotted(stem), ", in another package")};
  return {};
}

}  // namespace

void raiseWithNearMisses(const JavaException& error, const std::vector<std::string>& hints) {
  JavaException::Parts parts = error.parts();
  ErrorFacts facts = factsOf(error);
  facts.nearMissesAt = std::min(parts.account.size(), facts.nearMissesAt.value_or(SIZE_MAX));
  parts.account.resize(*facts.nearMissesAt);
  for (const std::string& hint : hints) parts.account += concat("\n  near miss: ", hint);
  if (hints.empty()) facts.nearMissesAt.reset();
  parts.facts = std::make_shared<ErrorFacts>(std::move(facts));
  JavaException::raise(std::move(parts));
}

std::shared_ptr<const NearMisses::Index> NearMisses::indexOf(const SearchPath& path, const PathElementPtr& element) {
  {
    const std::lock_guard guard(mutex_);
    if (const auto known = indexes_.find(element); known != indexes_.end()) return known->second;
  }
  const bool isFolder = !element->isArchive && !element->file.empty();
  auto index = std::make_shared<Index>();
  for (std::string& file :
       isFolder ? someFilesIn(element->file) : path.list(*element).value_or(std::vector<std::string>())) {
    if (file.ends_with(".class") || file.ends_with(".java")) index->emplace_back(keyOf(stemOf(file)), std::move(file));
  }
  std::sort(index->begin(), index->end());
  const std::lock_guard guard(mutex_);
  std::erase_if(indexes_, [](const auto& entry) { return entry.first.expired(); });
  return indexes_[element] = index;
}

std::vector<std::string> NearMisses::find(Mutator& mutator, std::string_view className, Scope scope) {
  const LocalScope locals(mutator);
  std::vector<Searched> paths;
  for (const Loader* loader : mutator.world().get<Loaders>().all(mutator)) {
    if (const SearchPath* path = delegateOf(*loader).ownPath()) paths.push_back({loader, path});
  }
  return find(mutator, className, paths, scope);
}

std::vector<std::string> NearMisses::find(Mutator& mutator, std::string_view className, std::span<const Searched> paths,
                                          Scope scope) {
  const std::string wanted = slashed(className);
  std::vector<std::pair<int, std::string>> hints;
  const auto search = [&](const Searched& searched, const PathElementPtr& element) {
    const std::shared_ptr<const Index> index = indexOf(*searched.path, element);
    for (const std::size_t key : {keyOf(wanted), keyOf(wanted.substr(0, wanted.find('$')))}) {
      auto at = std::lower_bound(index->begin(), index->end(), std::pair(key, std::string()));
      for (; at != index->end() && at->first == key; ++at) {
        if (!searched.reportsExactName && at->second == wanted + ".class") continue;
        auto hint = hintFrom(at->second, wanted, concat(element->location, " (loader ", searched.loader->name(), ')'));
        if (hint.first != 0 && std::find(hints.begin(), hints.end(), hint) == hints.end())
          hints.push_back(std::move(hint));
      }
    }
  };

  for (const Searched& searched : paths) {
    const SearchPath* path = searched.path;
    const SafeRegion safe(mutator);
    try {
      for (const PathElementPtr& element : scope == Scope::AllLocations ? path->elements() : path->reachedElements()) {
        if (!element->skipped()) search(searched, element);
      }
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a hint must not take the place of the error
    }
  }
  std::stable_sort(hints.begin(), hints.end(),
                   [](const auto& one, const auto& other) { return one.first < other.first; });
  std::vector<std::string> sentences;
  for (std::size_t i = 0; i < std::min(hints.size(), kMostHints); ++i) sentences.push_back(std::move(hints[i].second));
  return sentences;
}

}  // namespace classload::vm
