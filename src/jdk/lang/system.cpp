#include "jdk/blocking.hpp"
#include "jdk/boot/properties.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "loader/loaders.hpp"
#include "loader/modules.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

// System, Runtime and Shutdown.
namespace classload::vm {
namespace {

template <StandardStream kStream>
void setStream(Thread& thread, Ref stream) {
  StartUp::of(thread).streams.replace(thread, kStream, stream);
}

std::int64_t currentTimeMillis(Thread& /*thread*/) {
  using std::chrono::milliseconds;
  return std::chrono::duration_cast<milliseconds>(std::chrono::system_clock::now().time_since_epoch()).count();
}

std::int64_t nanoTime(Thread& /*thread*/) { return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count(); }

Ref mapLibraryName(Thread& thread, Ref name) {
  return newString(thread, concat("lib", toUtf8(requireNonNull(name)), ".so"));
}

/// The natives of the JDK's own libraries are in the table, or missing when they are called.
void loadLibrary(Thread& thread, Ref name) {
  const RuntimeClass* caller = callerClass(thread, 1);
  if (caller != nullptr && moduleOf(*caller).isSystem()) return;
  throw UnsatisfiedLinkError(concat("cannot load ", toUtf8(requireNonNull(name)), ": JNI libraries are not supported"));
}

void loadLibraryOfRuntime(Thread& thread, Ref /*runtime*/, Ref name) { loadLibrary(thread, name); }

std::int32_t availableProcessors(Thread& thread) {
  return static_cast<std::int32_t>(systemCall(thread, &VmFlags::processorCount, Jdk::of(thread).settings().flags));
}

/// Under a host, exit ends the call and nothing else, so no hook runs.
void exit(Thread& thread, const NativeCall& call, Ref /*runtime*/, std::int32_t status) {
  if (!StartUp::of(thread).program) throw ExitRequested(status);
  call.runBytecode(thread);
}

void halt(Thread& thread, std::int32_t status) { haltProgram(thread, status); }

}  // namespace

void addSystemNatives(NativeTable& natives) {
  natives.add("java/lang/System", {{"registerNatives", native<nothingToDo>},
                                   {"setIn0", native<setStream<StandardStream::In>>},
                                   {"setOut0", native<setStream<StandardStream::Out>>},
                                   {"setErr0", native<setStream<StandardStream::Err>>},
                                   {"currentTimeMillis", native<currentTimeMillis>},
                                   {"nanoTime", native<nanoTime>},
                                   {"mapLibraryName", native<mapLibraryName>},
                                   {"load", patch<loadLibrary>},
                                   {"loadLibrary", patch<loadLibrary>}});
  natives.add("jdk/internal/loader/BootLoader", {{"loadLibrary", patch<nothingToDo>}});
  natives.add("java/lang/Runtime", {{"availableProcessors", native<availableProcessors>},
                                    {"load", patch<loadLibraryOfRuntime>},
                                    {"loadLibrary", patch<loadLibraryOfRuntime>},
                                    {"exit", patch<exit>}});
  addMarkedFilePatches(natives);
  natives.add("java/lang/Shutdown", {{"beforeHalt", native<nothingToDo>},
                                     {"logRuntimeExit", patch<nothingToDo>, since(21)},
                                     {"halt0", native<halt>}});
}

}  // namespace classload::vm
