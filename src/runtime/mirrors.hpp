#pragma once

#include "runtime/thread.hpp"

namespace classload::vm {

/// The java.lang.Class of `type`, made at the first call. It lives as long as the class.
Ref mirrorOf(Thread& thread, RuntimeClass& type);

/// `mirror` must not be null.
inline RuntimeClass& classOf(Ref mirror) { return *mirror->peer<RuntimeClass>(); }

}  // namespace classload::vm
