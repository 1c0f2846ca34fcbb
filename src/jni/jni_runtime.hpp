#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "api/extension.hpp"
#include "heap/heap.hpp"
#include "jdk/lang/native_libraries.hpp"
#include "jni/direct_buffers.hpp"
#include "jni/environment.hpp"
#include "jni/libraries.hpp"
#include "jni/native_methods.hpp"

namespace classload::vm {

/// All that JNI keeps for one Runtime. Environments share it, so it may outlive the Runtime. Thread-safe.
class JniRuntime final : public NativeLibraries,
                         public CollectionParticipant,
                         public std::enable_shared_from_this<JniRuntime> {
 public:
  explicit JniRuntime(const ExtensionSite& site);

  /// Runs `work` as a call from the host. Throws RuntimeClosed.
  void enter(FunctionRef<void(Thread&)> work) const { enter_(threadRegistry_, work); }
  /// Unloads all libraries, once the Runtime has closed.
  void end();
  bool hasEnded() const { return hasEnded_; }

  /// The newest version of JNI that the JDK has.
  jint version() const;
  bool supports(jint wanted) const;

  void enlist(Environment& environment);
  void delist(Environment& environment);
  /// Sets the attachment of `environment`, which other threads ask about.
  void noteAttachment(Environment& environment, Environment::Attachment attachment);
  bool hasThreadsAttachedThrough(const JavaVM& machine);

  void loadFile(Thread& thread, Loader& loader, const std::string& path) override;
  void loadNamed(Thread& thread, Loader& loader, const std::string& name) override;
  Binding bindingOf(RuntimeMethod& method) override { return nativeMethods.bindingOf(method); }

  void traceRoots(Tracer& tracer) override;
  void dropUnreached(const Tracer& tracer) override;
  void afterCollection(Mutator& mutator) override;

  GlobalReferences globals;
  DirectBuffers directBuffers;
  Libraries libraries{*this};
  NativeMethods nativeMethods{*this};

 private:
  std::shared_ptr<ThreadRegistry> threadRegistry_;
  decltype(ExtensionSite::enter) enter_;
  int javaVersion_;
  std::atomic<bool> hasEnded_{false};
  std::mutex mutex_;
  std::vector<Environment*> environments_;
};

}  // namespace classload::vm
