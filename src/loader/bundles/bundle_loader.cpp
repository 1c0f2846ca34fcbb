#include "loader/bundles/bundle_loader.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/dependencies.hpp"
#include "loader/loaders.hpp"
#include "loader/modules.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {
namespace {

/// A host with many copies of one graph has as many exporters of each package.
constexpr std::size_t kMostExportersNamed = 3;

std::string quoted(const Loader& loader) { return concat("loader \"", loader.name(), '"'); }

/// For a hint in an error, so a source that cannot be read counts as not having it.
bool hasFile(Mutator& mutator, const SearchPath& path, std::string_view file) {
  const SafeRegion safe(mutator);
  try {
    return !path.locate(file, 1).empty();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

BundleLoader* BundleLoader::of(const Loader& loader) { return dynamic_cast<BundleLoader*>(&delegateOf(loader)); }

bool BundleLoader::exports(std::string_view package) const { return std::ranges::count(exports_, package) != 0; }

Loader* BundleLoader::exporterOf(std::string_view package) const {
  const std::lock_guard guard(mutex_);
  const auto found = imports_.find(package);
  return found == imports_.end() ? nullptr : found->second;
}

std::string BundleLoader::objectionTo(const Loader& self, const Loader& exporter, const std::string& package) {
  if (const BundleLoader* bundle = of(exporter); bundle != nullptr && !bundle->exports(package)) {
    std::string exported;
    for (const std::string& each : bundle->exports_) exported += concat(exported.empty() ? "" : ", ", dotted(each));
    return concat("that loader does not export it; it exports ", exported.empty() ? "nothing" : exported);
  }
  if (findDefinedPackage(self, internalName(package)) != nullptr) return "it has defined classes of that package";

  const auto askedBy = [&](const Loader& loader) -> const Loader* {
    const BundleLoader* bundle = of(loader);
    if (bundle == nullptr) return loader.parent();
    if (const Loader* itsExporter = bundle->exporterOf(package)) return itsExporter;
    return bundle->exports(package) ? nullptr : loader.parent();
  };
  // Bundles that are wired at the same time may have made a ring that this one is not in.
  std::vector<const Loader*> asked{&self};
  for (const Loader* next = &exporter; next != nullptr; next = askedBy(*next)) {
    if (std::ranges::count(asked, next) != 0) return "asking that loader would lead back to this one";
    asked.push_back(next);
  }
  return {};
}

void BundleLoader::importFrom(Loader& self, Loader& exporter, const std::vector<std::string>& packages) {
  const auto refuse = [&](const std::string& package, std::string_view reason) {
    throw Error(concat(quoted(self), " cannot import ", dotted(package), " from ", quoted(exporter), ": ", reason));
  };
  std::map<std::string, Loader*, std::less<>> added;
  for (const std::string& package : packages) {
    if (const std::string reason = objectionTo(self, exporter, package); !reason.empty()) refuse(package, reason);
    added[package] = &exporter;
  }
  const std::lock_guard guard(mutex_);
  for (const std::string& package : packages) {
    const auto earlier = imports_.find(package);
    if (earlier != imports_.end() && earlier->second != &exporter) {
      refuse(package, "it imports that package from " + quoted(*earlier->second));
    }
  }
  declareDependency(self, exporter);
  imports_.merge(added);
}

Route BundleLoader::sharedRoute(Loader& self, std::string_view package) const {
  if (Loader* exporter = exporterOf(package)) return {exporter};
  return exports(package) ? Route{&self} : Route{};
}

Route BundleLoader::routeForClass(Mutator& mutator, Loader& self, std::string_view name) const {
  const Route shared = sharedRoute(self, modifiedToUtf8(packageOf(name)));
  return shared.empty() ? StockLoader::routeForClass(mutator, self, name) : shared;
}

Route BundleLoader::routeForResource(Mutator& mutator, Loader& self, std::string_view path) const {
  // Scanners ask for a package's own folder, with or without its slash.
  Route shared = sharedRoute(self, path);
  if (shared.empty()) shared = sharedRoute(self, packageOf(path));
  return shared.empty() ? StockLoader::routeForResource(mutator, self, path) : shared;
}

RuntimeClass* BundleLoader::load(Mutator& mutator, Loader& self, std::string_view name, SearchTrail& trail) {
  // An importer searches no location of its own, but a not-found error should say where it sent the request.
  const bool isImported = exporterOf(modifiedToUtf8(packageOf(name))) != nullptr;
  RuntimeClass* found = StockLoader::load(mutator, self, name, trail);
  if (found == nullptr && isImported) trail.noteMiss(self);
  return found;
}

std::string BundleLoader::describeMiss(Mutator& mutator, std::string_view name) {
  const std::string file = modifiedToUtf8(name) + ".class";
  const std::string_view package = packageOf(file);
  if (const Loader* exporter = exporterOf(package)) {
    return concat("imports ", dotted(package), " from ", quoted(*exporter));
  }
  std::string miss = StockLoader::describeMiss(mutator, name);
  if (package.empty() || name.starts_with("java/") || exports(package)) return miss;
  return concat(miss, "; it does not import ", dotted(package), describeOtherBundles(mutator, file));
}

std::string BundleLoader::describeOtherBundles(Mutator& mutator, const std::string& file) const {
  const auto isImportedFrom = [this](const Loader* loader) {
    const std::lock_guard guard(mutex_);
    return std::ranges::any_of(imports_, [&](const auto& entry) { return entry.second == loader; });
  };
  std::string text;
  std::size_t exporters = 0;
  for (const Loader* other : mutator.world().get<Loaders>().all(mutator)) {
    const BundleLoader* bundle = of(*other);
    if (bundle == nullptr) continue;
    if (bundle->exports(packageOf(file))) {
      if (++exporters <= kMostExportersNamed) text += concat("; ", quoted(*other), " exports it");
    } else if (isImportedFrom(other) && hasFile(mutator, *bundle->ownPath(), file)) {
      text += concat("; ", quoted(*other), " has the class, but does not export its package");
    }
  }
  return text;
}

}  // namespace classload::vm
