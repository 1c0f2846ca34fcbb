#pragma once

namespace classload::os {

/// Lets another thread run, if one is ready.
void yieldProcessor() noexcept;

}  // namespace classload::os
