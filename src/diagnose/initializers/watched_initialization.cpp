#include "diagnose/initializers/watched_initialization.hpp"

#include "api/access.hpp"
#include "diagnose/own_events.hpp"
#include "loader/loaders.hpp"

namespace classload::vm {
namespace {

std::optional<JavaException> tryToInitialize(const Class& type) {
  try {
    type.initialize();
    return std::nullopt;
  } catch (const JavaException& error) {
    return error;
  } catch (const LimitExceeded& error) {
    return JavaException("LimitExceeded", error.what());
  } catch (const ExitRequested& error) {
    return JavaException("ExitRequested", error.what());
  }
}

}  // namespace

WatchedInitialization initializeAndWatch(const Class& type) {
  return enter(threadRegistryOf(type), [&](Thread& thread) {
    const OwnEvents events(thread.world().events);
    WatchedInitialization result{.failure = tryToInitialize(type)};
    std::vector<std::size_t> open;
    for (const Event& event : events.all()) {
      if (event.loaderId <= thread.world().get<Loaders>().platform().id()) continue;
      const bool endsStep = !open.empty() && result.order[open.back()].className == event.className;
      if (event.kind == EventKind::Initializing) {
        result.order.push_back({event.className, open.size(), event.detail, {}});
        open.push_back(result.order.size() - 1);
      } else if (event.kind == EventKind::InitializationFailed) {
        if (endsStep) result.order[open.back()].failure = event.detail;
        if (endsStep) open.pop_back();
        result.failedClasses.push_back(event.className);
      } else if (event.kind == EventKind::Initialized) {
        if (endsStep) open.pop_back();
        result.failedClasses.clear();  // whatever failed before was got over
      }
    }
    return result;
  });
}

}  // namespace classload::vm
