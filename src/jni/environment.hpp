#pragma once

#include <jni.h>

#include <exception>
#include <memory>

#include "jni/references.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

class JniRuntime;

/// A JNIEnv: what native code on one system thread has in one Runtime. That thread owns it, so it may outlive the
/// Runtime. Every function of JNI then fails, and returns zero.
class Environment final : public JNIEnv {
 public:
  /// One stay in native code: a native method, JNI_OnLoad or JNI_OnUnload, or all the time that a thread is attached.
  struct Stay {
    /// Whose library is running, or null.
    Loader* loader = nullptr;
    /// Whether that loader also serves FindClass.
    bool findsClasses = false;
    Ref pending = nullptr;
    /// A limit, an exit or an exception of the host's. It ends the call once the native code has returned.
    std::exception_ptr stop{};
    /// How many frames of local references are out of the native code's reach.
    std::size_t frames = 0;
    Stay* outer = nullptr;
  };

  /// How a thread came to be attached by AttachCurrentThread.
  struct Attachment {
    const JavaVM* through = nullptr;
    /// False on a thread that Java code knew already.
    bool hasMadeThreadObject = false;
  };

  explicit Environment(std::shared_ptr<JniRuntime> runtime);
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  ~Environment();

  /// The calling thread's, which is made if need be.
  static Environment& of(JniRuntime& runtime);
  static Environment* find(const JniRuntime& runtime);
  /// Whether the calling thread's thread-local objects are being destroyed. A library's destructors may still use an
  /// attached environment then, so it lasts until DetachCurrentThread.
  static bool isThreadEnding();
  /// Destroys those of the calling thread that are not in use. The thread must have one.
  static void dropUnused();

  JniRuntime& runtime() const { return *runtime_; }
  /// Only within serve() and runNative().
  Thread& thread() const { return *thread_; }
  Stay& stay() const { return *stay_; }
  Stay& outermostStay() { return outermost_; }
  bool isInNativeCall() const { return stay_ != &outermost_; }
  bool isInUse() const { return isInNativeCall() || attachment.through != nullptr; }

  /// Runs `work` in a new Stay, and then throws its stop. Returns the exception that is left pending, kept, or null.
  /// `work` enters the SafeRegion for the native code itself.
  Ref runNative(Thread& thread, Loader* loader, FunctionRef<void()> work);
  /// Runs a function of JNI as a running thread. Whatever it throws becomes the pending exception.
  void serve(FunctionRef<void()> function) noexcept;

  /// Null for null, and for a weak reference that has been cleared. The result is kept.
  Ref objectOf(jobject reference) const {
    return reference == nullptr ? nullptr : thread_->keep(cellOf(reference)->object);
  }
  /// The same, but null is a NullPointerException.
  Ref require(jobject reference) const;
  RuntimeClass& requireClass(jclass reference) const;
  template <class Reference = jobject>
  Reference local(Ref object) {
    return static_cast<Reference>(locals.add(object));
  }

  void trace(Tracer& tracer) const;

  LocalReferences locals;
  Attachment attachment;

 private:
  void serveInside(FunctionRef<void()> function);
  void serveFromOutside(FunctionRef<void()> function);
  void holdStop(const std::exception_ptr& stop);

  std::shared_ptr<JniRuntime> runtime_;
  /// Null while the thread is outside the Runtime, as an attached one is between two functions.
  Thread* thread_ = nullptr;
  Stay outermost_;
  Stay* stay_ = &outermost_;
};

}  // namespace classload::vm
