#include "diagnose/scope/path_catalog.hpp"

#include "base/ascii.hpp"
#include "base/paths.hpp"
#include "classfile/editor/relocator.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/definition.hpp"
#include "loader/modules.hpp"
#include "source/module/module_declaration.hpp"

namespace classload::vm {
namespace {

std::string_view fileNameIn(std::string_view location) { return location.substr(location.rfind('/') + 1); }

std::string_view withoutClosingSlash(std::string_view location) {
  return location.substr(0, location.find_last_not_of('/') + 1);
}

}  // namespace

std::vector<std::string> CatalogEntry::files(Mutator& mutator) const {
  const SafeRegion safe(mutator);
  return path.files->list(*element).value_or(std::vector<std::string>());
}

std::vector<std::string> CatalogEntry::classNames(Mutator& mutator) const {
  const SafeRegion safe(mutator);
  std::vector<std::string> names = path.classesIn(*element).value_or(std::vector<std::string>());
  for (std::string& name : names) replaceAll(name, '/', '.');
  return names;
}

std::optional<Bytes> CatalogEntry::read(Mutator& mutator, std::string_view file) const {
  const SafeRegion safe(mutator);
  try {
    std::optional<FoundFile> found = path.files->read(*element, file);
    return found ? std::optional(std::move(found->bytes)) : std::nullopt;
  } catch (const JavaException&) {
    return std::nullopt;
  } catch (const SourceError&) {
    return std::nullopt;
  }
}

void PathCatalog::add(Mutator& mutator, Inventory& inventory, Loader& loader) {
  for (const OwnPath& path : inventory.contentsOf(mutator, loader).paths()) {
    const SafeRegion safe(mutator);
    for (const PathElementPtr& element : path.files->elements()) {
      const CatalogEntry& entry =
          entries_.emplace_back(CatalogEntry{&loader, path, element, placeOf(loader, path, *element)});
      byElement_.emplace(element.get(), &entry);
      byLoaderAndLocation_.emplace(std::pair(loader.name(), element->location), &entry);
    }
  }
}

void PathCatalog::provide(const std::string& name) {
  const std::vector<const CatalogEntry*> found = named(name);
  if (found.empty()) throw Error(concat("no loader searches ", name, ", which is said to be provided"));
  for (CatalogEntry& entry : entries_) {
    entry.isProvided |= std::ranges::any_of(found, [&](const CatalogEntry* provided) {
      const bool adds = provided->element->origin == PathElement::Origin::Given &&
                        entry.element->origin == PathElement::Origin::Manifest &&
                        provided->path.files == entry.path.files &&
                        provided->element->givenIndex == entry.element->givenIndex;
      return provided == &entry || adds;
    });
  }
}

void PathCatalog::provideManifestJars() {
  for (CatalogEntry& entry : entries_) entry.isProvided |= entry.element->origin == PathElement::Origin::Manifest;
}

std::vector<const CatalogEntry*> PathCatalog::named(const std::string& name) const {
  const std::optional<std::string> file = canonicalPath(name);
  const std::string inner = concat(withoutClosingSlash(name), '/');
  std::vector<const CatalogEntry*> found;
  for (const CatalogEntry& entry : entries_) {
    const PathElement& element = *entry.element;
    const bool isWithin = element.origin == PathElement::Origin::Nested && element.location.starts_with(inner);
    if (isWithin || withoutClosingSlash(element.location) == withoutClosingSlash(name) || element.file == file) {
      found.push_back(&entry);
    }
  }
  return found;
}

const CatalogEntry* PathCatalog::entryAt(const Place& place) const {
  const auto found = byLoaderAndLocation_.find({place.loaderName, place.location});
  return found != byLoaderAndLocation_.end() ? found->second : nullptr;
}

const CatalogEntry* PathCatalog::entryOf(Mutator& mutator, const RuntimeClass& type) {
  if (const auto known = byElement_.find(type.origin->element.get()); known != byElement_.end()) return known->second;
  return type.isJdkCode ? nullptr : firstWith(mutator, type.loader(), type.binaryName());
}

const CatalogEntry* PathCatalog::firstWith(Mutator& mutator, const Loader& loader, const std::string& className) {
  const auto [index, isNew] = byClassName_.try_emplace(&loader);
  if (isNew) {
    for (const CatalogEntry& entry : entries_) {
      if (entry.loader != &loader) continue;
      for (std::string& name : entry.classNames(mutator)) index->second.emplace(std::move(name), &entry);
    }
  }
  const auto found = index->second.find(className);
  return found != index->second.end() ? found->second : nullptr;
}

void PathCatalog::Contents::add(Mutator& mutator, const CatalogEntry& entry) {
  if (entry.element->skipped()) return;
  const std::string_view name = fileNameIn(entry.element->location);
  const std::string_view version = versionInName(name);
  artifacts.emplace(name.substr(0, version.empty() ? name.rfind('.') : name.rfind(version) - 1));
  std::string_view lastPackage = "/";
  for (const std::string& file : entry.files(mutator)) {
    if (file.ends_with(".class")) {
      if (packageOf(file) != lastPackage) lastPackage = *packages.emplace(packageOf(file)).first;
    } else if (file.starts_with("META-INF/maven/") && fileNameIn(file).starts_with("pom.")) {
      artifacts.emplace(fileNameIn(packageOf(file)));
    } else if (file.starts_with(kServiceFilesFolder) && !file.ends_with('/')) {
      const Bytes content = entry.read(mutator, file).value_or(Bytes());
      for (const std::string_view line : splitAtAny(content.text(), "\r\n")) {
        const std::string_view provider = trimmed(line.substr(0, line.find('#')));
        if (!provider.empty())
          services[internalName(fileNameIn(file))].push_back({entry.loader, internalName(provider)});
      }
    }
  }
  const Module* module = entry.path.module;
  if (module == nullptr || module->isSystem() || module->declaration() == nullptr) return;
  artifacts.insert(module->name());
  for (const ModuleProvides& offer : module->declaration()->provides) {
    for (const std::string_view provider : offer.providers) {
      services[std::string(offer.service)].push_back({entry.loader, std::string(provider)});
    }
  }
}

const PathCatalog::Contents& PathCatalog::contents(Mutator& mutator) {
  if (!contents_) {
    contents_.emplace(Contents{});
    for (const CatalogEntry& entry : entries_) contents_->add(mutator, entry);
  }
  return *contents_;
}

bool PathCatalog::hasPackageOf(Mutator& mutator, std::string_view className) {
  const std::string path = slashed(className);
  return contents(mutator).packages.contains(packageOf(path));
}

bool PathCatalog::hasArtifact(Mutator& mutator, const std::string& name) {
  return contents(mutator).artifacts.contains(name);
}

const PathCatalog::Services& PathCatalog::services(Mutator& mutator) { return contents(mutator).services; }

std::string_view versionInName(std::string_view location) {
  std::string_view name = fileNameIn(location);
  if (!endsIgnoringCase(name, ".jar") && !endsIgnoringCase(name, ".war")) return {};
  name = name.substr(0, name.rfind('.'));
  for (std::size_t dash = name.find('-'); dash != std::string_view::npos; dash = name.find('-', dash + 1)) {
    if (dash + 1 < name.size() && isAsciiDigit(name[dash + 1])) return name.substr(dash + 1);
  }
  return {};
}

std::string withoutVersion(std::string_view location) {
  const std::string_view version = versionInName(location);
  if (version.empty()) return std::string(location);
  std::string plain;
  for (const std::string_view step : splitAtAny(location.substr(0, location.rfind(version)), "/")) {
    plain += concat(step == version ? "*" : step, '/');
  }
  plain.back() = '*';
  return concat(plain, location.substr(location.rfind('.')));
}

}  // namespace classload::vm
