#include "source/open_element.hpp"

#include <classload/errors.hpp>

#include <algorithm>
#include <charconv>
#include <set>
#include <unordered_set>

#include "base/text.hpp"
#include "source/file.hpp"

namespace classload::vm {
namespace {

constexpr std::string_view kMetaInf = "META-INF/";
constexpr std::string_view kVersions = "META-INF/versions/";
constexpr int kBaseRelease = 8;
constexpr int kLastReleaseWithVersionedFolders = 23;

std::vector<std::string> versionFoldersOf(const std::vector<std::string>& files, int release) {
  std::set<int, std::greater<>> versions;
  for (const std::string& file : files) {
    int version = 0;
    if (file.starts_with(kVersions)) std::from_chars(&file[kVersions.size()], file.data() + file.size(), version);
    if (version >= kBaseRelease && version <= release) versions.insert(version);
  }
  std::vector<std::string> folders;
  folders.reserve(versions.size());
  for (const int version : versions) folders.push_back(concat(kVersions, version, '/'));
  return folders;
}

}  // namespace

void OpenElement::index(const std::vector<std::string>& files, int release, const JarSettings& settings) {
  isMultiRelease = release > kBaseRelease && settings.multiRelease && description->manifest &&
                   description->manifest->isMultiRelease();
  if (isMultiRelease && settings.highestVersion > kBaseRelease) {
    versionFolders = versionFoldersOf(files, std::min(release, settings.highestVersion));
    hasVersionedFolders = release <= kLastReleaseWithVersionedFolders;
  }
  const auto add = [&](std::string_view path) {
    const std::size_t package = hashText(packageOf(path));
    if (packages.empty() || packages.back() != package) packages.push_back(package);
  };
  for (const std::string& file : files) {
    add(file);
    if (const std::string_view plain = plainName(file); !plain.empty()) add(plain);
  }
  std::sort(packages.begin(), packages.end());
  packages.erase(std::unique(packages.begin(), packages.end()), packages.end());
}

std::string_view OpenElement::plainName(std::string_view entry) const {
  for (const std::string& folder : versionFolders) {
    if (entry.starts_with(folder) && !entry.substr(folder.size()).starts_with(kMetaInf)) {
      return entry.substr(folder.size());
    }
  }
  return {};
}

std::vector<std::string> OpenElement::entriesFor(std::string_view path) const {
  std::vector<std::string> entries;
  if (!path.starts_with(kMetaInf) && !path.ends_with('/')) {
    for (const std::string& folder : versionFolders) entries.push_back(concat(folder, path));
  }
  entries.emplace_back(path);
  return entries;
}

std::optional<FoundFile> OpenElement::read(std::string_view path) const {
  if (!place.source) return std::nullopt;
  for (std::string& entry : entriesFor(path)) {
    std::optional<FileContent> content = place.read(entry);
    if (!content) continue;
    checkFileSize(description->location, entry, content->bytes.size());
    // The JDK reads the manifest only to define a package, so classes outside any still load.
    if (!manifestError.empty() && path.ends_with(".class") && !packageOf(path).empty())
      throw SourceError(manifestError);
    FoundFile found{std::move(content->bytes), description, std::move(entry)};
    found.deflated = std::move(content->deflated);
    if (place.signersOf) found.signers = place.signersOf(found.entry);
    return found;
  }
  return std::nullopt;
}

std::optional<FoundFile> OpenElement::locate(std::string_view path) const {
  if (!place.javaCanOpen) {
    if (std::optional<FoundFile> found = read(path)) {
      // Libraries that scan their own jar need its real URL.
      found->javaCanOpen = place.unwrapped && place.unwrapped->read(found->entry) == found->bytes;
      return found;
    }
  } else {
    for (std::string& entry : entriesFor(path)) {
      if (place.contains(entry)) return FoundFile{{}, description, std::move(entry), true};
    }
  }
  // A jar's folder is found with its slash or without.
  if (place.contains && !path.empty() && place.contains(concat(path, path.ends_with('/') ? "" : "/"))) {
    return FoundFile{{}, description, std::string(path), place.javaCanOpen || place.unwrapped};
  }
  return std::nullopt;
}

std::optional<std::vector<std::string>> OpenElement::list() const {
  std::optional<std::vector<std::string>> files = place.source ? place.source->list() : std::nullopt;
  if (!files) return std::nullopt;
  if (!unlistedFolder.empty()) {
    std::erase_if(*files, [&](const std::string& file) { return file.starts_with(unlistedFolder); });
  }
  if (versionFolders.empty()) return files;

  std::unordered_set<std::string_view> known(files->begin(), files->end());
  std::vector<std::string> onlyVersioned;
  for (const std::string& file : *files) {
    const std::string_view plain = plainName(file);
    if (!plain.empty() && known.insert(plain).second) onlyVersioned.emplace_back(plain);
  }
  files->insert(files->end(), onlyVersioned.begin(), onlyVersioned.end());
  return files;
}

}  // namespace classload::vm
