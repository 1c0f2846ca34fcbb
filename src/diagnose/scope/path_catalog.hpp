#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "diagnose/explain/inventory.hpp"

namespace classload::vm {

/// A jar or a folder of a checked loader.
struct CatalogEntry {
  Loader* loader;
  OwnPath path;
  PathElementPtr element;
  Place place;
  bool isProvided = false;

  /// Empty if it cannot be listed.
  std::vector<std::string> files(Mutator& mutator) const;
  /// Binary names.
  std::vector<std::string> classNames(Mutator& mutator) const;
  /// Nullopt if the file is not there, or cannot be read.
  std::optional<Bytes> read(Mutator& mutator, std::string_view file) const;
};

/// The jars and folders of the loaders that are checked, and what is in them. It lists them only when a question needs
/// that. For one thread at a time.
class PathCatalog {
 public:
  /// A class that a jar offers to ServiceLoader.
  struct Provider {
    Loader* loader;
    std::string className;  // internal
  };
  /// By the internal name of the service.
  using Services = std::map<std::string, std::vector<Provider>, std::less<>>;

  void add(Mutator& mutator, Inventory& inventory, Loader& loader);
  /// Marks the entries that `name` stands for as provided, with the jars that they hold or that their manifests add.
  /// Throws Error if there is none.
  void provide(const std::string& name);
  /// Marks every jar that a manifest adds as provided.
  void provideManifestJars();

  const std::deque<CatalogEntry>& entries() const { return entries_; }
  /// The entries with the location `name`, or else those in the file `name`.
  std::vector<const CatalogEntry*> named(const std::string& name) const;
  /// These three give null for what is on no checked path.
  const CatalogEntry* entryAt(const Place& place) const;
  const CatalogEntry* entryOf(Mutator& mutator, const RuntimeClass& type);
  const CatalogEntry* firstWith(Mutator& mutator, const Loader& loader, const std::string& className);

  /// Whether any entry has a class in the package of that binary name.
  bool hasPackageOf(Mutator& mutator, std::string_view className);
  /// Whether an entry is the Maven artifact or the module of that name, going by its file name and its POMs.
  bool hasArtifact(Mutator& mutator, const std::string& name);
  const Services& services(Mutator& mutator);

 private:
  struct Contents {
    std::unordered_set<std::string, TextHash, std::equal_to<>> packages;
    std::unordered_set<std::string> artifacts;
    Services services;

    void add(Mutator& mutator, const CatalogEntry& entry);
  };
  const Contents& contents(Mutator& mutator);

  std::deque<CatalogEntry> entries_;
  std::map<std::pair<std::string, std::string>, const CatalogEntry*> byLoaderAndLocation_;
  std::unordered_map<const PathElement*, const CatalogEntry*> byElement_;
  std::map<const Loader*, std::unordered_map<std::string, const CatalogEntry*>> byClassName_;
  std::optional<Contents> contents_;
};

/// "1.2-jre" for "lib/guava-1.2-jre.jar"; empty if the location is no archive, or its name has no version.
std::string_view versionInName(std::string_view location);
/// `location` with a `*` in place of that version, also where a folder repeats it, as in a Maven repository.
std::string withoutVersion(std::string_view location);

}  // namespace classload::vm
