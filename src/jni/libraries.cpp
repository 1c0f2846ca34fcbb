#include "jni/libraries.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

#include "jni/jni_runtime.hpp"
#include "jni/library_search.hpp"
#include "loader/loaders.hpp"
#include "model/plugin_state.hpp"
#include "runtime/throwables.hpp"

namespace classload::vm {
namespace {

using Phase = LibraryVm::Phase;

/// A thread of another Runtime cannot wake this one, so a wait for it looks again this often.
constexpr std::chrono::milliseconds kClaimInterval{2};

std::shared_ptr<os::SharedLibrary> openLibrary(Thread& thread, const std::string& path) {
  const SafeRegion safe(thread);
  try {
    return std::make_shared<os::SharedLibrary>(path);
  } catch (const std::runtime_error& error) {
    throw UnsatisfiedLinkError(concat(path, ": ", error.what()));
  }
}

void callOnUnload(const os::SharedLibrary& file, JavaVM& machine) {
  if (void* onUnload = file.find("JNI_OnUnload"))
    reinterpret_cast<void (*)(JavaVM*, void*)>(onUnload)(&machine, nullptr);
}

}  // namespace

void Libraries::load(Thread& thread, Loader& loader, const std::string& path) {
  // The natives of the JDK's libraries are the Runtime's own, or missing when they are called.
  if (isJdkLibrary(thread, path)) return;
  LibraryVm& machine = LibraryVm::of(path);
  if (!claim(thread, loader, machine, path)) return;
  Library library{&machine, &loader, nullptr};
  try {
    refuseIfLinkedToJdk(thread, path);
    library.file = openLibrary(thread, path);
    {
      const std::lock_guard guard(mutex_);
      libraries_.push_back(library);
      latestVm_ = &machine;
    }
    initialize(thread, library, path);
  } catch (...) {
    {
      const std::lock_guard guard(mutex_);
      std::erase_if(libraries_, [&](const Library& each) { return each.machine == &machine; });
    }
    // JNI_OnLoad may have registered functions before it failed, and these must stay callable.
    if (library.file) library.file->keepForGood();
    machine.setPhase(Phase::Free);
    throw;
  }
  machine.setPhase(Phase::Loaded);
}

bool Libraries::claim(Thread& thread, Loader& loader, LibraryVm& machine, const std::string& path) {
  const JNIEnv* self = &Environment::of(runtime_);
  for (bool hasCollected = false;;) {
    unloadOrphans(thread);
    const LibraryVm::Owner owner = machine.claim({Phase::Loading, runtime_.shared_from_this(), loader.id(), self});
    if (owner.phase == Phase::Free) return true;
    if (owner.phase != Phase::Loaded && owner.busy != self) {
      thread.waitUntil(
          nullptr, [] { return false; }, Clock::now() + kClaimInterval);
    } else if (owner.runtime.get() == &runtime_ && owner.loaderId == loader.id()) {
      return false;
    } else if (!std::exchange(hasCollected, true) && isHeldByStoppedPlugin(machine)) {
      thread.world().get<Loaders>().collect(thread);
    } else {
      throw UnsatisfiedLinkError(concat("Native Library ", path,
                                        owner.phase == Phase::Loading ? " is being loaded" : " already loaded",
                                        " in another classloader"));
    }
  }
}

bool Libraries::isHeldByStoppedPlugin(const LibraryVm& machine) {
  const Loader* holder = loaderOf(machine);
  return holder != nullptr && holder->plugin() != nullptr && holder->plugin()->hasEnded();
}

void Libraries::initialize(Thread& thread, const Library& library, const std::string& path) {
  jint version = JNI_VERSION_1_1;
  Ref thrown = Environment::of(runtime_).runNative(thread, library.loader, [&] {
    const SafeRegion safe(thread);
    if (void* onLoad = library.file->find("JNI_OnLoad")) {
      version = reinterpret_cast<jint (*)(JavaVM*, void*)>(onLoad)(library.machine, nullptr);
    }
  });
  if (thrown != nullptr) throwObject(thread, thrown);
  if (runtime_.supports(version)) return;
  std::array<char, 16> digits{};
  static_cast<void>(std::snprintf(digits.data(), digits.size(), "0x%08X", static_cast<unsigned>(version)));
  throw UnsatisfiedLinkError(concat("unsupported JNI version ", digits.data(), " required by ", path));
}

void* Libraries::find(Thread& thread, const Loader& loader, const std::string& symbol) {
  std::vector<std::shared_ptr<os::SharedLibrary>> files;
  {
    const std::lock_guard guard(mutex_);
    for (const Library& library : libraries_) {
      if (library.loader == &loader) files.push_back(library.file);
    }
  }
  const SafeRegion safe(thread);  // the system's lock may be held by a library's constructor
  for (const std::shared_ptr<os::SharedLibrary>& file : files) {
    if (void* address = file->find(symbol)) return address;
  }
  return nullptr;
}

Loader* Libraries::loaderOf(const JavaVM& machine) {
  const std::lock_guard guard(mutex_);
  const auto found = std::ranges::find(libraries_, &machine, &Library::machine);
  return found != libraries_.end() ? found->loader : nullptr;
}

JavaVM* Libraries::javaVmFor(const Loader* loader) {
  const std::lock_guard guard(mutex_);
  const auto found = std::ranges::find(libraries_, loader, &Library::loader);
  return found != libraries_.end() ? found->machine : latestVm_;
}

void Libraries::dropUnreached(const Tracer& tracer) {
  const std::lock_guard guard(mutex_);
  for (Library& library : libraries_) {
    if (library.loader == nullptr || tracer.isLive(library.loader->space())) continue;
    library.loader = nullptr;
    library.machine->setPhase(Phase::Unloading);
  }
}

void Libraries::unloadOrphans(Thread& thread) {
  while (true) {
    std::unique_lock guard(mutex_);
    const auto orphan = std::ranges::find(libraries_.rbegin(), libraries_.rend(), nullptr, &Library::loader);
    if (orphan == libraries_.rend()) return;
    Library library = std::move(*orphan);
    libraries_.erase(std::next(orphan).base());
    guard.unlock();

    // This thread may be in the middle of any allocation, even of one while an exception is on its way.
    const LocalScope scope(thread);
    const ScopeExit finish([&, pending = thread.keep(thread.takePendingException())] {
      thread.setPendingException(pending);
      const SafeRegion safe(thread);
      close(std::move(library));
    });
    Environment& env = Environment::of(runtime_);
    library.machine->setPhase(Phase::Unloading, &env);
    env.runNative(thread, nullptr, [&] {
      const SafeRegion safe(thread);
      callOnUnload(*library.file, *library.machine);
    });
  }
}

void Libraries::unloadAll() {
  std::vector<Library> all;
  {
    const std::lock_guard guard(mutex_);
    all.swap(libraries_);
  }
  if (all.empty()) return;
  // No thread can enter any more. This one counts as attached, so that GetEnv works in JNI_OnUnload.
  Environment& env = Environment::of(runtime_);
  const JavaVM noLibrary{};
  runtime_.noteAttachment(env, {&noLibrary});
  for (; !all.empty(); all.pop_back()) {
    Library& library = all.back();
    library.machine->setPhase(Phase::Unloading, &env);
    // HotSpot unloads nothing at its end, so a library may have threads that it never means to end.
    if (library.machine->hasHadThreads && library.file->find("JNI_OnUnload") == nullptr) library.file->keepForGood();
    callOnUnload(*library.file, *library.machine);
    close(std::move(library));
  }
  runtime_.noteAttachment(env, {});
}

void Libraries::close(Library library) {
  // A thread that the library has not ended would crash without its code.
  if (runtime_.hasThreadsAttachedThrough(*library.machine)) library.file->keepForGood();
  library.file.reset();
  library.machine->setPhase(Phase::Free);
}

}  // namespace classload::vm
