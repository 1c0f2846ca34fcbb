#include "loader/derivation.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/text.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/class_access.hpp"
#include "loader/loading.hpp"
#include "loader/modules.hpp"

namespace classload::vm {
namespace {

bool permits(const RuntimeClass& supertype, const RuntimeClass& made) {
  if (!supertype.file.outline().isSealed) return true;
  if (&moduleOf(supertype) != &moduleOf(made)) return false;
  if (!made.flags.isPublic() && !inSameRuntimePackage(supertype, made)) return false;
  const auto permitted = supertype.file.keepWhole().permittedSubclasses().value_or(std::vector<std::uint16_t>());
  return std::any_of(permitted.begin(), permitted.end(), [&](std::uint16_t index) {
    return made.name == supertype.file.keepWhole().pool.className(index);
  });
}

void checkAccess(const RuntimeClass& supertype, const RuntimeClass& made) {
  const ClassAccess access = accessTo(supertype, made);
  if (access == ClassAccess::Allowed) return;
  if (access != ClassAccess::NotPublic) {
    refuseModuleAccess(access, supertype, made,
                       supertype.isInterface() ? "superinterface check failed: " : "superclass access check failed: ");
  }
  const std::string_view superclass = supertype.flags.isAbstract() ? "abstract superclass" : "superclass";
  throw IllegalAccessError(concat("class ", made.binaryName(), " cannot access its ",
                                  supertype.isInterface() ? "superinterface" : superclass, ' ', supertype.binaryName(),
                                  " (", describePlaces(made, supertype), ')'));
}

/// A reflection accessor passes every access check, so only the JDK may make one.
void checkReflectionAccessor(const RuntimeClass& made) {
  const Loader& loader = made.loader();
  if (!isReflectionAccessor(made) || loader.isBootstrap()) return;
  const RuntimeClass* maker = loader.object() != nullptr ? &loader.object()->type() : nullptr;
  if (maker != nullptr && maker->isJdkCode && maker->name == "jdk/internal/reflect/DelegatingClassLoader") return;
  throw IllegalAccessError(concat("class ", made.binaryName(), " loaded by ", describeLoader(loader),
                                  " cannot access jdk/internal/reflect superclass ", made.superclass->binaryName()));
}

[[noreturn]] void refuseSupertype(const RuntimeClass& made, std::string_view how, const RuntimeClass& supertype) {
  throw IncompatibleClassChangeError(
      concat("class ", made.binaryName(), " cannot ", how, ' ', supertype.binaryName()),
      concat("  subtype    ", describeWithOrigin(made), "\n  supertype  ", describeWithOrigin(supertype)));
}

/// Finds the methods of a class that has no tables yet.
class DeclaredMethods {
 public:
  explicit DeclaredMethods(std::span<const MethodInfo> methods) : methods_(methods) {}

  const MethodInfo* findLike(const MethodInfo& other) {
    if (++steps_ > kStepsWithoutIndex) return findInIndex(other);
    for (const MethodInfo& own : methods_) {
      if (own.fingerprint != other.fingerprint) continue;
      if (++steps_ > kStepsWithoutIndex) return findInIndex(other);
      if (areAlike(own, other)) return &own;
    }
    return nullptr;
  }

 private:
  /// Searches and comparisons of text. Most classes inherit only the final methods of Object.
  static constexpr std::size_t kStepsWithoutIndex = 128;

  static bool areAlike(const MethodInfo& one, const MethodInfo& other) {
    return one.name == other.name && one.descriptor == other.descriptor;
  }

  const MethodInfo* findInIndex(const MethodInfo& other) {
    if (index_.empty()) {
      for (const MethodInfo& own : methods_) {
        fingerprints_.insert(own.fingerprint);
        index_.emplace(keyOf(own), &own);
      }
    }
    if (!fingerprints_.contains(other.fingerprint)) return nullptr;
    for (auto [at, end] = index_.equal_range(keyOf(other)); at != end; ++at) {
      if (areAlike(*at->second, other)) return at->second;
    }
    return nullptr;
  }

