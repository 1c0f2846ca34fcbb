#include "jdk/io/file_guard.hpp"

#include <algorithm>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

#include "base/errors.hpp"
#include "jdk/blocking.hpp"
#include "jdk/io/loader_locations.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/io/real_place.hpp"
#include "jdk/io/refusals.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

std::vector<std::string> placesOf(const std::vector<std::string>& paths) {
  std::vector<std::string> places;
  for (const std::string& path : paths) {
    if (!path.empty()) places.push_back(realPlaceOf(path));
  }
  return places;
}

bool covers(const std::vector<std::string>& roots, const std::string& place, FileUse use) {
  return std::any_of(roots.begin(), roots.end(), [&](const std::string& root) {
    return isInside(place, root) || (use == FileUse::Inspect && isInside(root, place));
  });
}

constexpr const char* kFoldersWithLinks[] = {"/conf", "/lib"};

/// Whether `path` names a file or a link that linkTargetsIn() would come across. It spares the JDK that search when it
/// reads its own configuration.
bool isEntryOfJdk(const std::string& path, const std::string& javaHome) {
  if (javaHome.empty() || !path.starts_with(javaHome)) return false;
  const std::string entry = realPlaceOf(path, LastLink::Keep);
  return std::ranges::any_of(kFoldersWithLinks, [&](const char* folder) { return isInside(entry, javaHome + folder); });
}

