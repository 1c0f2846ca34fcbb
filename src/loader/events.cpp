#include "loader/events.hpp"

#include "loader/definition.hpp"

namespace classload::vm {

Event eventAbout(EventKind kind, const RuntimeClass& type) {
  return {kind, type.binaryName(), type.loader().name(), type.loader().id(), type.origin->location};
}

}  // namespace classload::vm
