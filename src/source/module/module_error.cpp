#include <classload/module_error.hpp>

#include "base/text.hpp"

namespace classload {

ModuleError::ModuleError(Parts parts)
    : Error(vm::concat(parts.message, parts.cause.empty() ? "" : "\nCaused by: ", parts.cause,
                       parts.account.empty() ? "" : "\n", parts.account)),
      parts_(std::make_shared<const Parts>(std::move(parts))) {}

}  // namespace classload
