#include "jni/jni_runtime.hpp"

#include <algorithm>
#include <array>

#include "jdk/jdk.hpp"
#include "jni/library_search.hpp"

namespace classload::vm {
namespace {

/// From JNI 9 on, the upper half of a version is the JDK's release.
constexpr std::array<jint, 11> kJniVersions{0x10001,  0x10002,  0x10004,  0x10006,  0x10008, 9 << 16,
                                            10 << 16, 19 << 16, 20 << 16, 21 << 16, 24 << 16};

}  // namespace

JniRuntime::JniRuntime(const ExtensionSite& site)
    : threadRegistry_(site.world.get<Threads>().threadRegistry()),
      enter_(site.enter),
      javaVersion_(site.world.get<Jdk>().version()) {}

void JniRuntime::end() {
  libraries.unloadAll();
  hasEnded_ = true;
}

jint JniRuntime::version() const {
  return *std::find_if(kJniVersions.rbegin(), kJniVersions.rend(), [&](jint each) { return supports(each); });
}

bool JniRuntime::supports(jint wanted) const {
  return wanted >> 16 <= javaVersion_ && std::ranges::find(kJniVersions, wanted) != kJniVersions.end();
}

void JniRuntime::enlist(Environment& environment) {
  const std::lock_guard guard(mutex_);
  environments_.push_back(&environment);
}

void JniRuntime::delist(Environment& environment) {
  const std::lock_guard guard(mutex_);
  std::erase(environments_, &environment);
}

void JniRuntime::noteAttachment(Environment& environment, Environment::Attachment attachment) {
  const std::lock_guard guard(mutex_);
  environment.attachment = attachment;
}

bool JniRuntime::hasThreadsAttachedThrough(const JavaVM& machine) {
  const std::lock_guard guard(mutex_);
  return std::ranges::any_of(environments_,
                             [&](const Environment* each) { return each->attachment.through == &machine; });
}

void JniRuntime::loadFile(Thread& thread, Loader& loader, const std::string& path) {
  libraries.load(thread, loader, requireLibraryFile(thread, path));
}

void JniRuntime::loadNamed(Thread& thread, Loader& loader, const std::string& name) {
  libraries.load(thread, loader, searchLibrary(thread, loader, name));
}

void JniRuntime::traceRoots(Tracer& tracer) {
  globals.trace(tracer);
  if (tracer.wantsNames()) tracer.nameRoots("a local reference of a native library");
  const std::lock_guard guard(mutex_);
  for (const Environment* environment : environments_) environment->trace(tracer);
}

void JniRuntime::dropUnreached(const Tracer& tracer) {
  globals.dropUnreached(tracer);
  directBuffers.dropUnreached(tracer);
  libraries.dropUnreached(tracer);
  nativeMethods.dropUnreached(tracer);
  const std::lock_guard guard(mutex_);
  for (Environment* environment : environments_) {
    Loader*& loader = environment->outermostStay().loader;
    if (loader != nullptr && !tracer.isLive(loader->space())) loader = nullptr;
  }
}

void JniRuntime::afterCollection(Mutator& mutator) {
  directBuffers.releaseDead(Thread::of(mutator));
  libraries.unloadOrphans(Thread::of(mutator));
}

}  // namespace classload::vm
