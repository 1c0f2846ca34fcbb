#include "jdk/jdk.hpp"

#include "base/errors.hpp"
#include "jdk/agents/agents.hpp"
#include "jdk/boot/boot_natives.hpp"
#include "jdk/boot/start_up.hpp"
#include "jdk/contract/mismatches.hpp"
#include "jdk/first_use/first_use.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "jdk/lang/native_libraries.hpp"
#include "jdk/lang/thread_objects.hpp"
#include "jdk/memory/unsafe_ranges.hpp"
#include "jdk/patches/patches.hpp"
#include "jdk/process/process_natives.hpp"
#include "jdk/watch/watch_service.hpp"
#include "loader/loader_delegate.hpp"
#include "runtime/fields.hpp"
#include "runtime/mirrors.hpp"
#include "source/store/live_objects.hpp"

// The other members are with their subjects: boot/start_up.cpp, boot/loader_objects.cpp, lang/throwable.cpp and
// invoke/.
namespace classload::vm {
namespace {

constexpr int kOldestRunnableVersion = kTestedVersions.front();

/// Hundreds of classes call such a method from their initializer, and it only looks up their fields for JNI. Without it
/// they would fail as a whole, and not at the native that is really missing.
bool onlyPreparesJni(const RuntimeMethod& method) {
  return method.flags().isNative() && method.name() == "initIDs" && method.descriptor() == "()V";
}

std::shared_ptr<const NativeTable> makeNativeTable() {
  auto table = std::make_shared<NativeTable>();
  for (const auto add : {addIntrinsics, addBootNatives, addLangNatives, addReflectionNatives, addInvokeNatives,
                         addMemoryNatives, addIoNatives, addInstrumentationNatives, addLaunchNatives,
                         addProcessHandleNatives, addWatchServiceNatives, addPatches, addFirstUsePatches}) {
    add(*table);
  }
  return table;
}

}  // namespace

Jdk::Jdk(World& world, JdkSettings settings)
    : settings_(std::move(settings)),
      // The table holds the bindings of every version, so one serves all Runtimes.
      natives_(LiveObjects<NativeTable>::findOrMake([](const NativeTable& /*any*/) { return true; }, makeNativeTable)),
      startUp_(std::make_shared<StartUp>(world)),
      invokeState_(makeInvokeState(world)),
      nativeMemory_(makeNativeMemory(world)),
      unsafeRanges_(std::make_shared<UnsafeRanges>()),
      openFiles_(makeOpenFiles(world, settings_)) {
  world.install(*this);
}

Jdk::~Jdk() = default;

void Jdk::prepareThread(Thread& thread) {
  if (version() < kOldestRunnableVersion) {
    throw Error(concat("cannot run Java code on JDK ", version(), " (", settings_.javaHome,
                       "): its classes can be loaded, verified and linked, but running them takes JDK ",
                       kOldestRunnableVersion, " or later"));
  }
  // Threads that start together may each check: a lock would be held while classes load.
  if (!isTestedVersion(version()) && !isContractChecked_) {
    checkContract(thread);
    isContractChecked_ = true;
  }
  startUp_->hostThreads.admit(thread);
}

void Jdk::checkContract(Thread& thread) const {
  std::string faults;
  for (const Mismatch& mismatch : findMismatches(thread, jdkContract(), *natives_, version())) {
    if (mismatch.isFatal) faults += concat(faults.empty() ? "" : "; ", mismatch.description);
  }
  if (faults.empty()) return;
  std::string tested;
  for (const int each : kTestedVersions) tested += concat(tested.empty() ? "" : ", ", each);
  throw Error(concat("cannot run Java code on JDK ", version(), " (", settings_.javaHome, "): ", faults,
                     ". classload is tested on these JDKs: ", tested));
}

void Jdk::releaseThread(Thread& thread) {
  if (thread.object != nullptr) endThreadObject(thread);
}

std::string Jdk::threadName(Thread& thread) { return nameOfThread(thread); }

void Jdk::clearInterrupt(Thread& thread) {
  if (thread.object != nullptr) setField(thread.object, "interrupted", false);
}

std::optional<Binding> Jdk::findBinding(Thread& thread, RuntimeMethod& method) {
  // A guest may name its class after one of the JDK's.
  if (!method.owner->isJdkCode) {
    if (nativeLibraries_ == nullptr) return std::nullopt;
    return nativeLibraries_->bindingOf(method);
  }
  if (std::optional<Binding> check = findUnsafeCheck(thread, method)) return check;
  if (std::optional<Binding> redirection = findPrintStreamBinding(method)) return redirection;
  if (std::optional<Binding> listed = natives_->find(thread, method)) return listed;
  if (onlyPreparesJni(method)) return Binding{native<nothingToDo>.function};
  return findInvokeBinding(thread, method);
}

void Jdk::fillMirror(Thread& thread, RuntimeClass& type, Ref mirror) {
  if (type.isArray()) setField(mirror, "componentType", mirrorOf(thread, *type.component));
}

}  // namespace classload::vm
