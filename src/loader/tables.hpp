#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "base/name_table.hpp"
#include "loader/loading_lock.hpp"
#include "loader/modules.hpp"
#include "loader/transformers.hpp"

namespace classload::vm {

struct PathElement;

struct RefusedName {
  std::string_view name;
};

/// What loading keeps for each Loader.
struct LoaderTables {
  LoaderTables(World& world, Loader& loader, std::unique_ptr<LoaderDelegate> behaviour)
      : world(world), delegate(std::move(behaviour)), unnamedModule(loader, {}, false, nullptr) {}

  World& world;
  std::unique_ptr<LoaderDelegate> delegate;
  NameTable<Package> packages;
  NameTable<RefusedName> tooDeep;
  LoadsUnderWay loads;
  Transformers transformers;
  std::atomic<std::size_t> definedCount{0};
  /// See jdk/lang/host_class.hpp. Null until it is needed.
  std::atomic<RuntimeClass*> hostClass{nullptr};

  Module unnamedModule;
  std::atomic<std::uint32_t> modulesMade{0};

  std::mutex mutex;
  std::vector<std::unique_ptr<Module>> namedModules;
  /// By element and SignerList::identity().
  std::map<std::pair<const PathElement*, const void*>, const ClassOrigin*> origins;
};

inline LoaderTables& tablesOf(const Loader& loader) { return loader.tables<LoaderTables>(); }

}  // namespace classload::vm
