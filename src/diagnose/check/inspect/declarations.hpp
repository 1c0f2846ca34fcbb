#pragma once

#include "diagnose/check/inspect/class_lookup.hpp"

namespace classload::vm {

/// Finds what reflection would fail on in the declarations of `type`: its members' types, its generic signatures, its
/// annotations, and the classes around and within it.
void inspectDeclarations(const Inspector& inspector, const RuntimeClass& type);

/// The members that one call of reflection lists. HotSpot loads the types of them all, though one may be wanted.
enum class Members : std::uint8_t { Fields, Methods, PublicMethods, Constructors, PublicConstructors };

/// Adds an error at `use` for each type of those members of `owner` that does not load. `reflector` is who lists them:
/// "the launcher".
void requireTypesOf(const Inspector& inspector, const RuntimeClass& owner, Members members, const Use& use,
                    std::string_view reflector);

/// Adds an error for each type that the `java` launcher fails to load while it looks for the `main` method of `type`.
void inspectMainClass(const Inspector& inspector, const RuntimeClass& type);

}  // namespace classload::vm
