#pragma once

#include <atomic>
#include <memory>

#include "runtime/thread.hpp"

namespace classload::vm {

/// The plug-in that is charged for what the running code opens, and at whose end that is closed. It may be null.
PluginState* ownerOfNewFiles(const Thread& thread);

/// Counts the descriptors that Java code holds, and keeps them within the limits. Thread-safe.
class FileQuota {
 public:
  /// One descriptor's share of the limits, held until it is dropped. Null if there is none left. `owner` may be null.
  std::shared_ptr<const void> takeTicket(const Thread& thread, PluginState* owner);

 private:
  std::shared_ptr<std::atomic<std::size_t>> total_ = std::make_shared<std::atomic<std::size_t>>(0);
};

}  // namespace classload::vm
