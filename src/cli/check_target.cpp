#include "cli/check_target.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "base/paths.hpp"
#include "cli/console.hpp"
#include "cli/main_jar.hpp"
#include "diagnose/scope/subjects.hpp"
#include "source/path/location_rules.hpp"
#include "source/path/wildcard.hpp"

namespace classload::cli {
namespace {

Runtime::Options targetOfJar(const RuntimeFlags& flags, const std::string& jar, CheckOptions& options) {
  refuseUrl(jar);
  Runtime::Options runtime = flags.optionsForJar(jar);
  const std::shared_ptr<const vm::Manifest> manifest = manifestOfMainJar(jar, runtime.classPath);
  const bool isWar = vm::endsIgnoringCase(jar, ".war");
  if (isWar && (!manifest || manifest->mainClass().empty())) {
    printError(vm::concat("warning: ", escaped(jar), " has no Main-Class, so only a servlet container can run it\n"));
  } else {
    options.mainClass = vm::dotted(mainClassOf(manifest.get(), jar));
  }
  if (manifest) addPackagesListed(*manifest, runtime);
  options.judgeManifestJars = true;
  if (!isWar && !manifest->main().get("Start-Class")) return runtime;

  // The jar's own launcher will search the classes and the libraries within it.
  std::vector<Location> locations = runtime.classPath.locations();
  locations.front() = vm::LocationAccess::withRules(locations.front(), vm::LocationRules::Any);
  ClassPath path(locations);
  for (const SourceHook& hook : runtime.classPath.hooks()) path = path.with(hook);
  runtime.classPath = std::move(path);
  return runtime;
}

std::string identityOf(const std::string& location) { return vm::canonicalPath(location).value_or(location); }

/// A jar that is on both paths is judged, so `-cp 'lib/acme-a.jar' --provided 'lib/*'` does what it seems to.
void addProvided(const std::vector<std::string>& paths, ClassPath& classPath, CheckOptions& options) {
  if (paths.empty()) return;
  std::set<std::string> known;
  for (const Location& location : classPath.locations()) known.insert(identityOf(location.text()));
  for (const std::string& path : paths) {
    const ClassPath parsed = ClassPath::parse(path);
    for (const Location& location : parsed.locations()) {
      // A build tool writes an empty path for no dependencies, which does not mean the current folder.
      if (location.text().empty() || !known.insert(identityOf(location.text())).second) continue;
      classPath.add(location);
      options.provided.push_back(location.text());
    }
  }
}

std::vector<std::string> locationsIn(const LoaderTree& tree) {
  std::vector<std::string> all;
  for (const std::shared_ptr<ClassLoader>& loader : tree.loaders()) {
    for (std::string& location : loader->locations()) all.push_back(std::move(location));
  }
  return all;
}

bool isOnPathOf(const LoaderTree& tree, const std::string& location) {
  const std::string wanted = identityOf(location.substr(0, location.find("!/")));
  return std::ranges::any_of(locationsIn(tree),
                             [&](const std::string& it) { return identityOf(it.substr(0, it.find("!/"))) == wanted; });
}

bool hasClassNamed(const LoaderTree& tree, const std::string& name) {
  return std::ranges::any_of(tree.loaders(), [&](const std::shared_ptr<ClassLoader>& loader) {
    try {
      return loader->tryLoadClass(name).has_value();
    } catch (const Error&) {
      return true;  // it is there, and check() tells what is wrong with it
    }
  });
}

bool hasPackageNamed(const LoaderTree& tree, const std::string& package) {
  const std::string prefix = package + '.';
  return std::ranges::any_of(tree.loaders(), [&](const std::shared_ptr<ClassLoader>& loader) {
    return std::ranges::any_of(listClasses(*loader), [&](const std::string& name) { return name.starts_with(prefix); });
  });
}

}  // namespace

Runtime::Options targetOf(const RuntimeFlags& flags, const TreeFlags& tree, const CheckRequest& request,
                          CheckOptions& options) {
  Runtime::Options runtime = !request.jar.empty() ? targetOfJar(flags, request.jar, options)
                             : request.verifyJdk  ? flags.options()
                                                  : optionsWithClasses("check", flags, tree);
  addProvided(request.provided, runtime.classPath, options);
  return runtime;
}

void addEntries(const std::vector<std::string>& words, const LoaderTree& tree, CheckOptions& options) {
  for (const std::string& word : words) {
    std::string name = classNameFrom(word);
    const std::vector<std::string> jars = vm::isWildcard(word) ? vm::expandWildcard(word) : std::vector<std::string>();
    const bool isArchive = vm::endsIgnoringCase(word, ".jar") || vm::endsIgnoringCase(word, ".war");
    if (!jars.empty()) {
      options.entryLocations.insert(options.entryLocations.end(), jars.begin(), jars.end());
    } else if (name.ends_with(".*") || name.ends_with(".**")) {
      options.entryPackages.push_back(name.substr(0, name.rfind('.')));
    } else if (hasClassNamed(tree, name)) {
      options.entryClasses.push_back(std::move(name));
    } else if (isOnPathOf(tree, word) || (isArchive && vm::pathExists(word))) {
      options.entryLocations.push_back(word);
    } else if (const std::string package(vm::trimmed(name, ".")); hasPackageNamed(tree, package)) {
      options.entryPackages.push_back(package);
    } else {
      throw Error(
          vm::concat("no loader has the entry class ", name, ", nor a package, a jar or a folder of that name"));
    }
  }
}

bool fitEntries(const LoaderTree& older, CheckOptions& options) {
  if (!vm::hasEntries(options)) return true;
  std::erase_if(options.entryClasses, [&](const std::string& name) { return !hasClassNamed(older, name); });
  std::erase_if(options.entryPackages, [&](const std::string& name) { return !hasPackageNamed(older, name); });
  const auto plainNameOf = [](const std::string& location) {
    return vm::withoutVersion(location.substr(location.rfind('/') + 1));
  };
  const std::vector<std::string> available = locationsIn(older);
  for (const std::string& location : std::exchange(options.entryLocations, {})) {
    const auto alike = std::ranges::find(available, plainNameOf(location), plainNameOf);
    if (isOnPathOf(older, location)) {
      options.entryLocations.push_back(location);
    } else if (alike != available.end()) {
      options.entryLocations.push_back(*alike);
    }
  }
  return vm::hasEntries(options);
}

}  // namespace classload::cli
