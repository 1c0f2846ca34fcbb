#pragma once

#include <string>

#include "model/runtime_class.hpp"
#include "source/path/path_element.hpp"

namespace classload::vm {

/// Where a class's bytes came from. Every class has one; an array class has that of its elements.
struct ClassOrigin {
  /// For people: "lib/a.jar" or "jrt:/java.base". May be empty.
  std::string location{};
  /// The code source; empty if there is none.
  std::string url{};
  /// Null unless the class was found on a SearchPath.
  PathElementPtr element{};
  /// The java.security.ProtectionDomain that Java code gave, or null. The class keeps it alive.
  Ref protectionDomain = nullptr;
  /// For a hidden class, a class of the same run-time package whose nest it joins. Null for other classes.
  RuntimeClass* nestmate = nullptr;
  /// Whether this is the class library itself: the JDK's image, JDK 8's own jars or the built-in core.
  bool isClassLibrary = false;
  SignerList signers{};
  /// Gives a package its versions and its seal. May be null.
  std::shared_ptr<const Manifest> manifest{};
  /// For a class that a host's loader has read from a source: that source's location, whatever `location` shows.
  std::string sourceLocation{};
  /// Whether a transformer has replaced the bytes that were found there.
  bool isTransformed = false;
};

}  // namespace classload::vm
