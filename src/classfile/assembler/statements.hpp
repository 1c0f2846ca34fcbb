#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace classload::vm {

/// The words of one instruction, directive or label. A quoted string keeps its opening quote as a mark, and has its
/// escapes replaced.
using Statement = std::vector<std::string>;

/// Splits the text that an Assembler is given, and drops its comments. Throws Error for a string that does not end.
std::vector<Statement> splitStatements(std::string_view text);

}  // namespace classload::vm
