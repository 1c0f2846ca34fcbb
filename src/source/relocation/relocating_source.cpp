#include <classload/errors.hpp>
#include <classload/relocation.hpp>

#include <map>
#include <mutex>
#include <set>

#include "base/ascii.hpp"
#include "source/credentials.hpp"
#include "source/jar/manifest.hpp"
#include "source/path/renaming_source.hpp"
#include "source/relocation/relocated_metadata.hpp"
#include "source/source_label.hpp"

namespace classload::vm {
namespace {

/// Signatures, and the index of a jar's packages, would no longer be true.
bool isOutdatedByRelocation(std::string_view path) {
  if (!equalsIgnoringCase(packageOf(path), "META-INF")) return false;
  const auto endings = {"/INDEX.LIST", ".SF", ".RSA", ".DSA", ".EC"};
  return startsIgnoringCase(path, "META-INF/SIG-") ||
         std::ranges::any_of(endings, [&](const char* ending) { return endsIgnoringCase(path, ending); });
}

/// The folder that packages start from in `path`, such as "META-INF/versions/11/"; empty if that is the root.
std::string_view packageRootOf(std::string_view path) {
  constexpr std::string_view kVersions = "META-INF/versions/";
  if (path.starts_with(kVersions)) return path.substr(0, path.find('/', kVersions.size()) + 1);
  for (const std::string_view root : {"WEB-INF/classes/", "BOOT-INF/classes/"}) {
    if (path.starts_with(root)) return root;
  }
  return {};
}

std::string movedPath(const Relocator& relocator, std::string_view path) {
  const std::string_view root = packageRootOf(path);
  const std::optional<std::string> moved = relocator.resource(path.substr(root.size()));
  return moved ? concat(root, *moved) : std::string(path);
}

/// The moves turned round, in groups such that no two moves of a group apply to one path.
std::vector<Relocator> reversed(const Relocation& relocation) {
  std::map<std::string, std::size_t> movesTo;
  std::map<std::pair<std::ptrdiff_t, std::size_t>, Relocation> groups;
  for (const auto& [from, to] : relocation.moves) {
    const std::string target = slashed(to);
    Relocation& group = groups[{std::ranges::count(target, '/'), movesTo[target]++}];
    group.moves.push_back({to, from});
    group.changesStrings = relocation.changesStrings;
  }
  std::vector<Relocator> relocators;
  relocators.reserve(groups.size());
  for (const auto& [key, group] : groups) relocators.emplace_back(group, Relocator::Encoding::Utf8);
  return relocators;
}

class RelocatingSource final : public RenamingSource {
 public:
  RelocatingSource(std::shared_ptr<const ByteSource> inner, const Relocation& relocation)
      : inner_(std::move(inner)),
        relocation_(relocation),
        paths_(relocation, Relocator::Encoding::Utf8),
        classes_(relocation, Relocator::Encoding::ModifiedUtf8),
        reverseMoves_(reversed(relocation)) {
    if (!inner_) throw Error("cannot relocate a null source");
  }

  std::optional<Bytes> read(std::string_view path) const override {
    if (isOutdatedByRelocation(path)) return std::nullopt;
    std::optional<Bytes> found;
    std::string foundAt;
    for (const std::string& original : possibleOriginsOf(path)) {
      std::optional<Bytes> content = inner_->read(original);
      if (!content) continue;
      if (found) {
        throw SourceError(concat("cannot relocate ", withoutCredentials(location()), ": both ", foundAt, " and ",
                                 original, " would become ", path));
      }
      found = std::move(content);
      foundAt = original;
    }
    if (!found) return std::nullopt;
    return labeler_.label(*this, path, relocated(path, std::move(*found)));
  }

  std::optional<std::vector<std::string>> list() const override {
    std::optional<std::vector<std::string>> paths = inner_->list();
    if (!paths) return std::nullopt;
    std::erase_if(*paths, isOutdatedByRelocation);
    for (std::string& path : *paths) path = movedPath(paths_, path);
    return paths;
  }

  bool contains(std::string_view path) const override {
    const std::lock_guard lock(mutex_);
    if (!sortedPaths_ || !isArchive()) {  // a folder may change
      sortedPaths_ = list().value_or(std::vector<std::string>());
      std::ranges::sort(*sortedPaths_);
    }
    const std::string folder = concat(path, path.ends_with('/') ? "" : "/");
    const auto first = std::ranges::lower_bound(*sortedPaths_, folder);
    return (first != sortedPaths_->end() && first->starts_with(folder)) ||
           std::binary_search(sortedPaths_->begin(), sortedPaths_->end(), path);
  }

  std::shared_ptr<const ByteSource> below(const std::string& folder, const std::string& location) const override {
    return std::make_shared<RelocatingSource>(folderOfArchive(inner_, folder, location), relocation_);
  }

  std::string location() const override { return inner_->location(); }
  bool isArchive() const override { return inner_->isArchive(); }
  SignerList signersOf(std::string_view /*path*/) const override { return {}; }
  const ByteSource& storedIn() const override { return *inner_; }

 private:
  std::set<std::string> possibleOriginsOf(std::string_view path) const {
    std::set<std::string> origins{std::string(path)};
    for (const Relocator& reverse : reverseMoves_) origins.insert(movedPath(reverse, path));
    std::erase_if(origins, [&](const std::string& origin) { return movedPath(paths_, origin) != path; });
    return origins;
  }

  Bytes relocated(std::string_view path, Bytes content) const {
    if (path.ends_with(".class")) return classes_.classFile(RawClass(std::move(content)));
    if (equalsIgnoringCase(path, kManifestPath)) return relocatedManifest(std::move(content), paths_);
    const bool isService = path.substr(packageRootOf(path).size()).starts_with(kServiceFilesFolder);
    return isService ? relocatedServiceFile(content, paths_) : content;
  }

  std::shared_ptr<const ByteSource> inner_;
  Relocation relocation_;
  Relocator paths_;
  Relocator classes_;
  std::vector<Relocator> reverseMoves_;
  SourceLabeler labeler_;
  mutable std::mutex mutex_;
  mutable std::optional<std::vector<std::string>> sortedPaths_;
};

}  // namespace
}  // namespace classload::vm

namespace classload {

std::shared_ptr<const ByteSource> relocate(std::shared_ptr<const ByteSource> source, const Relocation& relocation) {
  return std::make_shared<vm::RelocatingSource>(std::move(source), relocation);
}

SourceHook relocating(const Relocation& relocation) {
  const vm::Relocator checked(relocation, vm::Relocator::Encoding::Utf8);
  return {.wrap = [relocation](std::shared_ptr<const ByteSource> source) {
    return relocate(std::move(source), relocation);
  }};
}

}  // namespace classload
