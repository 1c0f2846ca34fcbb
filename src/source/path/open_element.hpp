#pragma once

#include <optional>
#include <string>
#include <vector>

#include "source/jar/jar_settings.hpp"
#include "source/path/open_location.hpp"
#include "source/path/path_element.hpp"

namespace classload::vm {

/// An element of a search path with what it takes to search it. Immutable once it is on the path.
struct OpenElement {
  PathElementPtr description;
  OpenLocation opened;  ///< has no source if the element was skipped
  /// For an archive: the hashText() of each folder that has files, sorted.
  std::vector<std::size_t> packages;
  /// The folders such as "META-INF/versions/11/" that apply, the highest first.
  std::vector<std::string> versionFolders;
  /// Whether folders have versions too, as up to JDK 23.
  bool hasVersionedFolders = false;
  bool isMultiRelease = false;
  /// A folder whose files belong to other elements, such as "BOOT-INF/".
  std::string unlistedFolder;
  /// Why the manifest cannot be read.
  std::string manifestError;
  /// For an encrypted jar that was skipped for want of a key: its files, sorted. No later copy may stand in for one.
  std::vector<std::string> withheldFiles;

  /// Sets `packages` and `versionFolders` from the archive's `files`.
  void index(const std::vector<std::string>& files, int release, const JarSettings& settings = {});

  /// See the methods of SearchPath with these names.
  std::optional<FoundFile> read(std::string_view path) const;
  std::optional<FoundFile> locate(std::string_view path) const;
  std::optional<std::vector<std::string>> list() const;

 private:
  /// The names that `path` may have here, the winner first.
  std::vector<std::string> entriesFor(std::string_view path) const;
  std::optional<FoundFile> readEntry(std::string entry, std::string_view path) const;
  std::optional<FoundFile> locateFile(const std::string& entry, std::string_view path) const;
  std::optional<FoundFile> locateFolder(const std::string& entry) const;
  std::optional<FoundFile> locateRenamedFolder(const std::string& entry, const std::string& folder) const;
  /// The file or folder that is called `shownName` in its URL and `realName` in the source, not yet read.
  FoundFile unread(std::string shownName, const std::string& realName) const;
  /// "a/B.class" for "META-INF/versions/11/a/B.class" if that version applies; otherwise empty.
  std::string_view plainName(std::string_view entry) const;
};

}  // namespace classload::vm
