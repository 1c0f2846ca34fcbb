#pragma once

#include "verify/context.hpp"

namespace classload::vm::verify {

/// JVMS 4.10.1.8: a protected member that a superclass in another run-time package declares may be used only on the
/// current class and its subclasses.
void checkProtectedAccess(Context& context, Member& member, Type receiver);

}  // namespace classload::vm::verify
