#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "base/name_table.hpp"
#include "loader/loading_lock.hpp"
#include "loader/modules.hpp"

namespace classload::vm {

struct PathElement;

struct RefusedName {
  std::string_view name;
};

struct Loader::Tables {
  Tables(World& world, Loader& loader) : world(world), unnamedModule(loader, {}, false, nullptr) {}

  World& world;
  /// Those that it has defined or initiated. LoaderConstraints::record() adds them.
  NameTable<RuntimeClass> classes;
  NameTable<Package> packages;
  NameTable<RefusedName> tooDeep;
  LoadsUnderWay loads;
  std::atomic<std::size_t> definedCount{0};

  Module unnamedModule;
  std::atomic<std::uint32_t> modulesMade{0};

  std::mutex mutex;
  std::vector<std::unique_ptr<Module>> namedModules;
  std::map<std::pair<const PathElement*, std::string>, const ClassOrigin*> origins;
};

}  // namespace classload::vm
