#include "cli/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <mutex>

#include "base/errors.hpp"
#include "classfile/modified_utf8.hpp"
#include "os/write_signals.hpp"
#include "source/credentials.hpp"

namespace classload::cli {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return value != nullptr ? value : "";
}

bool isTerminal(int descriptor) { return isatty(descriptor) != 0 && variable("TERM") != "dumb"; }

}  // namespace

void prepareStandardStreams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int descriptor : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // It is opened the wrong way round, so that using it still fails.
    if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void printOut(std::string_view text) {
  if (const std::error_code error = os::writeFully(STDOUT_FILENO, text)) {
    throw Error("cannot write to standard output: " + error.message());
  }
}

void printLog(std::string_view text) { os::writeFully(STDOUT_FILENO, text); }

void printError(std::string_view text) { os::writeFully(STDERR_FILENO, vm::withoutCredentialsInText(text)); }

void printWarning(std::string_view text) { printError(indented(vm::concat("WARNING: ", text), "")); }

std::function<void(std::string_view)> programOutput(int descriptor) {
  // A pipe may take a long write in pieces, between which another thread's must not come.
  return [descriptor, mutex = std::make_shared<std::mutex>()](std::string_view text) {
    const std::lock_guard guard(*mutex);
    if (const std::error_code error = os::writeFully(descriptor, text)) {
      vm::throwJava("java.io.IOException", error.message());
    }
  };
}

std::string escaped(std::string_view text) {
  const auto isPlain = [](char letter) { return letter >= ' ' && letter <= '~'; };
  if (std::all_of(text.begin(), text.end(), isPlain)) return std::string(text);
  std::u16string result;
  for (const char16_t unit : vm::utf8ToUtf16(text)) {
    if (vm::isUnsafeToShow(unit)) {
      result += u"\\u";
      for (int shift = 12; shift >= 0; shift -= 4) result += u"0123456789abcdef"[unit >> shift & 0xF];
    } else {
      result += unit;
    }
  }
  return vm::utf16ToUtf8(result);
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
