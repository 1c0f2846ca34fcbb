#include "jdk/io/plugin_files.hpp"

#include <algorithm>

#include "jdk/boot/start_up.hpp"
#include "jdk/io/open_files.hpp"
#include "jdk/memory/unsafe_ranges.hpp"
#include "jdk/plugins/clean_up.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/strings.hpp"
#include "runtime/threads.hpp"

namespace classload::vm {
namespace {

/// For one step. The plug-in's own code may run in it, and a thread that has not ended may hold a lock that it needs.
constexpr std::chrono::milliseconds kTimeForStream{500};

void closeZipFiles(Thread& thread, const CleanUp& cleanUp, std::vector<std::string>& closed) {
  for (Ref zipFile : OpenFiles::of(thread).zipOwners.takeAllOf(thread, cleanUp.plugin()->loaderId)) {
    if (getField<bool>(thread, zipFile, "closeRequested")) continue;
    cleanUp.attempt(Clock::now() + kTimeForStream, [&](Thread& /*same*/) {
      const RuntimeClass& type = initializedBootClass(thread, "java/util/zip/ZipFile");
      closed.push_back("the file " + toUtf8(call<Ref>(thread, methodOf(type, "getName"), zipFile)));
      call(thread, methodOf(type, "close"), zipFile);
    });
  }
}

}  // namespace

void grantFilesTo(Thread& thread, Loader& root) {
  OpenFiles::of(thread).guard().addPlugin(thread, root);
  Network::of(thread).guard.addPlugin(thread, *root.plugin());
}

std::vector<std::string> closeFilesOf(Thread& thread, PluginState& plugin) {
  const LocalScope scope(thread);
  OpenFiles& files = OpenFiles::of(thread);
  StandardStreams& streams = StartUp::of(thread).streams;
  std::vector<std::string> closed;
  const CleanUp cleanUp(thread.world().get<Threads>().threadRegistry(), &plugin);
  for (Ref stream : streams.outputsOf(thread, plugin)) {
    cleanUp.attempt(Clock::now() + kTimeForStream,
                    [&](Thread& same) { callVirtual<void>(same, stream, "flush", "()V"); });
  }
  closeZipFiles(thread, cleanUp, closed);
  cleanUp.attempt(Clock::now() + kTimeForStream, [&](Thread& same) { forgetConnectionsOf(same, plugin); });
  plugin.isSilenced = true;
  streams.removePlugin(plugin);
  files.closeAllOf(thread, plugin, closed);
  for (const std::int64_t block : Jdk::of(thread).unsafeRanges().forgetHolder(plugin.loaderId)) {
    Jdk::of(thread).unsafeRanges().forgetBlock(block);
    Jdk::of(thread).nativeMemory().remove(thread, block);
  }

  std::ranges::sort(closed);
  for (std::string& each : closed) each = concat("closed ", each);
  return closed;
}

}  // namespace classload::vm
