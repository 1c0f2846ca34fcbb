#pragma once

#include <classload/runtime.hpp>

#include "jdk/vm_flags.hpp"

namespace classload::vm {

/// The command's way to make a Runtime.
struct RuntimeWithFlags {
  /// Throws as Runtime's constructor does.
  static Runtime make(Runtime::Options options, const VmFlags& flags) { return {std::move(options), flags}; }
};

}  // namespace classload::vm
