// Plug-ins share java.util.logging's ConsoleHandler. It formats a record and writes it under a lock, so one plug-in
// could hold up the others. It flushes its buffer in a second step, so one plug-in could get another's record.

#include "jdk/boot/start_up.hpp"
#include "jdk/patches/patches.hpp"
#include "loader/loaders.hpp"
#include "runtime/calls.hpp"
#include "runtime/fields.hpp"
#include "runtime/monitors.hpp"

namespace classload::vm {
namespace {

/// The default configuration needs neither the lock nor the buffer. False for any other.
bool publishDirectly(Thread& thread, Ref handler, Ref record) {
  Ref formatter = getField(thread, handler, "formatter");
  Ref output = getField(thread, handler, "output");
  if (!handler->type().isJdkCode || formatter->type().name != "java/util/logging/SimpleFormatter" ||
      getField(thread, handler, "encoding") != nullptr || !StartUp::of(thread).streams.isRedirected(output)) {
    return false;
  }
  if (!callVirtual<bool>(thread, handler, "isLoggable", {}, record)) return true;
  try {
    Ref text = callVirtual<Ref>(thread, formatter, "format", {}, record);
    callVirtual<void>(thread, output, "writeBytes", {}, callVirtual<Ref>(thread, text, "getBytes", "()[B"));
    callVirtual<void>(thread, output, "flush", "()V");
    return true;
  } catch (const JavaException&) {
    if (thread.isStopping()) throw;
    return false;  // the JDK's code tells the handler's ErrorManager
  }
}

void publishRecord(Thread& thread, const NativeCall& call, Ref handler, Ref record) {
  if (!thread.world().get<Loaders>().hasPlugins()) {
    call.finishInBytecode(thread);
  } else if (!publishDirectly(thread, handler, record)) {
    const MonitorGuard bothSteps(thread, handler);
    call.runBytecode(thread);
  }
}

}  // namespace

void addConsoleLoggingPatches(NativeTable& natives) {
  natives.add("java/util/logging/ConsoleHandler", {{"publish", patch<publishRecord>}});
}

}  // namespace classload::vm
