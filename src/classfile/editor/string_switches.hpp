#pragma once

#include <optional>
#include <string_view>

#include "base/function_ref.hpp"
#include "classfile/view/raw_class.hpp"

namespace classload::vm {

/// `file` with its switches on strings made ready for a change of the string constants for which `willChange` holds;
/// nullopt if there is nothing to do. Throws FormatFault and Error.
std::optional<Bytes> withSwitchesPreparedFor(const RawClass& file, FunctionRef<bool(std::string_view)> willChange);

}  // namespace classload::vm
