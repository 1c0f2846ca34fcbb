#pragma once

#include "os/write_signals.hpp"

namespace classload::vm {
using os::withoutWriteSignals;
}  // namespace classload::vm
