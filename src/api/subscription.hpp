#pragma once

#include <memory>

#include "base/event_bus.hpp"

namespace classload::vm {

class ThreadRegistry;

/// Subscribes until the ticket that it returns is dropped. Dropping it waits for the calls of `subscriber` on other
/// threads, so that the host may then destroy whatever the subscriber uses.
std::shared_ptr<void> subscribe(const std::shared_ptr<ThreadRegistry>& threadRegistry, EventBus::Subscriber subscriber);

}  // namespace classload::vm
