#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "base/text.hpp"
#include "heap/tracer.hpp"
#include "loader/loader_delegate.hpp"

namespace classload::vm {

/// Loader constraints (JVMS 5.3.4): which loaders must mean the same class by a name. Thread-safe.
class LoaderConstraints {
 public:
  /// Two classes of one name, where there may be only one.
  struct Conflict {
    const RuntimeClass& first;
    const RuntimeClass& second;
  };

  /// Whether loaders could disagree on a type in this field or method descriptor. They cannot on "java/...", which
  /// only the JDK's loaders define.
  static bool concerns(std::string_view descriptor);

  /// Adds a constraint that both loaders agree on each class in `descriptor`. If they already disagree, it returns the
  /// conflict. `describeMember` gives text for the error of a later violation.
  std::optional<Conflict> tie(Loader& first, Loader& second, std::string_view descriptor,
                              FunctionRef<std::string()> describeMember);

  /// Throws LinkageError if a constraint requires the loader of `candidate` to use a different class for that name.
  void checkNewClass(const RuntimeClass& candidate);
  /// Enters `type` in the table of `loader`, unless the name is taken there. Returns the class that has the name.
  /// Throws LinkageError if a constraint demands another.
  RuntimeClass& record(Loader& loader, RuntimeClass& type);

  /// The lines of a violation's account: where each copy came from, and what tied the loaders.
  static std::string describe(const Conflict& conflict, std::string_view member);

  /// The world is stopped.
  void dropUnreached(const Tracer& tracer);
  /// The number of constraints. Each is a class name and a group of loaders that must agree on it.
  std::size_t size();

 private:
  struct Member {
    Loader* loader;
    std::string tiedBy;
  };
  struct Group {
    std::vector<Member> members;
    /// Null until one of the loaders has recorded the name.
    const RuntimeClass* type = nullptr;

    const Member* find(const Loader& loader) const;
  };
  using Groups = std::vector<Group>;

  /// A name's constraints and its entries in the loaders' tables change under one lock.
  struct alignas(64) Shard {
    std::mutex mutex;
    std::unordered_map<std::string, Groups, TextHash, std::equal_to<>> byName;
  };

  Shard& shardOf(std::string_view name) { return shards_[hashText(name) % shards_.size()]; }
  static Group* groupOf(Groups& groups, const Loader& loader);
  std::optional<Conflict> tieName(Loader& first, Loader& second, std::string_view name,
                                  FunctionRef<std::string()> describeMember);

  std::array<Shard, 16> shards_;
};

}  // namespace classload::vm
