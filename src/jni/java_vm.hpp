#pragma once

#include <jni.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <string>

namespace classload::vm {

class JniRuntime;

/// The JavaVM that one library file gets, which tells whose threads are attached through it. It also records which
/// loader has that file, in any Runtime (JVMS 5.6). It lasts as long as the process, because a library that the system
/// does not unmap remembers it. Thread-safe.
class LibraryVm final : public JavaVM {
 public:
  enum class Phase : std::uint8_t { Free, Loading, Loaded, Unloading };

  struct Owner {
    Phase phase = Phase::Free;
    std::shared_ptr<JniRuntime> runtime{};
    std::uint64_t loaderId = 0;
    /// The thread that is loading or unloading it.
    const JNIEnv* busy = nullptr;
  };

  LibraryVm();
  /// `path` is canonical.
  static LibraryVm& of(const std::string& path);

  /// Makes `claimant` the owner if the file is free. Returns the owner from before.
  Owner claim(const Owner& claimant);
  void setPhase(Phase phase, const JNIEnv* busy = nullptr);
  /// The Runtime that has, or had last, the file; null if it is gone.
  std::shared_ptr<JniRuntime> runtime();

  /// Whether the library has attached a thread since it was loaded.
  std::atomic<bool> hasHadThreads{false};

 private:
  std::mutex mutex_;
  Phase phase_ = Phase::Free;
  std::weak_ptr<JniRuntime> runtime_;
  std::uint64_t loaderId_ = 0;
  const JNIEnv* busy_ = nullptr;
};

}  // namespace classload::vm
