#include "jdk/blocking.hpp"
#include "jdk/boot/properties.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/intrinsics/intrinsics.hpp"
#include "jdk/io/refusals.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "jdk/lang/native_libraries.hpp"
#include "loader/loaders.hpp"
#include "loader/modules.hpp"
#include "model/plugin_state.hpp"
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

using LibraryLoading = void (NativeLibraries::*)(Thread&, Loader&, const std::string&);

void loadLibraryForCaller(Thread& thread, Ref nameString, LibraryLoading load) {
  const RuntimeClass* caller = callerClass(thread, 1);
  // The natives of the JDK's own libraries are in the table, or missing when they are called.
  if (caller != nullptr && moduleOf(*caller).isSystem()) return;
  const std::string name = toUtf8(requireNonNull(nameString));
  const Jdk& jdk = Jdk::of(thread);
  const PluginState* plugin = thread.owningPlugin();
  std::string missing;
  if (!(plugin != nullptr ? plugin->options.permissions : jdk.settings().permissions).nativeLibraries) {
    missing = "the permission nativeLibraries";
    refuseSilently(thread, concat("no permission to load the native library ", name), name);
  }
  if (jdk.nativeLibraries() == nullptr) {
    missing += concat(missing.empty() ? "" : " and ", "the component classload::jni in Options::extensions");
  }
  if (!missing.empty()) throw UnsatisfiedLinkError(concat("cannot load ", name, ": JNI libraries need ", missing));
  Loader& loader = caller != nullptr ? caller->loader() : thread.world().get<Loaders>().system();
  (jdk.nativeLibraries()->*load)(thread, loader, name);
}

template <LibraryLoading kLoad>
void loadLibrary(Thread& thread, Ref name) {
  loadLibraryForCaller(thread, name, kLoad);
}

template <LibraryLoading kLoad>
void loadLibraryOfRuntime(Thread& thread, Ref /*runtime*/, Ref name) {
  loadLibraryForCaller(thread, name, kLoad);
}

std::int32_t availableProcessors(Thread& thread) {
  return static_cast<std::int32_t>(systemCall(thread, &VmFlags::processorCount, Jdk::of(thread).settings().flags));
}

/// Under a host, exit ends the call and nothing else, so no hook runs.
void exit(Thread& thread, const NativeCall& call, Ref /*runtime*/, std::int32_t status) {
  if (StartUp::of(thread).program == nullptr) throw ExitRequested(status);
  call.runBytecode(thread);
}

void halt(Thread& thread, std::int32_t status) { haltProgram(thread, status); }

}  // namespace

void addSystemNatives(NativeTable& natives) {
  natives.add("java/lang/System", {{"registerNatives", native<nothingToDo>},
                                   {"setIn0", native<setStream<StandardStream::In>>},
                                   {"setOut0", native<setStream<StandardStream::Out>>},
                                   {"setErr0", native<setStream<StandardStream::Err>>},
                                   {"currentTimeMillis", leaf<currentTimeMillis>},
                                   {"nanoTime", leaf<nanoTime>},
                                   {"mapLibraryName", native<mapLibraryName>},
                                   {"load", patch<loadLibrary<&NativeLibraries::loadFile>>},
                                   {"loadLibrary", patch<loadLibrary<&NativeLibraries::loadNamed>>}});
  natives.add("jdk/internal/loader/BootLoader", {{"loadLibrary", patch<nothingToDo>}});
  natives.add("java/lang/Runtime", {{"availableProcessors", native<availableProcessors>},
                                    {"load", patch<loadLibraryOfRuntime<&NativeLibraries::loadFile>>},
                                    {"loadLibrary", patch<loadLibraryOfRuntime<&NativeLibraries::loadNamed>>},
                                    {"exit", patch<exit>}});
  addMarkedFilePatches(natives);
  natives.add("java/lang/Shutdown", {{"beforeHalt", native<nothingToDo>},
                                     {"logRuntimeExit", patch<nothingToDo>, since(21)},
                                     {"halt0", native<halt>}});
}

}  // namespace classload::vm
