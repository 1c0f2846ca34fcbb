#pragma once

#include <string>
#include <string_view>

namespace classload::cli {

/// Both write at once, so that the two streams keep their order.
void printOut(std::string_view text);
void printError(std::string_view text);

/// UTF-8 with its control characters spelt as "\u000a", so that a name from a class file stays text on one line.
std::string escaped(std::string_view text);
/// The same for text of several lines, each after `indent` and with a line feed.
std::string indented(std::string_view text, std::string_view indent);

/// Ends the process without freeing a Runtime class by class, which the system does sooner.
[[noreturn]] void exitNow(int status);

}  // namespace classload::cli
