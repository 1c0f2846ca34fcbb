#include "jdk/io/file_quota.hpp"

#include <algorithm>

#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "model/plugin_state.hpp"
#include "os/resources.hpp"

namespace classload::vm {
namespace {

/// What fails there fails for good, and for everyone. java.util.logging starts outside its initializers.
bool isJdkStartingUp(const Thread& thread) {
  constexpr std::string_view kLogManager = "java/util/logging/LogManager";
  return thread.isExemptFromLimits() || isCalledThrough(thread, {{kLogManager, "ensureLogManagerInitialized"},
                                                                 {kLogManager, "initializeGlobalHandlers"}});
}

struct FileTicket {
  FileTicket(std::shared_ptr<std::atomic<std::size_t>> counter, PluginState* plugin)
      : total(std::move(counter)), owner(plugin != nullptr ? plugin->shared_from_this() : nullptr) {}
  FileTicket(const FileTicket&) = delete;
  FileTicket& operator=(const FileTicket&) = delete;
  ~FileTicket() {
    --*total;
    if (owner) --owner->openFiles;
  }

  std::shared_ptr<std::atomic<std::size_t>> total;
  std::shared_ptr<PluginState> owner;
};

}  // namespace

PluginState* ownerOfNewFiles(const Thread& thread) {
  PluginState* owner = thread.owningPlugin();
  return owner != nullptr && !isJdkStartingUp(thread) ? owner : nullptr;
}

std::shared_ptr<const void> FileQuota::takeTicket(const Thread& thread, PluginState* owner) {
  // A quarter of the process's descriptors stay with the host.
  std::size_t limit = os::openFileLimit() / 4 * 3;
  if (const std::size_t given = Jdk::of(thread).settings().openFilesLimit; given != 0) limit = std::min(limit, given);
  auto ticket = std::make_shared<const FileTicket>(total_, owner);
  const std::size_t total = ++*total_;
  if (owner == nullptr) return total <= limit || isJdkStartingUp(thread) ? ticket : nullptr;

  const std::size_t held = owner->openFiles++;
  const std::size_t own = owner->options.limits.openFiles;
  if (total > limit) return nullptr;
  // A plug-in with no tighter limit of its own gets three quarters of what the others have left.
  return (own != 0 && own < limit ? held < own : held <= 3 * (limit - total)) ? ticket : nullptr;
}

}  // namespace classload::vm
