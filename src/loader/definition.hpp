#pragma once

#include <optional>

#include "loader/loader_delegate.hpp"
#include "model/class_origin.hpp"
#include "source/file_content.hpp"

namespace classload::vm {

enum class Visibility : std::uint8_t {
  Registered,
  Hidden,        // in no loader's table, and unloaded as soon as nothing refers to it
  HiddenStrong,  // lives as long as its loader
};

struct Definition {
  /// The internal name that the class must have, if the caller knows it. A hidden class takes this name, whatever its
  /// file says.
  std::optional<std::string_view> name{};
  Bytes bytes{};
  ClassOrigin origin{};
  Visibility visibility = Visibility::Registered;
  /// See RuntimeClass::isJdkCode.
  bool isJdkCode = false;
  /// Whether to check the package's seal and signers. Java code does that before it gets here.
  bool checksPackage = false;
};

/// Derives a class from its bytes (JVMS 5.3.5), loading its supertypes, and records it. It is kept until the LocalScope
/// ends. Throws a LinkageError, or SecurityException for "java/..." from a loader that is not the JDK's.
RuntimeClass& defineClass(Mutator& mutator, Loader& loader, Definition definition);

/// As defineClass(), for a loader's own search: if the class has been defined meanwhile, that one is the answer.
/// `origin` must live as long as the loader.
RuntimeClass& defineFoundClass(Mutator& mutator, Loader& loader, std::string_view name, FileContent content,
                               const ClassOrigin& origin);

}  // namespace classload::vm
