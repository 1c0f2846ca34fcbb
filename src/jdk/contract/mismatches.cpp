#include "jdk/contract/mismatches.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "loader/loaders.hpp"
#include "loader/loading.hpp"

namespace classload::vm {
namespace {

/// Null if the library has no such class, as when jlink has left its module out.
const RuntimeClass* findLibraryClass(Mutator& mutator, std::string_view name) {
  SearchTrail trail;
  const Loaders& loaders = mutator.world().get<Loaders>();
  const bool isPlatforms = name.starts_with("java/sql/") || name.starts_with("jdk/nio/zipfs/");
  return tryLoadClass(mutator, isPlatforms ? loaders.platform() : loaders.bootstrap(), name, trail);
}

std::string qualifiedName(std::string_view className, std::string_view member) {
  std::string name(className);
  std::ranges::replace(name, '/', '.');
  return concat(name, '.', member);
}

std::string describeMember(std::string_view className, const JdkMember& member) {
  const std::string name = qualifiedName(className, member.name);
  return concat(member.isStatic ? "the static " : "the ", member.isMethod()
                                                              ? concat("method ", name, member.descriptor)
                                                              : concat("field ", name, " (", member.descriptor, ')'));
}

std::string describeBinding(std::string_view className, const NativeTable::Entry& entry) {
  const std::string name = qualifiedName(className, entry.method);
  switch (entry.native.role) {
    case Native::Role::Patch: return concat("the patched method ", name);
    case Native::Role::Shortcut: return concat("the method ", name, " with a shortcut");
    default: return concat("the native method ", name);
  }
}

bool declaresExactly(const RuntimeClass& type, const JdkMember& member) {
  const auto matches = [&](const auto* found) { return found && found->flags().isStatic() == member.isStatic; };
  return member.isMethod() ? matches(type.findMethod(member.name, member.descriptor))
                           : matches(type.findField(member.name, member.descriptor));
}

/// Whether a look-up by name finds a member that no declaration describes. C++ would then use the wrong types.
bool hasChangedType(const RuntimeClass& type, const Contract::Class& declared, const JdkMember& member) {
  const bool hasName = member.isMethod() ? type.findMethod(member.name) != nullptr  //
                                         : type.findField(member.name) != nullptr;
  return hasName && std::ranges::none_of(declared.members, [&](const JdkMember& other) {
           return other.name == member.name && declaresExactly(type, other);
         });
}

bool hasRoleOf(const NativeTable::Entry& entry, const RuntimeMethod& method) {
  return entry.native.role == Native::Role::Shortcut ||
         (entry.native.role == Native::Role::Native) == method.flags().isNative();
}

class Comparison {
 public:
  Comparison(Mutator& mutator, int version) : mutator_(mutator), version_(version) {}

  void compareMembers(const Contract::Class& declared) {
    const RuntimeClass* type = findLibraryClass(mutator_, declared.name);
    for (const JdkMember& member : declared.members) {
      if (type != nullptr && declaresExactly(*type, member)) {
        if (!member.versions.mayHave(version_)) add(describeMember(declared.name, member), kUnexpected, false);
      } else if (member.versions.has(version_)) {
        const bool hasChanged = type != nullptr && hasChangedType(*type, declared, member);
        add(describeMember(declared.name, member), hasChanged ? "has another type" : "is missing",
            hasChanged || (declared.isEssential && !member.isOptional));
      }
    }
  }

  void compareBindings(std::string_view className, const NativeTable::ClassBindings& bindings, bool isEssential) {
    const RuntimeClass* type = findLibraryClass(mutator_, className);
    const std::span<RuntimeMethod> methods = type != nullptr ? type->methods : std::span<RuntimeMethod>();
    for (const NativeTable::Entry& entry : bindings.entries) {
      bool isBound = false;
      bool isAsDeclared = false;
      for (const RuntimeMethod& method : methods) {
        if (!entry.binds(method)) continue;
        isBound = true;
        isAsDeclared |= hasRoleOf(entry, method) && !isHidden(bindings, entry, method);
        if (!hasRoleOf(entry, method) && !hasEntryInRole(bindings, method)) {
          add(describeBinding(className, entry), method.flags().isNative() ? "is native" : "has bytecode", false);
        }
      }
      if (isAsDeclared && !entry.versions.mayHave(version_)) add(describeBinding(className, entry), kUnexpected, false);
      // A native that is gone is never called. A patch that is gone may let the JDK do what the patch prevents.
      if (!isAsDeclared && entry.versions.has(version_)) {
        add(describeBinding(className, entry), "is missing",
            !isBound && isEssential && entry.native.role == Native::Role::Patch);
      }
    }
    for (const FieldLayout& layout : bindings.shortcutLayout) {
      if (!layout.holds(mutator_)) {
        add(concat("the field ", qualifiedName(layout.className, layout.name)), "does not fit a shortcut", false);
      }
    }
  }

  std::vector<Mismatch> take() { return std::move(found_); }

 private:
  static constexpr std::string_view kUnexpected = "exists, but is not declared for this version";

  /// Whether an earlier entry wins in the place of `entry`.
  static bool isHidden(const NativeTable::ClassBindings& bindings, const NativeTable::Entry& entry,
                       const RuntimeMethod& method) {
    return std::any_of(bindings.entries.data(), &entry, [&](const NativeTable::Entry& earlier) {
      return earlier.native.role == entry.native.role && earlier.binds(method);
    });
  }

  static bool hasEntryInRole(const NativeTable::ClassBindings& bindings, const RuntimeMethod& method) {
    return std::ranges::any_of(bindings.entries, [&](const NativeTable::Entry& entry) {
      return entry.native.role != Native::Role::Shortcut && entry.binds(method) && hasRoleOf(entry, method);
    });
  }

  void add(std::string_view subject, std::string_view fault, bool isFatal) {
    found_.push_back({concat(subject, ' ', fault), isFatal});
  }

  Mutator& mutator_;
  int version_;
  std::vector<Mismatch> found_;
};

}  // namespace

std::vector<Mismatch> findMismatches(Mutator& mutator, const Contract& declared, const NativeTable& natives,
                                     int version) {
  Comparison comparison(mutator, version);
  for (const Contract::Class& each : declared.classes()) comparison.compareMembers(each);
  for (const auto& [className, bindings] : natives.classes()) {
    // Our own classes are assembled when first needed, and no JDK can change them.
    if (className.starts_with("classload/") &&
        mutator.world().get<Loaders>().bootstrap().findLoaded(className) == nullptr) {
      continue;
    }
    const auto listed = std::ranges::find(declared.classes(), className, &Contract::Class::name);
    comparison.compareBindings(className, bindings, listed != declared.classes().end() && listed->isEssential);
  }
  return comparison.take();
}

}  // namespace classload::vm
