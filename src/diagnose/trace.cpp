#include <classload/trace.hpp>

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>

namespace classload {

class Trace::Timeline {
 public:
  void note(const Event& event) {
    const std::lock_guard guard(mutex_);
    const std::chrono::nanoseconds now = std::chrono::steady_clock::now() - began_;
    Lane& lane = lanes_.try_emplace(std::this_thread::get_id(), Lane{lanes_.size() + 1}).first->second;
    const TraceSpan here{event, {}, lane.number, now, {}};
    const bool wasDelegated =
        std::exchange(lane.delegated, event.kind == EventKind::Delegated ? event.className : "") == event.className;
    switch (event.kind) {
      case EventKind::Requested:
        if (!wasDelegated) lane.searches.insert_or_assign(event.className, here);
        break;
      case EventKind::Initializing: lane.initializers.insert_or_assign(event.className, here); break;
      case EventKind::Delegated: break;
      case EventKind::NotFound:
        // A parent's miss is only a step of the search.
        if (const auto open = lane.searches.find(event.className);
            open != lane.searches.end() && open->second.event.loaderId == event.loaderId) {
          close(lane.searches, here);
        }
        break;
      case EventKind::Defined: close(lane.searches, here); break;
      case EventKind::Initialized:
      case EventKind::InitializationFailed: close(lane.initializers, here); break;
      default: spans_.push_back(here);
    }
  }

  std::vector<TraceSpan> spans() const {
    const std::lock_guard guard(mutex_);
    return spans_;
  }

 private:
  using OpenSpans = std::map<std::string, TraceSpan>;

  struct Lane {
    std::size_t number;
    OpenSpans searches{};
    OpenSpans initializers{};
    /// The class that the latest event passed on, if it did.
    std::string delegated{};
  };

  void close(OpenSpans& open, TraceSpan span) {
    if (const auto begun = open.extract(span.event.className)) {
      span.length = span.start - begun.mapped().start;
      span.start = begun.mapped().start;
      span.trigger = begun.mapped().event.detail;
    }
    spans_.push_back(std::move(span));
  }

  mutable std::mutex mutex_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::map<std::thread::id, Lane> lanes_;
  std::vector<TraceSpan> spans_;
};

Trace::Trace(Runtime& runtime)
    : timeline_(std::make_shared<Timeline>()),
      subscription_(runtime.subscribe([timeline = timeline_](const Event& event) { timeline->note(event); })) {}

std::vector<TraceSpan> Trace::spans() const { return timeline_ ? timeline_->spans() : std::vector<TraceSpan>(); }

}  // namespace classload
