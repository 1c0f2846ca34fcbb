#include "loader/constraints.hpp"

#include <algorithm>

#include "loader/class_access.hpp"
#include "loader/error_facts.hpp"
#include "loader/tables.hpp"

namespace classload::vm {
namespace {

/// Takes the next class name outside "java/" off the front of a descriptor; empty if there is none.
std::string_view takeDisputableName(std::string_view& descriptor) {
  for (std::size_t start = descriptor.find('L'); start != std::string_view::npos; start = descriptor.find('L')) {
    const std::size_t end = descriptor.find(';', start);
    const std::string_view name = descriptor.substr(start + 1, end - start - 1);
    descriptor.remove_prefix(end == std::string_view::npos ? descriptor.size() : end + 1);
    if (!name.starts_with("java/")) return name;
  }
  return {};
}

[[noreturn]] void refuseLoad(const Loader& loader, const LoaderConstraints::Conflict& conflict,
                             std::string_view member) {
  const auto& [earlier, wanted] = conflict;
  const LinkageError error(
      concat("loader constraint violation: loader ", describeLoader(loader), " wants to load ", kindOf(wanted), ' ',
             wanted.binaryName(), ". A different ", kindOf(earlier), " with the same name was previously loaded by ",
             describeLoader(earlier.loader()), ". (", describePlaceWithParent(earlier), ')'),
      LoaderConstraints::describe(conflict, member));
  throwWithFacts(error, {ErrorFacts::Kind::LoaderConstraint, wanted.binaryName()});
}

}  // namespace

bool LoaderConstraints::concerns(std::string_view descriptor) { return !takeDisputableName(descriptor).empty(); }

std::string LoaderConstraints::describe(const Conflict& conflict, std::string_view member) {
  return concat("  one copy   ", describeWithOrigin(conflict.first), "\n  the other  ",
                describeWithOrigin(conflict.second), "\n  tied by    ", member);
}

const LoaderConstraints::Member* LoaderConstraints::Group::find(const Loader& loader) const {
  const auto found =
      std::find_if(members.begin(), members.end(), [&](const Member& it) { return it.loader == &loader; });
  return found != members.end() ? &*found : nullptr;
}

LoaderConstraints::Group* LoaderConstraints::groupOf(Groups& groups, const Loader& loader) {
  for (Group& group : groups) {
    if (group.find(loader) != nullptr) return &group;
  }
  return nullptr;
}

std::optional<LoaderConstraints::Conflict> LoaderConstraints::tie(Loader& first, Loader& second,
                                                                  std::string_view descriptor,
                                                                  FunctionRef<std::string()> describeMember) {
  if (&first == &second) return std::nullopt;
  for (auto name = takeDisputableName(descriptor); !name.empty(); name = takeDisputableName(descriptor)) {
    if (std::optional<Conflict> conflict = tieName(first, second, name, describeMember)) return conflict;
  }
  return std::nullopt;
}

std::optional<LoaderConstraints::Conflict> LoaderConstraints::tieName(Loader& first, Loader& second,
                                                                      std::string_view name,
                                                                      FunctionRef<std::string()> describeMember) {
  // If both loaders have recorded the name, their classes cannot change, so no constraint has to be stored.
  if (const RuntimeClass* known = first.findLoaded(name); known != nullptr && known == second.findLoaded(name)) {
    return std::nullopt;
  }
  Shard& shard = shardOf(name);
  const std::lock_guard guard(shard.mutex);
  auto entry = shard.byName.find(name);
  Groups& groups = (entry != shard.byName.end() ? entry : shard.byName.emplace(name, Groups()).first)->second;
  Group* firstGroup = groupOf(groups, first);
  Group* secondGroup = groupOf(groups, second);
  if (firstGroup != nullptr && firstGroup == secondGroup) return std::nullopt;

  const RuntimeClass* firstType = firstGroup != nullptr ? firstGroup->type : first.findLoaded(name);
  const RuntimeClass* secondType = secondGroup != nullptr ? secondGroup->type : second.findLoaded(name);
  if (firstType != nullptr && secondType != nullptr && firstType != secondType)
    return Conflict{*firstType, *secondType};

  const std::string member = describeMember();
  Group* joined = firstGroup != nullptr ? firstGroup : secondGroup;
  if (joined == nullptr) joined = &groups.emplace_back();
  joined->type = firstType != nullptr ? firstType : secondType;
  if (firstGroup == nullptr) joined->members.push_back({&first, member});
  if (secondGroup == nullptr) joined->members.push_back({&second, member});
  if (firstGroup != nullptr && secondGroup != nullptr) {
    joined->members.insert(joined->members.end(), secondGroup->members.begin(), secondGroup->members.end());
    groups.erase(groups.begin() + (secondGroup - groups.data()));
  }
  return std::nullopt;
}

void LoaderConstraints::checkNewClass(const RuntimeClass& candidate) {
  const Loader& loader = candidate.loader();
  Shard& shard = shardOf(candidate.name);
  const std::lock_guard guard(shard.mutex);
  const auto entry = shard.byName.find(candidate.name);
  const Group* group = entry != shard.byName.end() ? groupOf(entry->second, loader) : nullptr;
  if (group != nullptr && group->type != nullptr && loader.findLoaded(candidate.name) == nullptr) {
    refuseLoad(loader, {*group->type, candidate}, group->find(loader)->tiedBy);
  }
}

RuntimeClass& LoaderConstraints::record(Loader& loader, RuntimeClass& type) {
  const std::string_view name = type.name;
  Shard& shard = shardOf(name);
  const std::lock_guard guard(shard.mutex);
  const auto entry = shard.byName.find(name);
  if (Group* group = entry != shard.byName.end() ? groupOf(entry->second, loader) : nullptr) {
    if (RuntimeClass* recorded = loader.findLoaded(name)) return *recorded;
    if (group->type != nullptr && group->type != &type) {
      refuseLoad(loader, {*group->type, type}, group->find(loader)->tiedBy);
    }
    group->type = &type;
  }
  loader.space().dependOn(*type.space);
  return loader.record(type);
}

void LoaderConstraints::dropUnreached(const Tracer& tracer) {
  for (Shard& shard : shards_) {
    for (auto& [name, groups] : shard.byName) {
      for (Group& group : groups) {
        std::erase_if(group.members, [&](const Member& member) { return !tracer.isLive(member.loader->space()); });
        if (group.type != nullptr && !tracer.isLive(*group.type->space)) group.type = nullptr;
      }
      std::erase_if(groups, [](const Group& group) { return group.members.size() < 2; });
    }
    std::erase_if(shard.byName, [](const auto& entry) { return entry.second.empty(); });
  }
}

std::size_t LoaderConstraints::size() {
  std::size_t count = 0;
  for (Shard& shard : shards_) {
    const std::lock_guard guard(shard.mutex);
    for (const auto& [name, groups] : shard.byName) count += groups.size();
  }
  return count;
}

}  // namespace classload::vm
