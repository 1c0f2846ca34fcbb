#include "jdk/io/file_guard.hpp"

#include <algorithm>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <deque>

#include "base/errors.hpp"
#include "loader/loaders.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

constexpr int kMostLinks = 40;  // as in Linux

/// Where the kernel would end up, dangling links included; the missing part of a path is taken as written.
/// Empty if that cannot be told.
std::string placeOf(const std::string& path, LastLink last = LastLink::Follow) {
  boost::system::error_code error;
  fs::path place = path.starts_with('/') ? fs::path("/") : fs::current_path(error);
  if (error) return {};
  const fs::path given(path);
  std::deque<fs::path> ahead(given.begin(), given.end());
  for (int links = 0; !ahead.empty();) {
    const fs::path name = std::move(ahead.front());
    ahead.pop_front();
    if (name.has_root_directory()) {
      place = "/";
    } else if (name == "..") {
      if (place != "/") place = place.parent_path();
    } else if (!name.empty() && name != ".") {
      const fs::path target = fs::read_symlink(place / name, error);
      if (error == boost::system::errc::filename_too_long) return {};
      if (error || (ahead.empty() && last == LastLink::Keep)) {
        place /= name;
      } else {
        if (++links > kMostLinks) return {};
        ahead.insert(ahead.begin(), target.begin(), target.end());
      }
    }
  }
  return place.string();
}

std::vector<std::string> placesOf(const std::vector<std::string>& paths) {
  std::vector<std::string> places;
  for (const std::string& path : paths) {
    if (!path.empty()) places.push_back(placeOf(path));
  }
  return places;
}

bool isInside(std::string_view place, std::string_view folder) {
  return !folder.empty() && place.starts_with(folder) &&
         (place.size() == folder.size() || folder == "/" || place[folder.size()] == '/');
}

bool covers(const std::vector<std::string>& roots, const std::string& place, FileUse use) {
  return std::any_of(roots.begin(), roots.end(), [&](const std::string& root) {
    return isInside(place, root) || (use == FileUse::Inspect && isInside(root, place));
  });
}

/// Distributions keep a JDK's configuration and certificates elsewhere, and link to them.
std::vector<std::string> linkTargetsIn(const std::string& javaHome) {
  std::vector<std::string> targets;
  for (const char* folder : {"/conf", "/lib"}) {
    targets.push_back(placeOf(javaHome + folder));
    boost::system::error_code error;
    for (fs::recursive_directory_iterator at(javaHome + folder, error), end; !error && at != end; at.increment(error)) {
      if (fs::is_symlink(at->symlink_status(error))) targets.push_back(placeOf(at->path().string()));
    }
  }
  return targets;
}

std::vector<std::string> classPathOf(const JdkSettings& settings) {
  std::vector<std::string> entries;
  const auto found = settings.properties.find("java.class.path");
  if (found == settings.properties.end()) return entries;
  for (std::size_t at = 0; at < found->second.size(); at += entries.back().size() + 1) {
    entries.push_back(found->second.substr(at, found->second.find(':', at) - at));
  }
  return entries;
}

/// Loaders written in Java do not count: Java code would grant itself a folder by making a loader over it.
std::vector<std::string> loaderLocations(Thread& thread) {
  const LocalScope scope(thread);
  std::vector<std::string> files;
  for (const Loader* loader : thread.world().get<Loaders>().all(thread)) {
    const SearchPath* path = delegateOf(*loader).ownPath();
    if (path == nullptr) continue;
    const SafeRegion safe(thread);
    for (const PathElementPtr& element : path->reachedElements()) files.push_back(element->file);
  }
  return files;
}

}  // namespace

FileGuard::FileGuard(const JdkSettings& settings)
    : javaHome_(settings.javaHome),
      writable_(placesOf(settings.permissions.write)),
      readable_(placesOf(settings.permissions.read)),
      classPath_(classPathOf(settings)),
      writesEverywhere_(covers(writable_, "/", FileUse::Write)),
      readsEverywhere_(writesEverywhere_ || covers(readable_, "/", FileUse::Read)) {
  // SecureRandom reads the devices.
  readable_.insert(readable_.end(), {javaHome_, "/dev/random", "/dev/urandom"});
}

bool FileGuard::settingsAllow(const std::string& place, FileUse use) {
  if (use == FileUse::Write) return covers(writable_, place, use);
  if (covers(writable_, place, use) || covers(readable_, place, use)) return true;
  std::call_once(linksFound_, [this] { linkedFromJdk_ = linkTargetsIn(javaHome_); });
  // The JDK looks at the working folder when the class path is empty.
  return covers(linkedFromJdk_, place, use) || covers(classPath_, place, use) ||
         (use == FileUse::Inspect && place == placeOf("."));
}

void FileGuard::require(Thread& thread, const std::string& path, FileUse use, LastLink last) {
  if (allowsEverywhere(use)) return;
  std::string place;
  {
    // Following links may block, and so may waiting for the thread that fills a list first.
    const SafeRegion safe(thread);
    // Before Java code can have changed any file, so that it cannot make an entry a link to somewhere else.
    std::call_once(classPathFound_, [this] { classPath_ = placesOf(classPath_); });
    place = placeOf(path, last);
    if (!place.empty() && settingsAllow(place, use)) return;
  }
  const bool writes = use == FileUse::Write;
  if (!place.empty() && !writes && covers(loaderLocations(thread), place, use)) return;
  throwJava("java.lang.SecurityException", concat(writes ? "writing " : "reading ", path, " needs the permission \"",
                                                  writes ? "write" : "read", "\" for that file or a folder above it"));
}

}  // namespace classload::vm
