#include "source/module/module_finder.hpp"

#include <classload/sources.hpp>

#include <algorithm>
#include <boost/filesystem/directory.hpp>

#include "base/text.hpp"
#include "source/file.hpp"
#include "source/path/open_location.hpp"
#include "source/path/wildcard.hpp"

namespace classload::vm {
namespace {

[[noreturn]] void refuseLocation(std::string message, std::string cause = {}) {
  throw ModuleError({std::string(kFindException), std::move(message), std::move(cause)});
}

/// A module's jar is read by itself: with no Class-Path, and never as a WAR.
Location asPlainPart(Location location) { return LocationAccess::withRules(std::move(location), LocationRules::Part); }

ClassPath withHooksOf(ClassPath path, const ClassPath& other) {
  for (const SourceHook& hook : other.hooks()) path = path.with(hook);
  return path;
}

std::string_view lastSegmentOf(std::string_view location) { return location.substr(location.rfind('/') + 1); }

class ModuleScanner {
 public:
  ModuleScanner(const ClassPath& path, const SearchPath::Options& options, MissingLocations missing)
      : path_(path), options_(options), missing_(missing) {}

  std::vector<FoundModule> scan() && {
    for (const Location& location : path_.locations()) scanLocation(location);
    return std::move(found_);
  }

 private:
  void scanLocation(const Location& location) {
    if (location.source()) return scanSource(location);
    const Address address(location, LocationRules::Part);
    if (address.url || !address.entries.empty()) return scanSource(location);

    std::string file = address.path;
    if (LocationAccess::rulesOf(location) == LocationRules::Any && isWildcard(file)) file.back() = '.';
    file.erase(std::max<std::size_t>(file.find_last_not_of('/') + 1, 1));
    if (!pathExists(file)) {
      if (missing_ == MissingLocations::Refused) refuseLocation(concat("No such file or folder: ", location.text()));
    } else if (isFolder(file) && !isExplodedModule(file)) {
      scanFolder(file);
    } else if (isFolder(file) || file.ends_with(".jar")) {
      read(open(file, path_));
    } else {
      const bool isJmod = file.ends_with(".jmod");
      refuseLocation(
          concat(isJmod ? "JMOD format not supported at execution time" : "Module format not recognized", ": ", file));
    }
  }

  static bool isExplodedModule(const std::string& folder) { return pathExists(concat(folder, '/', kModuleInfoPath)); }

  void scanFolder(const std::string& folder) {
    const std::size_t first = found_.size();
    boost::system::error_code failure;
    for (boost::filesystem::directory_iterator at(folder, failure), end; !failure && at != end; at.increment(failure)) {
      const std::string file = at->path().string();
      if (isFolder(file) ? isExplodedModule(file) : file.ends_with(".jar") && pathExists(file)) {
        read(open(file, path_));
        refuseSecondVersion(first, folder);
      }
    }
    if (failure) refuseLocation("Error reading " + folder, "java.io.IOException: " + failure.message());
  }

  /// A source is one module, unless it is like a folder that has jars or exploded modules at its top.
  void scanSource(const Location& location) {
    FoundModule whole = open(location, path_);
    const FileList files = whole.element->isArchive ? std::nullopt : whole.contents->list(*whole.element);
    if (!files || std::ranges::count(*files, kModuleInfoPath) != 0) return read(std::move(whole));

    const std::size_t first = found_.size();
    OpenLocation container;
    container.source = whole.element->source.lock();
    container.location = whole.location.ends_with('/') ? whole.location : whole.location + '/';
    for (const std::string& file : *files) {
      const std::string_view folder = packageOf(file);
      if (folder.empty() && file.ends_with(".jar")) {
        read(open(openJarIn(container, file), path_));
      } else if (packageOf(folder).empty() && lastSegmentOf(file) == kModuleInfoPath) {
        // The hooks have wrapped the container already.
        read(open(LocationOpener::folderWithin(container, concat(folder, '/')).source, {}));
      } else {
        continue;
      }
      refuseSecondVersion(first, whole.location);
    }
    if (found_.size() == first && !files->empty()) read(std::move(whole));
  }

  static Location openJarIn(const OpenLocation& container, const std::string& file) try {
    return std::make_shared<JarSource>(container.source->read(file).value_or(Bytes()), container.location + file);
  } catch (const UnusableLocation& error) {
    refuseLocation(concat("Error reading ", container.location, file), "java.io.IOException: " + error.reason());
  }

  FoundModule open(const Location& location, const ClassPath& hooks) const {
    FoundModule module{.declared = {}, .place = withHooksOf({asPlainPart(location)}, hooks)};
    module.contents = std::make_unique<SearchPath>(module.place, options_);
    module.element = module.contents->elements().front();
    module.location = module.element->location;
    if (module.element->skipped()) {
      refuseLocation("Error reading " + module.location, "java.io.IOException: " + module.element->skipReason);
    }
    return module;
  }

  void read(FoundModule module) {
    const SearchPath& contents = *module.contents;
    bool isExplicit = true;
    try {
      std::optional<FoundFile> moduleInfo = contents.find(kModuleInfoPath);
      isExplicit = moduleInfo.has_value();
      module.declared = isExplicit ? readExplicitModule(std::move(moduleInfo->bytes), contents.list(*module.element),
                                                        options_.release)
                                   : deriveAutomaticModule(contents, *module.element, options_.release);
    } catch (const JavaException& error) {
      refuseLocation(
          concat(isExplicit ? "Error reading module: " : "Unable to derive module descriptor for ", module.location),
          concat(error.javaType(), ": ", error.message()));
    }
    found_.push_back(std::move(module));
  }

  /// Compares the latest module with the others of its folder, which begin at `first`.
  void refuseSecondVersion(std::size_t first, std::string_view folder) const {
    const FoundModule& latest = found_.back();
    for (std::size_t index = first; index + 1 < found_.size(); ++index) {
      if (found_[index].declared.name != latest.declared.name) continue;
      refuseLocation(concat("Two versions of module ", latest.declared.name, " found in ", folder, " (",
                            lastSegmentOf(latest.location), " and ", lastSegmentOf(found_[index].location), ')'));
    }
  }

  const ClassPath& path_;
  const SearchPath::Options& options_;
  MissingLocations missing_;
  std::vector<FoundModule> found_;
};

}  // namespace

std::vector<FoundModule> findModules(const ClassPath& path, const SearchPath::Options& options,
                                     MissingLocations missing) {
  return ModuleScanner(path, options, missing).scan();
}

void patchModule(FoundModule& module, const ClassPath& patches, const SearchPath::Options& options) {
  ClassPath all;
  for (const Location& patch : patches.locations()) all.add(asPlainPart(patch));
  for (const Location& own : module.place.locations()) all.add(own);
  module.contents = std::make_unique<SearchPath>(withHooksOf(withHooksOf(all, module.place), patches), options);
  for (const PathElementPtr& element : module.contents->elements()) {
    if (element->givenIndex >= patches.locations().size()) {
      module.element = element;
    } else if (const FileList files = module.contents->list(*element)) {
      addPackagesOf(*files, module.declared, true);
    }
  }
}

}  // namespace classload::vm
