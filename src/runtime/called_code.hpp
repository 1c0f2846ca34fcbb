#pragma once

#include "model/loader.hpp"
#include "runtime/thread.hpp"

namespace classload::vm {

/// Makes `loader` the context loader for as long as it lives.
class ContextLoaderScope {
 public:
  ContextLoaderScope(Thread& thread, Loader& loader)
      : thread_(thread), outerLoader_(std::exchange(thread.hostContextLoader, &loader)) {
    if (thread.contextOverride) outerOverride_ = thread.keep(*std::exchange(thread.contextOverride, std::nullopt));
  }
  ContextLoaderScope(const ContextLoaderScope&) = delete;
  ContextLoaderScope& operator=(const ContextLoaderScope&) = delete;
  ~ContextLoaderScope() {
    thread_.hostContextLoader = outerLoader_;
    thread_.contextOverride.reset();
    if (outerOverride_) thread_.contextOverride = *outerOverride_;
  }

 private:
  Thread& thread_;
  Loader* outerLoader_;
  std::optional<Ref> outerOverride_;
};

/// While it lives, the host is calling code of `loader`, which the caller keeps. That loader is the context loader, its
/// code is what a limit stops, and the limits of its plug-in apply. Throws Error if that plug-in has been stopped.
class CalledCode {
 public:
  [[gnu::always_inline]] CalledCode(Thread& thread, Loader& loader)
      : thread_(thread), context_(thread, loader), outer_(thread.calledLoader) {
    if (loader.plugin() != nullptr || thread.needsCareAtCall()) [[unlikely]] {
      enterWithCare(loader);
    } else {
      thread.calledLoader = &loader;
    }
  }
  /// For cleaning up: the code may run for `cleanUpTime`, although its plug-in has been stopped or the call cancelled.
  CalledCode(Thread& thread, Loader& loader, Clock::duration cleanUpTime);
  CalledCode(const CalledCode&) = delete;
  CalledCode& operator=(const CalledCode&) = delete;
  [[gnu::always_inline]] ~CalledCode() {
    thread_.calledLoader = outer_;
    if (hasLevel_) leaveLevel();
  }

 private:
  void enterWithCare(Loader& loader);
  void leaveLevel();

  Thread& thread_;
  ContextLoaderScope context_;
  Loader* outer_;
  bool hasLevel_ = false;
};

/// Identifies whose call a thread is in: a plug-in, or else a loader that is not built in. It is 0 for the host's own.
std::uint64_t partyOf(const Thread& thread);

}  // namespace classload::vm
