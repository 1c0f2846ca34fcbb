#pragma once

#include <atomic>
#include <string_view>

#include "base/opaque_pointer.hpp"

namespace classload::vm {

struct ClassOrigin;

/// A run-time package: a name within one defining loader (JVMS 5.3). It lives in that loader's arena.
struct Package {
  std::string_view name;
  /// See moduleOf() in loader/modules.hpp.
  OpaquePointer module;
  /// The origin of the first class that was defined in it, whose manifest gives its seal and versions; else null.
  std::atomic<const ClassOrigin*> firstOrigin{nullptr};
  /// Caches the fact that the package's module exports it to all modules.
  std::atomic<bool> knownPublic{false};
};

}  // namespace classload::vm
