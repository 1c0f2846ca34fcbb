

#include "jdk/java_values.hpp"
#include "jdk/jdk.hpp"
#include "jdk/lang/frames.hpp"
#include "jdk/lang/lang_natives.hpp"
#include "loader/class_access.hpp"
#include "loader/loaders.hpp"
#include "os/accounts.hpp"
#include "os/identity.hpp"
#include "runtime/strings.hpp"
#include "runtime/throwables.hpp"

// What the class library asks of the VM about the VM.
namespace classload::vm {
namespace {

template <auto kQuery>
std::int64_t processIdentity(Thread& /*thread*/) {
  return kQuery();
}

/// The nanoseconds since `seconds` after 1970, or -1 if that is too far off.
std::int64_t nanoTimeAdjustment(Thread& /*thread*/, std::int64_t seconds) {
  constexpr std::int64_t kFurthestSeconds = std::int64_t{1} << 32;
  const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
  const std::int64_t nowSeconds = std::chrono::duration_cast<std::chrono::seconds>(now).count();
  if (seconds <= nowSeconds - kFurthestSeconds || seconds >= nowSeconds + kFurthestSeconds) return -1;
  return (now - std::chrono::seconds(seconds)).count();
}

Ref runtimeArguments(Thread& thread) { return newStringArray(thread, Jdk::of(thread).settings().assertionFlags); }

Ref latestUserDefinedLoader(Thread& thread) {
  Loader* found = nullptr;
  thread.walkFrames([&](const FrameInfo& frame) {
    Loader& loader = frame.method->owner->loader();
    const bool isJdk = loader.isBootstrap() || loader.kind() == LoaderKind::Platform;
    if (!isJdk && !isReflectionAccessor(*frame.method->owner)) found = &loader;
    return found == nullptr;
  });
  return found == nullptr ? nullptr : Jdk::of(thread).loaderObject(thread, *found);
}

std::int32_t signalNumber(Thread& /*thread*/, Ref name) {
  return os::signalNamed(toUtf8(requireNonNull(name))).value_or(-1);
}

/// Signals are the host's. Java takes -1 for "already used by VM or OS", as under `java -Xrs`.
std::int64_t refuseSignalHandler(Thread& /*thread*/) { return -1; }

std::int64_t noDumpingSeed(Thread& /*thread*/) { return 0; }

bool isPreviewEnabled(Thread& thread) { return thread.world().get<Loaders>().settings().previewEnabled; }

bool hasLongCompareAndSet(Thread& /*thread*/) { return std::atomic<std::int64_t>::is_always_lock_free; }

}  // namespace

void addVmNatives(NativeTable& natives) {
  natives.add("jdk/internal/misc/VM", {{"initialize", native<nothingToDo>},
                                       {"getuid", native<processIdentity<os::realUserId>>},
                                       {"geteuid", native<processIdentity<os::effectiveUserId>>},
                                       {"getgid", native<processIdentity<os::realGroupId>>},
                                       {"getegid", native<processIdentity<os::effectiveGroupId>>},
                                       {"getNanoTimeAdjustment", native<nanoTimeAdjustment>},
                                       {"getRuntimeArguments", native<runtimeArguments>},
                                       {"latestUserDefinedLoader0", native<latestUserDefinedLoader>}});
  // There is no class data archive.
  natives.add("jdk/internal/misc/CDS", {{"isDumpingClassList0", native<answerNo>, upTo(21)},
                                        {"isDumpingArchive0", native<answerNo>, upTo(21)},
                                        {"isSharingEnabled0", native<answerNo>, upTo(21)},
                                        {"getCDSConfigStatus", native<answerNo>, since(25)},
                                        {"needsClassInitBarrier0", native<answerNo>, since(25)},
                                        {"getRandomSeedForDumping", native<noDumpingSeed>},
                                        {"initializeFromArchive", native<nothingToDo>}});
  natives.add("jdk/internal/misc/Signal",
              {{"findSignal0", native<signalNumber>}, {"handle0", native<refuseSignalHandler>}});
  // Only outside tools read these counters, and there is no file to show them in.
  natives.add("jdk/internal/perf/PerfCounter", {{"<clinit>", patch<nothingToDo>},
                                                {"<init>", patch<nothingToDo>},
                                                {"set", patch<nothingToDo>},
                                                {"add", patch<nothingToDo>}});
  natives.add("jdk/internal/misc/PreviewFeatures", {{"isPreviewEnabled", native<isPreviewEnabled>, since(21)}});
  natives.add("jdk/internal/vm/ForeignLinkerSupport", {{"isSupported0", native<answerNo>, since(21)}});
  natives.add("java/util/concurrent/atomic/AtomicLong", {{"VMSupportsCS8", native<hasLongCompareAndSet>, upTo(21)}});
}

}  // namespace classload::vm
