#include <classload/testing/recorder.hpp>

#include "base/text.hpp"

namespace classload::testing {
namespace {

std::string wordsFor(const Event& event) {
  using vm::concat;
  switch (event.kind) {
    case EventKind::Requested: return "requested";
    case EventKind::Delegated: return concat("delegated to ", event.detail);
    case EventKind::NotFound: return "not found";
    case EventKind::Defined: return event.location.empty() ? "defined" : concat("defined from ", event.location);
    case EventKind::Linked: return "linked";
    case EventKind::Initializing: return concat("initializing (", event.detail, ')');
    case EventKind::Initialized: return "initialized";
    case EventKind::InitializationFailed: return concat("initialization failed (", event.detail, ')');
    case EventKind::Unloaded: return "unloaded";
    case EventKind::LocationSkipped: return concat("skipped ", event.location, " (", event.detail, ')');
    case EventKind::Refused: return concat("refused (", event.detail, ')');
  }
  return {};
}

bool isPartOfSearch(EventKind kind) {
  return kind == EventKind::Requested || kind == EventKind::Delegated || kind == EventKind::NotFound;
}

}  // namespace

Recorder::Recorder(Runtime& runtime, Scope scope)
    : scope_(scope), subscription_(runtime.subscribe([this](const Event& event) { record(event); })) {
  for (const Class& type : runtime.registry().classesOf(*runtime.bootstrapLoader())) {
    std::string name = type.name();
    const std::lock_guard lock(mutex_);
    bootstrapClasses_.insert(std::move(name));
  }
}

void Recorder::record(const Event& event) {
  const std::lock_guard lock(mutex_);
  if (event.loaderId != 0 || scope_ == Scope::Everything) {
    events_.push_back(event);
  } else if (event.kind == EventKind::Defined) {
    bootstrapClasses_.insert(event.className);
  }
}

std::vector<Event> Recorder::events() const {
  const std::lock_guard lock(mutex_);
  std::vector<Event> events = events_;
  // A request comes before it is known who will define its class, so it can only be left out afterwards.
  if (scope_ == Scope::WithoutBootstrap) {
    std::erase_if(events, [this](const Event& event) {
      return isPartOfSearch(event.kind) && bootstrapClasses_.contains(event.className);
    });
  }
  return events;
}

std::vector<std::string> Recorder::classes(EventKind kind) const {
  std::vector<std::string> names;
  for (Event& event : events()) {
    if (event.kind == kind) names.push_back(std::move(event.className));
  }
  return names;
}

std::string Recorder::causeOfInitialization(std::string_view className) const {
  for (const Event& event : events()) {
    if (event.kind == EventKind::Initializing && event.className == className) return event.detail;
  }
  return {};
}

std::vector<std::string> Recorder::trace(std::string_view className) const {
  std::vector<std::string> lines;
  for (const Event& event : events()) {
    if (event.className == className) lines.push_back(vm::concat(event.loaderName, ": ", wordsFor(event)));
  }
  return lines;
}

void Recorder::clear() {
  const std::lock_guard lock(mutex_);
  events_.clear();
}

}  // namespace classload::testing
