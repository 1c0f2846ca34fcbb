#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "heap/tracer.hpp"
#include "jni/java_vm.hpp"
#include "model/loader.hpp"
#include "os/libraries/shared_library.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// The libraries of one Runtime. Each belongs to one loader, and is unloaded with it (JVMS 5.6). Thread-safe.
class Libraries {
 public:
  explicit Libraries(JniRuntime& runtime) : runtime_(runtime) {}

  /// Loads the file at the canonical `path` and runs its JNI_OnLoad, unless `loader` has it already.
  void load(Thread& thread, Loader& loader, const std::string& path);
  /// A symbol of one of the libraries of `loader`, or null.
  void* find(Thread& thread, const Loader& loader, const std::string& symbol);

  // The callers of these two are running.
  /// Null if the library has been unloaded.
  Loader* loaderOf(const JavaVM& machine);
  /// That of a library of `loader`, or else any that this Runtime has given out. `loader` may be null.
  JavaVM* javaVmFor(const Loader* loader);

  void dropUnreached(const Tracer& tracer);
  /// Unloads the libraries whose loaders have gone.
  void unloadOrphans(Thread& thread);
  /// For a Runtime that has closed.
  void unloadAll();

 private:
  struct Library {
    LibraryVm* machine;
    /// Null once it has gone.
    Loader* loader;
    std::shared_ptr<os::SharedLibrary> file;
  };

  /// False if `loader` has the file already.
  bool claim(Thread& thread, Loader& loader, LibraryVm& machine, const std::string& path);
  void initialize(Thread& thread, const Library& library, const std::string& path);
  bool isHeldByStoppedPlugin(const LibraryVm& machine);
  void close(Library library);

  JniRuntime& runtime_;
  std::mutex mutex_;
  /// The oldest first.
  std::vector<Library> libraries_;
  LibraryVm* latestVm_ = nullptr;
};

}  // namespace classload::vm
