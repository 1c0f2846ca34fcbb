#pragma once

#include <classload/class_loader.hpp>

#include "runtime/thread.hpp"

// What Runtime::collect(), Runtime::whyAlive() and Plugin::stop() share.
namespace classload::vm {

/// Collects until nothing more is unloaded.
void collectAll(Thread& thread);
/// What keeps `asked` loaded, apart from that one pointer. Empty if nothing does, or if it is null.
std::string whyAlive(Thread& thread, const std::shared_ptr<ClassLoader>& asked);

}  // namespace classload::vm
