#pragma once

#include "diagnose/check/problem.hpp"

namespace classload::vm {

/// Why `java` would not start the linked class `type`, as when it has no main method; nullopt if it would.
std::optional<Problem> problemToStart(Thread& thread, Inventory& inventory, RuntimeClass& type);

}  // namespace classload::vm
