#include "jdk/io/time_zone.hpp"

#include <classload/errors.hpp>

#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <cstdlib>

#include "source/file.hpp"

namespace classload::vm {
namespace {

/// What follows "zoneinfo/" in a path; empty if nothing does.
std::string zoneInPath(const std::string& path) {
  constexpr std::string_view kDatabase = "zoneinfo/";
  const std::size_t at = path.find(kDatabase);
  return at == std::string::npos ? "" : path.substr(at + kDatabase.size());
}

bool haveSameContent(const boost::filesystem::path& one, const boost::filesystem::path& other) {
  boost::system::error_code error;
  if (file_size(one, error) != file_size(other, error) || error) return false;
  try {
    const std::optional<File> first = File::open(one.string());
    const std::optional<File> second = File::open(other.string());
    return first && second && first->readAll(one.string()) == second->readAll(other.string());
  } catch (const SourceError&) {
    return false;
  }
}

/// Several zones may have the same content. Like the JDK, this takes the first in the order of the folders.
std::string findCopyOf(const boost::filesystem::path& file, const boost::filesystem::path& folder) {
  boost::system::error_code error;
  for (boost::filesystem::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    std::string name = entry->path().filename().string();
    // Java knows no zones of these names.
    if (name.starts_with('.') || name == "ROC" || name == "posixrules" || name == "localtime") continue;
    if (!is_directory(entry->path(), error)) {
      if (haveSameContent(file, entry->path())) return name;
    } else if (const std::string within = findCopyOf(file, entry->path()); !within.empty()) {
      return name.append("/").append(within);
    }
  }
  return {};
}

std::string withoutZonePrefixes(std::string name) {
  for (const std::string_view prefix : {":", "posix/"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  return name;
}

}  // namespace

std::string zoneOfFile(const std::string& file, const std::string& database) {
  boost::system::error_code error;
  // The link's own text comes first, as an alias such as US/Eastern may itself be a link.
  const std::string named = zoneInPath(boost::filesystem::read_symlink(file, error).lexically_normal().string());
  if (!named.empty()) return withoutZonePrefixes(named);
  const boost::filesystem::path target = boost::filesystem::canonical(file, error);
  if (error) return {};
  if (std::string linked = zoneInPath(target.string()); !linked.empty()) return withoutZonePrefixes(std::move(linked));
  for (const char* usual : {"UTC", "GMT"}) {
    if (haveSameContent(target, boost::filesystem::path(database) / usual)) return usual;
  }
  return withoutZonePrefixes(findCopyOf(target, database));
}

std::string systemTimeZone() {
  const char* variable = std::getenv("TZ");
  if (variable == nullptr || *variable == 0) return zoneOfFile("/etc/localtime", "/usr/share/zoneinfo");
  const std::string inPath = zoneInPath(variable);
  return withoutZonePrefixes(inPath.empty() ? variable : inPath);
}

}  // namespace classload::vm
