#include "source/path/open_element.hpp"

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

std::string withoutClosingSlashes(std::string path) {
  if (!path.starts_with('/')) path.erase(path.find_last_not_of('/') + 1);
  return path;
}

/// Their paths start from `folder`.
std::set<std::string> filesBelow(const ByteSource& source, const std::string& folder) {
  std::set<std::string> files;
  for (const std::string& file : source.list().value_or(std::vector<std::string>())) {
    if (file.starts_with(folder)) files.insert(file.substr(folder.size()));
  }
  return files;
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
  if (!path.starts_with(kMetaInf)) {
    for (const std::string& folder : versionFolders) entries.push_back(concat(folder, path));
  }
  entries.emplace_back(path);
  return entries;
}

std::optional<FoundFile> OpenElement::read(std::string_view path) const {
  if (!opened.source) return std::nullopt;
  for (std::string& entry : entriesFor(path)) {
    if (std::optional<FoundFile> found = readEntry(std::move(entry), path)) return found;
  }
  return std::nullopt;
}

std::optional<FoundFile> OpenElement::readEntry(std::string entry, std::string_view path) const {
  std::optional<FileContent> content = opened.read(entry);
  if (!content) return std::nullopt;
  checkFileSize(description->location, entry, content->bytes.size());
  // The JDK reads the manifest only to define a package, so classes outside any still load.
  if (!manifestError.empty() && path.ends_with(".class") && !packageOf(path).empty()) throw SourceError(manifestError);
  FoundFile found{std::move(content->bytes), description, std::move(entry)};
  found.deflated = std::move(content->deflated);
  found.crc = content->crc;
  if (opened.signersOf) found.signers = opened.signersOf(found.entry);
  return found;
}

std::optional<FoundFile> OpenElement::locate(std::string_view path) const {
  if (!opened.source) return std::nullopt;
  for (const std::string& entry : entriesFor(path)) {
    std::optional<FoundFile> found = locateFile(entry, path);
    if (!found && (hasVersionedFolders || entry == path)) found = locateFolder(entry);
    if (found) return found;
  }
  return std::nullopt;
}

std::optional<FoundFile> OpenElement::locateFile(const std::string& entry, std::string_view path) const {
  if (!opened.openStream) {
    std::optional<FoundFile> found = readEntry(entry, path);
    // Libraries that scan their own jar need its real URL.
    if (found) found->javaCanOpen = opened.unwrapped && opened.unwrapped->read(entry) == found->bytes;
    return found;
  }
  if (description->isArchive) {
    return !entry.ends_with('/') && opened.contains(entry) ? std::optional(unread(entry, entry)) : std::nullopt;
  }
  // java.io.File drops a closing slash, even from the name of a regular file.
  const std::string file = withoutClosingSlashes(entry);
  return opened.contains(file) ? std::optional(unread(entry, file)) : std::nullopt;
}

// A jar's folder is found with its slash or without. The JDK adds the slash to the URL only in a multi-release jar.
std::optional<FoundFile> OpenElement::locateFolder(const std::string& entry) const {
  if (entry.empty()) return std::nullopt;
  const std::string folder = entry.ends_with('/') ? entry : entry + '/';
  if (opened.contains && !opened.contains(folder)) return std::nullopt;
  const std::string& shownName = isMultiRelease ? folder : entry;
  if (opened.renamedBelow) return locateRenamedFolder(shownName, folder);
  return opened.contains ? std::optional(unread(shownName, folder)) : std::nullopt;
}

// Through the real URL, Java would see the old names. Ours reads as a `file:` URL of a folder does: a name on each
// line.
std::optional<FoundFile> OpenElement::locateRenamedFolder(const std::string& entry, const std::string& folder) const {
  const std::set<std::string> files = filesBelow(*opened.source, folder);
  if (files.empty()) return std::nullopt;
  std::set<std::string_view> names;
  for (const std::string_view file : files) names.insert(file.substr(0, file.find('/')));
  std::string listing;
  for (const std::string_view name : names) listing.append(name).append("\n");
  const bool isAsStored = opened.unwrapped && filesBelow(*opened.unwrapped, folder) == files;
  return FoundFile{Bytes::copyOf(listing), description, entry, isAsStored};
}

FoundFile OpenElement::unread(std::string shownName, const std::string& realName) const {
  FoundFile found{{}, description, std::move(shownName), opened.javaCanOpen || opened.unwrapped};
  if (!opened.openStream) return found;
  found.open = [open = opened.openStream, realName] { return open(realName); };
  if (opened.signersOf) {
    found.isReadWhole = true;
    found.open = [open = std::move(found.open), checked = opened.source, file = withoutClosingSlashes(realName)] {
      return streamOfWholeFile(open()->size(), [checked, file] { return checked->read(file).value_or(Bytes()); });
    };
  }
  return found;
}

std::optional<std::vector<std::string>> OpenElement::list() const {
  std::optional<std::vector<std::string>> files = opened.source ? opened.source->list() : std::nullopt;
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
