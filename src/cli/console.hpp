#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace classload::cli {

/// Makes each failed write an error and no signal, and keeps files off a standard descriptor that is closed.
void prepareStandardStreams();

// All of these write at once, so that the two streams keep their order.
/// A report, on standard output. Throws Error if it cannot be written.
void printOut(std::string_view text);
/// A line among a program's own output, which runs on if this cannot be written.
void printLog(std::string_view text);
/// On standard error. It may quote the command line, so URLs lose their credentials.
void printError(std::string_view text);
/// "WARNING: " and `text` on a line, as `java` warns of its flags.
void printWarning(std::string_view text);
/// For Runtime::Options::out and err: writes to `descriptor`, and gives Java code an IOException if that fails.
std::function<void(std::string_view)> programOutput(int descriptor);

/// UTF-8 with its control characters spelt as "\u000a", so that a name from a class file stays text on one line.
/// Bytes that are no UTF-8, as a file's name may have, become U+FFFD.
std::string escaped(std::string_view text);
/// The same for text of several lines, each after `indent` and with a line feed.
std::string indented(std::string_view text, std::string_view indent);

enum class Colour : char { Red = '1', Yellow = '3' };
/// For standard output: in colour if that is a terminal and NO_COLOR is not set.
std::string coloured(std::string_view text, Colour colour);
/// Draws on standard error, and wipes itself at the end. Empty unless that is a terminal.
std::function<void(std::size_t done, std::size_t total)> progressBar();

/// Ends the process without freeing a Runtime class by class, which the system does sooner.
[[noreturn]] void exitNow(int status);

}  // namespace classload::cli
