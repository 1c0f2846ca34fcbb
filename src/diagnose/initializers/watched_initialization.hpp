#pragma once

#include <classload/statics.hpp>

namespace classload::vm {

struct WatchedInitialization {
  std::vector<InitializationStep> order;
  /// A limit or an exit comes as a JavaException too, of the type "LimitExceeded" or "ExitRequested".
  std::optional<JavaException> failure;
  /// The classes that failed because of it, the first to fail first.
  std::vector<std::string> failedClasses;
};

/// Initializes `type` as a call of its own from the host, so that it gets the full limits.
WatchedInitialization initializeAndWatch(const Class& type);

}  // namespace classload::vm
