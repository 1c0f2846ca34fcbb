#pragma once

#include "loader/loader_delegate.hpp"

namespace classload::vm {

/// An event of a class's life cycle, with its defining loader and its location.
Event eventAbout(EventKind kind, const RuntimeClass& type);

/// Publishes eventAbout(), if anyone listens.
inline void announce(Mutator& mutator, EventKind kind, const RuntimeClass& type) {
  if (mutator.world().events.active()) mutator.publish(eventAbout(kind, type));
}

}  // namespace classload::vm
