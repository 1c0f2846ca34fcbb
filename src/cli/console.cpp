#include "cli/console.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"

namespace classload::cli {
namespace {

void print(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : "";
}

bool isTerminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

}  // namespace

void printOut(std::string_view text) { print(stdout, text); }
void printError(std::string_view text) { print(stderr, text); }

std::string escaped(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto code = static_cast<unsigned char>(text[at]);
    // U+0080 to U+009F are controls too, and take two bytes.
    const bool isHighControl = code == 0xC2 && at + 1 < text.size() && static_cast<unsigned char>(text[at + 1]) < 0xA0;
    if (isHighControl) code = static_cast<unsigned char>(text[++at]);
    if (isHighControl || code < 0x20 || code == 0x7F) {
      result += {'\\', 'u', '0', '0', kDigits[code / 16], kDigits[code % 16]};
    } else {
      result += text[at];
    }
  }
  return result;
}

std::string indented(std::string_view text, std::string_view indent) {
  std::string result;
  for (std::size_t start = 0; start < text.size();) {
    const std::string_view line = text.substr(start, text.find('\n', start) - start);
    result.append(indent).append(escaped(line)).append("\n");
    start += line.size() + 1;
  }
  return result;
}

std::string coloured(std::string_view text, Colour colour) {
  if (!isTerminal(STDOUT_FILENO) || !variable("NO_COLOR").empty()) return std::string(text);
  return vm::concat("\x1b[1;3", static_cast<char>(colour), 'm', text, "\x1b[0m");
}

std::function<void(std::size_t, std::size_t)> progressBar() {
  if (!isTerminal(STDERR_FILENO)) return {};
  return [](std::size_t done, std::size_t total) {
    constexpr std::size_t kWidth = 40;
    const std::size_t filled = done * kWidth / total;
    if (filled == (done - 1) * kWidth / total) return;
    const std::string bar =
        vm::concat('[', std::string(filled, '#'), std::string(kWidth - filled, ' '), "] ", done, '/', total);
    printError(done < total ? '\r' + bar : '\r' + std::string(bar.size(), ' ') + '\r');
  };
}

void exitNow(int status) { std::_Exit(status); }

}  // namespace classload::cli