/// Distributions keep a JDK's configuration and certificates elsewhere, and link to them.
std::vector<std::string> linkTargetsIn(const std::string& javaHome) {
  std::vector<std::string> targets;
  for (const char* folder : kFoldersWithLinks) {
    targets.push_back(realPlaceOf(javaHome + folder));
    boost::system::error_code error;
    for (fs::recursive_directory_iterator at(javaHome + folder, error), end; !error && at != end; at.increment(error)) {
      if (fs::is_symlink(at->symlink_status(error))) targets.push_back(realPlaceOf(at->path().string()));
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

/// A manifest may name its jar's whole folder, where a host often keeps the other plug-ins too.
bool isNeighbours(const LoaderLocations& locations, std::string_view folder, std::string_view place) {
  return std::ranges::any_of(locations.neighbours, [&](const std::string& other) {
    return isInside(place, other) && isInside(other, folder);
  });
}

bool locationsAllow(const LoaderLocations& locations, const std::string& place, FileUse use) {
  const auto isOnTheWay = [&](const std::string& folder) { return use == FileUse::Inspect && isInside(folder, place); };
  const auto givesFile = [&](const std::string& folder) {
    return isOnTheWay(folder) || (isInside(place, folder) && !isNeighbours(locations, folder, place));
  };
  const auto givesClass = [&](const std::string& folder) {
    return place.ends_with(".class") ? givesFile(folder) : isOnTheWay(folder);
  };
  return covers(locations.own, place, use) || std::ranges::any_of(locations.besideJars, givesFile) ||
         std::ranges::any_of(locations.onlyClasses, givesClass);
}

std::string describeRefusal(const std::string& path, FileUse use) {
  const bool writes = use == FileUse::Write;
  return concat(writes ? "writing " : "reading ", path, " needs the permission \"", writes ? "write" : "read",
                "\" for that file or a folder above it");
}

}  // namespace

FileGuard::Grants::Grants(const Permissions& permissions)
    : writable(placesOf(permissions.write)),
      readable(placesOf(permissions.read)),
      programs(placesOf(permissions.programs)),
      writesEverywhere(covers(writable, "/", FileUse::Write)),
      readsEverywhere(writesEverywhere || covers(readable, "/", FileUse::Read)) {}

FileGuard::FileGuard(const JdkSettings& settings)
    : javaHome_(settings.javaHome),
      ofRuntime_(std::make_shared<Grants>(settings.permissions)),
      classPath_(classPathOf(settings)) {}

void FileGuard::addPlugin(Thread& thread, const Loader& root) {
  const PluginState& plugin = *root.plugin();
  const auto grants = systemCall(thread, [&] { return std::make_shared<Grants>(plugin.options.permissions); });
  grants->seesClassPath = root.isAtOrBelow(thread.world().get<Loaders>().system());
  // These loaders read their jars as Java code, for whoever asks. They keep what they could read before.
  for (const std::string& path : pathsOfJavaLoaders(thread, root)) {
    if (allowsFor(thread, root.parent()->plugin(), path, FileUse::Read, LastLink::Follow)) {
      grants->readable.push_back(systemCall(thread, realPlaceOf, path, LastLink::Follow));
    }
  }
  const std::lock_guard lock(mutex_);
  ofPlugins_[plugin.loaderId] = grants;
}

void FileGuard::removePlugin(const PluginState& plugin) {
  const std::lock_guard lock(mutex_);
  ofPlugins_.erase(plugin.loaderId);
}

std::shared_ptr<const FileGuard::Grants> FileGuard::grantsOf(const PluginState* plugin) {
  if (plugin == nullptr) return ofRuntime_;
  const std::lock_guard lock(mutex_);
  if (const auto found = ofPlugins_.find(plugin->loaderId); found != ofPlugins_.end()) return found->second;
  // The plug-in is still being made, or has been stopped.
  const auto none = std::make_shared<Grants>(Permissions{});
  none->seesClassPath = false;
  return none;
}

bool FileGuard::settingsAllow(const Grants& grants, const std::string& place, FileUse use) {
  if (use == FileUse::Write) return covers(grants.writable, place, use);
  // SecureRandom reads the devices.
  if (covers(grants.writable, place, use) || covers(grants.readable, place, use) ||
      covers({javaHome_, "/dev/random", "/dev/urandom"}, place, use)) {
    return true;
  }
  std::call_once(linksFound_, [this] { linkedFromJdk_ = linkTargetsIn(javaHome_); });
  // The JDK looks at the working folder when the class path is empty.
  return covers(linkedFromJdk_, place, use) || (grants.seesClassPath && covers(classPath_, place, use)) ||
         (use == FileUse::Inspect && place == realPlaceOf("."));
}

bool FileGuard::allowsEverywhere(Thread& thread, FileUse use) {
  return grantsOf(thread.actingPlugin())->reachesEverywhere(use);
}

bool FileGuard::allowsFor(Thread& thread, const PluginState* plugin, const std::string& path, FileUse use,
                          LastLink last) {
  const std::shared_ptr<const Grants> grants = grantsOf(plugin);
  if (grants->reachesEverywhere(use)) return true;
  std::string place;
  {
    // Following links may block, and so may waiting for the thread that fills a list first.
    const SafeRegion safe(thread);
    // Before Java code can have changed any file, so that it cannot make an entry a link to somewhere else.
    std::call_once(classPathFound_, [this] { classPath_ = placesOf(classPath_); });
    place = realPlaceOf(path, last);
    if (!place.empty() && use != FileUse::Write && isEntryOfJdk(path, javaHome_)) return true;
    if (!place.empty() && settingsAllow(*grants, place, use)) return true;
  }
  return !place.empty() && use != FileUse::Write && locationsAllow(LoaderLocations(thread, plugin), place, use);
}

bool FileGuard::allows(Thread& thread, const std::string& path, FileUse use, LastLink last) {
  return allowsFor(thread, thread.actingPlugin(), path, use, last);
}

bool FileGuard::reveals(Thread& thread, const std::string& path, FileUse use, LastLink last) {
  if (allows(thread, path, use, last)) return true;
  refuseSilently(thread, describeRefusal(path, use), path);
  return false;
}

void FileGuard::require(Thread& thread, const std::string& path, FileUse use, LastLink last) {
  if (!allows(thread, path, use, last)) refuse(thread, describeRefusal(path, use), path);
}

bool FileGuard::revealsResource(Thread& thread, const SearchPath& path, const FoundFile& found) {
  if (found.element->file.empty() || allowsEverywhere(thread, FileUse::Read)) return true;
  const std::string& folder = found.element->file;
  const std::string file = (fs::path(folder) / found.entry).lexically_normal().string();
  if (file.ends_with(".class")) return true;
  if (isBesideItsJar(*found.element, path.reachedElements())) {
    const PluginState* plugin = thread.actingPlugin();
    if (plugin == nullptr || !isNeighbours(LoaderLocations(thread, plugin), folder, file)) return true;
  }
  return reveals(thread, file, FileUse::Read);
}

bool FileGuard::allowsEveryProgram(Thread& thread) {
  return covers(grantsOf(thread.actingPlugin())->programs, "/", FileUse::Read);
}

std::string FileGuard::permittedProgram(Thread& thread, const std::string& path) {
  const std::shared_ptr<const Grants> grants = grantsOf(thread.actingPlugin());
  const SafeRegion safe(thread);
  const std::string entry = realPlaceOf(path, LastLink::Keep);
  const std::string place = entry.empty() ? entry : realPlaceOf(entry);
  if (place.empty() || !covers(grants->programs, place, FileUse::Read)) return {};
  // A script may look at the name of the link through which it was started.
  return covers(grants->writable, entry, FileUse::Write) ? place : entry;
}

bool mayHaveResource(Mutator& mutator, const SearchPath& path, const FoundFile& found) {
  Thread& thread = Thread::of(mutator);
  return OpenFiles::of(thread).guard().revealsResource(thread, path, found);
}

}  // namespace classload::vm
