#pragma once

#include <classload/runtime.hpp>

namespace classload {

/// One timed step on one thread, such as a class search or an initializer.
struct TraceSpan {
  /// What ended it: Defined or NotFound for a search, Initialized or InitializationFailed for an initializer.
  /// Linked, Unloaded and LocationSkipped take no time.
  Event event;
  std::string trigger;                ///< of an initializer; else empty
  std::size_t thread = 0;             ///< threads count from 1, in the order of their first events
  std::chrono::nanoseconds start{};   ///< since the Trace was made
  std::chrono::nanoseconds length{};  ///< nested spans included
};

/// Times a Runtime's loading and initialization for as long as it lives. Any thread may call it, and it throws no
/// Error.
class CLASSLOAD_API Trace {
 public:
  /// Starts to listen. It may outlive the Runtime.
  explicit Trace(Runtime& runtime);

  /// The spans that have ended, in that order; none if this Trace has been moved from.
  std::vector<TraceSpan> spans() const;

 private:
  class Timeline;

  std::shared_ptr<Timeline> timeline_;
  Subscription subscription_;
};

}  // namespace classload
