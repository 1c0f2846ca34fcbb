#include "jdk/io/standard_output.hpp"

#include <algorithm>

#include "jdk/jdk.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"

namespace classload::vm {
namespace {

/// Counts as much of `wanted` as `limit` leaves room for, and returns that.
std::size_t takeAllowance(std::atomic<std::uint64_t>& used, std::uint64_t limit, std::size_t wanted) {
  std::uint64_t before = used.load();
  while (true) {
    const std::size_t taken = limit == 0 ? wanted : std::min<std::uint64_t>(wanted, limit - before);
    if (used.compare_exchange_weak(before, before + taken)) return taken;
  }
}

}  // namespace

os::Result StandardOutput::write(Thread& thread, bool isError, std::span<const std::byte> bytes) {
  const JdkSettings& settings = Jdk::of(thread).settings();
  PluginState* plugin = thread.actingPlugin();
  if (bytes.empty() || (plugin != nullptr && plugin->isSilenced)) return std::ssize(bytes);
  const std::size_t asked = plugin != nullptr
                                ? takeAllowance(plugin->outputBytes, plugin->options.limits.outputBytes, bytes.size())
                                : bytes.size();
  const std::size_t count = takeAllowance(written_, settings.outputLimit, asked);
  if (plugin != nullptr) plugin->outputBytes -= asked - count;
  if (count == 0) return -ENOSPC;

  const auto* sink = plugin == nullptr ? nullptr : isError ? &plugin->options.err : &plugin->options.out;
  const bool isOwn = sink != nullptr && *sink;
  if (!isOwn) sink = isError ? &settings.err : &settings.out;
  const auto deliver = [&] {
    const SafeRegion safe(thread);
    if (*sink) (*sink)({reinterpret_cast<const char*>(bytes.data()), count});
  };
  if (!isOwn && *sink && thread.world().get<Loaders>().hasPlugins()) {
    writeInTurn(thread, isError, deliver);
  } else {
    deliver();
  }
  return static_cast<os::Result>(count);
}

/// The lock of a PrintStream lets one thread at a time into a callback. Plug-ins share the Runtime's, but not that
/// lock.
void StandardOutput::writeInTurn(Thread& thread, bool isError, FunctionRef<void()> write) {
  std::atomic<const Thread*>& writer = writers_[isError ? 1 : 0];
  if (writer == &thread) {
    write();
    return;
  }
  const auto takeTurn = [&] {
    const Thread* none = nullptr;
    return writer.compare_exchange_strong(none, &thread);
  };
  const ScopeExit leave([&] {
    const Thread* self = &thread;
    if (writer.compare_exchange_strong(self, nullptr)) thread.wakeAll(&writer);
  });
  if (!takeTurn()) {
    const Contention contention(thread);
    thread.waitUntil(&writer, takeTurn);
  }
  write();
}

}  // namespace classload::vm
