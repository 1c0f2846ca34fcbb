#pragma once

#include "loader/loader_delegate.hpp"

// Which classes a class may use (JVMS 5.4.4), and HotSpot's words for where a class is.
namespace classload::vm {

class Module;

enum class ClassAccess : std::uint8_t { Allowed, NotPublic, ModuleNotRead, NotExported };

/// An array class is as accessible as its elements.
ClassAccess accessTo(const RuntimeClass& target, const RuntimeClass& user);
/// Throws IllegalAccessError unless the access is allowed.
void checkClassAccess(const RuntimeClass& target, const RuntimeClass& user);
/// Throws the IllegalAccessError for ModuleNotRead or NotExported. Its message starts with `prefix`.
[[noreturn]] void refuseModuleAccess(ClassAccess denial, const RuntimeClass& target, const RuntimeClass& user,
                                     std::string_view prefix = {});

inline bool inSameRuntimePackage(const RuntimeClass& one, const RuntimeClass& other) {
  return one.package == other.package;
}

/// Whether --add-reads and --add-exports can name the module. They cannot name one of a layer other than the boot
/// layer.
bool canFlagsName(const Module& module);

/// Whether the JDK's reflection generated it: such a class is not verified, and may use any class and member.
bool isReflectionAccessor(const RuntimeClass& type);

/// HotSpot lets classes older than Java 5, from one jar of a built-in loader, use all of each other: their compilers
/// relied on it.
bool haveRelaxedAccess(const RuntimeClass& one, const RuntimeClass& other);

/// "class", "abstract class" or "interface".
std::string_view kindOf(const RuntimeClass& type);
/// "'app'", or "'plugin' @2a".
std::string describeLoader(const Loader& loader);
/// "a.B is in unnamed module of loader 'app'".
std::string describePlace(const RuntimeClass& type);
/// The same, with ", parent loader 'app'" unless the loader is built in.
std::string describePlaceWithParent(const RuntimeClass& type);
/// "a.B and c.D are in module java.base of loader 'bootstrap'", or the two places with "; " between them.
std::string describePlaces(const RuntimeClass& one, const RuntimeClass& other);
/// For accounts: `a.B (loader "plugin", cart.jar)`.
std::string describeWithOrigin(const RuntimeClass& type);
std::string describeWithOrigin(std::string_view className, const Loader& loader, std::string_view location);

}  // namespace classload::vm