  std::size_t keyOf(const MethodInfo& method) { return hashOf(method.name) * 31 + hashOf(method.descriptor); }

  /// Thousands of methods may share one long constant, so each is hashed once.
  std::size_t hashOf(Symbol symbol) {
    const auto [known, isNew] = hashes_.try_emplace(symbol.stored());
    if (isNew) known->second = hashTextSecretly(symbol, this);
    return known->second;
  }

  std::span<const MethodInfo> methods_;
  std::size_t steps_ = 0;
  std::unordered_set<std::uint32_t> fingerprints_;
  std::unordered_multimap<std::size_t, const MethodInfo*> index_;
  std::unordered_map<const std::uint8_t*, std::size_t> hashes_;
};

void checkFinalMethods(const RuntimeClass& made, DeclaredMethods& declared, const RuntimeClass& ancestor) {
  for (const MethodInfo& inherited : ancestor.file.outline().methods) {
    if (!inherited.flags.isFinal() || inherited.flags.has(acc::kPrivate | acc::kStatic)) continue;
    if (!inherited.flags.has(acc::kPublic | acc::kProtected) && !inSameRuntimePackage(ancestor, made)) continue;
    const MethodInfo* own = declared.findLike(inherited);
    if (own == nullptr || own->flags.has(acc::kPrivate | acc::kStatic)) continue;
    throw IncompatibleClassChangeError(concat("class ", made.binaryName(), " overrides final method ",
                                              ancestor.binaryName(), '.', modifiedToUtf8(inherited.name),
                                              modifiedToUtf8(inherited.descriptor)));
  }
}

}  // namespace

Supertypes loadSupertypes(Mutator& mutator, Loader& loader, const ClassFile& file, std::string_view location) {
  const auto describeUser = [&] { return describeWithOrigin(binaryName(file.name()), loader, location); };
  Supertypes loaded;
  loaded.interfaces.reserve(file.interfaces.size());
  for (const std::uint16_t index : file.interfaces) {
    RuntimeClass& direct = loadNeededClass(mutator, loader, file.pool.className(index), describeUser);
    if (!direct.isInterface()) {
      throw IncompatibleClassChangeError(concat("class ", binaryName(file.name()), " can not implement ",
                                                direct.binaryName(), ", because it is not an interface (",
                                                describePlace(direct), ')'));
    }
    loaded.interfaces.push_back(&direct);
  }
  if (file.superClass == 0) return loaded;

  loaded.superclass = &loadNeededClass(mutator, loader, file.pool.className(file.superClass), describeUser);
  if (loaded.superclass->isInterface()) {
    throw IncompatibleClassChangeError(concat("class ", binaryName(file.name()), " has interface ",
                                              loaded.superclass->binaryName(), " as super class"));
  }
  return loaded;
}

void checkSupertypes(const RuntimeClass& made, const ClassOutline& file) {
  if (const RuntimeClass* superclass = made.superclass) {
    if (superclass->flags.isFinal()) refuseSupertype(made, "inherit from final class", *superclass);
    if (!permits(*superclass, made)) refuseSupertype(made, "inherit from sealed class", *superclass);
    checkReflectionAccessor(made);
    checkAccess(*superclass, made);
  }
  for (auto direct = made.interfaces.rbegin(); direct != made.interfaces.rend(); ++direct) {
    if (!permits(**direct, made)) {
      refuseSupertype(made, made.isInterface() ? "extend sealed interface" : "implement sealed interface", **direct);
    }
    checkAccess(**direct, made);
  }
  DeclaredMethods declared(file.methods);
  for (const RuntimeClass* ancestor = made.superclass; ancestor != nullptr; ancestor = ancestor->superclass) {
    checkFinalMethods(made, declared, *ancestor);
  }
}

}  // namespace classload::vm
