#include "source/sqlite/archive_names.hpp"

#include <algorithm>
#include <set>

#include "base/ascii.hpp"
#include "base/text.hpp"

namespace classload::sqlite {
namespace {

using Names = std::vector<std::string>;

// Linux's own limits.
constexpr int kMostLinks = 40;
constexpr std::size_t kLongestPath = 4096;

enum class RowKind : std::uint8_t { File, Folder, Link };

/// `row` has the columns sz and mode. A link has the size -1, and its target as data.
RowKind kindOf(sqlite3_stmt* row) {
  constexpr int kTypeBits = 0xF000;
  constexpr int kFolderType = 0x4000;
  if (sqlite3_column_int64(row, 0) < 0) return RowKind::Link;
  return (sqlite3_column_int(row, 1) & kTypeBits) == kFolderType ? RowKind::Folder : RowKind::File;
}

/// Leaves out the empty steps and ".". In the target of a link, ".." also takes back the step before it.
std::string plainPath(std::string_view name, bool isTarget = false) {
  std::vector<std::string_view> steps;
  for (const std::string_view step : vm::splitAtAny(name, "/")) {
    if (isTarget && step == ".." && !steps.empty() && steps.back() != "..") {
      steps.pop_back();
    } else if (!step.empty() && step != ".") {
      steps.push_back(step);
    }
  }
  std::string path;
  for (const std::string_view step : steps) path.append(path.empty() ? "" : "/").append(step);
  return path;
}

/// One look into the index of names. It is empty at the end.
std::string firstNameFrom(Connection& archive, const std::string& start) {
  std::string name;
  archive.run("SELECT name FROM sqlar WHERE name >= ? COLLATE BINARY ORDER BY name COLLATE BINARY LIMIT 1", start,
              [&](sqlite3_stmt* row) {
                name = textOf(row, 0);
                return false;
              });
  return name;
}

/// Adds the further spellings of a folder that some name starts with: "p//" and "p/./" for "p/".
void addSpellings(Connection& archive, Names& spellings) {
  for (std::size_t at = 0; at < spellings.size(); ++at) {
    for (const char* idle : {"/", "./"}) {
      std::string longer = spellings[at] + idle;
      if (longer.size() <= kLongestPath && firstNameFrom(archive, longer).starts_with(longer)) {
        spellings.push_back(std::move(longer));
      }
    }
  }
}

/// Of several names for one file, extraction leaves the one that was added last.
std::string latestOf(Connection& archive, const Names& names) {
  if (names.size() == 1) return names.front();
  std::pair<sqlite3_int64, std::string> latest{INT64_MIN, ""};
  for (const std::string& name : names) {
    archive.run("SELECT rowid FROM sqlar WHERE name = ?", name, [&](sqlite3_stmt* row) {
      latest = std::max(latest, {sqlite3_column_int64(row, 0), name});
      return false;
    });
  }
  return latest.second;
}

/// Where a path leads.
struct Destination {
  std::string path;        ///< plain
  std::string storedName;  ///< empty unless it is a file
  bool isHalfway = false;  ///< whether `path` is only what the first link made of the path
};

/// Walks down `path`. It stops at the first link. Nullopt if that has an absolute target.
std::optional<Destination> walk(Connection& archive, const std::string& path) {
  Names folder{""};
  for (std::size_t start = 0; start < path.size() && !folder.empty();) {
    const std::size_t end = std::min(path.find('/', start), path.size());
    addSpellings(archive, folder);
    Names rows;
    Names below;
    for (const std::string& spelling : folder) {
      const std::string name = spelling + path.substr(start, end - start);
      const std::string first = firstNameFrom(archive, name);
      if (first == name) rows.push_back(name);
      if (first.starts_with(name)) below.push_back(name + '/');
    }
    const std::string stored = rows.empty() ? "" : latestOf(archive, rows);
    RowKind kind = RowKind::Folder;
    std::string target;
    if (!stored.empty()) {
      archive.run("SELECT sz, mode, CASE WHEN sz < 0 THEN substr(data, 1, 4096) END FROM sqlar WHERE name = ?", stored,
                  [&](sqlite3_stmt* row) {
                    kind = kindOf(row);
                    target = textOf(row, 2);
                    return false;
                  });
    }
    if (kind == RowKind::Link) {
      if (target.starts_with('/')) return std::nullopt;
      return Destination{plainPath(vm::concat(path.substr(0, start), target, path.substr(end)), true), "", true};
    }
    if (kind == RowKind::File && end == path.size()) return Destination{path, stored};
    folder = std::move(below);
    start = end + 1;
  }
  return Destination{path, ""};
}

std::optional<Destination> follow(Connection& archive, std::string path) {
  for (int links = 0; links <= kMostLinks; ++links) {
    std::optional<Destination> reached = walk(archive, path);
    if (!reached || !reached->isHalfway) return reached;
    path = std::move(reached->path);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> findInArchive(Connection& archive, std::string_view path) {
  if (plainPath(path) != path) return std::nullopt;
  std::optional<Destination> reached = follow(archive, std::string(path));
  if (!reached || reached->storedName.empty()) return std::nullopt;
  return std::move(reached->storedName);
}

std::vector<std::string> listArchive(Connection& archive) {
  std::set<std::string> files;
  Names links;
  archive.run("SELECT sz, mode, name FROM sqlar", "", [&](sqlite3_stmt* row) {
    const RowKind kind = kindOf(row);
    const std::string_view name = textOf(row, 2);
    std::string path = plainPath(name);
    if (kind == RowKind::Link) {
      links.push_back(std::move(path));
    } else if (kind == RowKind::File && !path.empty()) {
      files.insert(std::move(path));
    }
    return true;
  });
  std::set<std::string> linked;
  for (const std::string& link : links) {
    const std::optional<Destination> reached = follow(archive, link);
    if (!reached) continue;
    if (!reached->storedName.empty()) linked.insert(link);
    const std::string folder = reached->path + '/';
    if (link.starts_with(folder)) continue;  // it leads back up, to what is listed already
    for (auto file = files.lower_bound(folder); file != files.end() && file->starts_with(folder); ++file) {
      linked.insert(vm::concat(link, '/', file->substr(folder.size())));
    }
  }
  files.merge(linked);
  return {files.begin(), files.end()};
}

}  // namespace classload::sqlite
