#include "diagnose/explain/resources.hpp"

#include <algorithm>

#include "api/access.hpp"
#include "base/ascii.hpp"
#include "loader/loaders.hpp"
#include "loader/path_loading.hpp"

namespace classload::vm {
namespace {

constexpr std::size_t kMostResourceHints = 5;

/// For a resource that is on no path: the JDK's, or one that a loader's own code gives.
Place placeOffPaths(Thread& thread, Loader& asked, std::string_view path, const FoundResource& found) {
  for (Loader* loader : loadersReachedBy(thread, asked)) {
    const std::vector<FoundResource> own = delegateOf(*loader).findResources(thread, *loader, path, true, true);
    if (!own.empty() && own.front().location == found.location) return {found.location, 0, loader->name()};
  }
  return {found.location, 0, asked.name()};
}

/// The end of a sentence on `file`, with its rank; the lower, the likelier. It is empty if the file is no near miss.
std::pair<int, std::string> resourceHint(std::string_view file, std::string_view wanted, const OwnPath& path,
                                         bool isAsked) {
  if (file == wanted) {
    if (!isAsked) return {0, "it, but that loader was not asked"};
    if (path.module == nullptr) return {0, "it, but the loader does not give it out"};
    return {0, concat("it, but module ", path.module->name(), " does not open its package")};
  }
  if (wanted.starts_with('/') && file == wanted.substr(1)) {
    return {1, concat(file, ": only Class.getResource takes a leading slash")};
  }
  if (equalsIgnoringCase(file, wanted)) return {2, concat(file, ", in other letter case")};
  const auto nameOf = [](std::string_view each) { return each.substr(each.rfind('/') + 1); };
  if (nameOf(file).empty() || nameOf(file) != nameOf(wanted)) return {};
  const bool isNested = file.ends_with(concat('/', wanted)) || wanted.ends_with(concat('/', file));
  return isNested ? std::pair(3, concat(file, ", in another folder")) : std::pair<int, std::string>();
}

std::vector<std::string> nearMissesOfResource(Thread& thread, Inventory& inventory, Loader& asked,
                                              std::string_view wanted) {
  const std::vector<Loader*> reached = loadersReachedBy(thread, asked);
  std::vector<std::pair<int, std::string>> hints;
  for (Loader* loader : thread.world().get<Loaders>().all(thread)) {
    const bool isAsked = std::ranges::count(reached, loader) != 0;
    try {
      for (const OwnPath& path : inventory.contentsOf(thread, *loader).paths()) {
        const SafeRegion safe(thread);
        for (const PathElementPtr& element : path.files->elements()) {
          for (const std::string& file : path.files->list(*element).value_or(std::vector<std::string>())) {
            const auto [rank, hint] = resourceHint(file, wanted, path, isAsked);
            if (!hint.empty())
              hints.emplace_back(rank, concat(element->location, " (loader ", loader->name(), ") has ", hint));
          }
        }
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a hint must not take the place of the answer
    }
  }
  std::sort(hints.begin(), hints.end());
  hints.resize(std::min(hints.size(), kMostResourceHints));
  std::vector<std::string> sentences;
  for (auto& [rank, sentence] : hints) sentences.push_back(std::move(sentence));
  return sentences;
}

}  // namespace

std::vector<Copy> copiesOfResource(Thread& thread, Inventory& inventory, Loader& loader, std::string_view path) {
  std::vector<Copy> copies;
  for (Loader* owner : loadersReachedBy(thread, loader)) {
    for (const OwnPath& own : inventory.contentsOf(thread, *owner).paths()) {
      const SafeRegion safe(thread);
      for (FoundFile& file : own.files->findAll(path)) {
        copies.push_back({placeOf(*owner, own, *file.element), std::move(file.bytes), file.element});
      }
    }
  }
  return copies;
}

ResourceExplanation compareResource(Thread& thread, Loader& loader, std::string_view path,
                                    const std::vector<Copy>& copies) {
  const CalledCode called(thread, loader);
  const std::vector<FoundResource> found = delegateOf(loader).findResources(thread, loader, path, true, false);
  if (found.empty()) return {};
  const Bytes bytes = readResource(thread, found.front());
  // A loader's own code says where a resource is from only as text, or not at all.
  auto source =
      std::ranges::find(copies, found.front().location, [](const Copy& copy) { return copy.element->location; });
  if (source == copies.end())
    source = std::ranges::find_if(copies, [&](const Copy& copy) { return copy.bytes == bytes; });
  const Copy winner =
      source != copies.end() ? *source : Copy{placeOffPaths(thread, loader, path, found.front()), bytes, {}};
  ResourceExplanation result{winner.place};
  for (const Copy& copy : copies) {
    if (copy.element == winner.element) continue;
    result.shadowed.push_back({copy.place, copy.bytes != winner.bytes, dependsOnOrder(thread, loader, winner, copy)});
  }
  return result;
}

}  // namespace classload::vm

classload::ResourceExplanation classload::explainResource(ClassLoader& loader, std::string_view path) {
  return vm::enterWith(loader, [&](vm::Thread& thread, vm::Loader& asked) {
    vm::Inventory inventory;
    ResourceExplanation result =
        vm::compareResource(thread, asked, path, vm::copiesOfResource(thread, inventory, asked, path));
    if (!result.winner) result.nearMisses = vm::nearMissesOfResource(thread, inventory, asked, path);
    return result;
  });
}
