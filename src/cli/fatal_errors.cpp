#include "cli/fatal_errors.hpp"

#include <unistd.h>

#include <cstdlib>
#include <memory>
#include <mutex>

#include "base/ascii.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"

namespace classload::cli {
namespace {

/// "%p" is the process id, and "%%" is a percent sign.
std::string withProcessId(std::string_view command) {
  std::string text;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const std::string_view pair = command.substr(at, 2);
    text += pair == "%p" ? vm::concat(getpid()) : vm::concat(command[at]);
    if (pair == "%p" || pair == "%%") ++at;
  }
  return text;
}

/// The texts and the exit status are HotSpot's, which scripts look for.
void actOnOutOfMemory(const OutOfMemoryActions& actions, std::string_view message,
                      const std::function<void()>& beforeExit) {
  constexpr int kOutOfMemoryStatus = 3;
  const std::string error = vm::concat("java.lang.OutOfMemoryError: ", message, '\n');
  if (!actions.commands.empty()) {
    printLog(vm::concat("#\n# ", error, "# -XX:OnOutOfMemoryError=\"", actions.commands, "\"\n"));
    for (const std::string_view each : vm::splitAtAny(actions.commands, ";\n")) {
      const std::string command = withProcessId(vm::trimmed(each));
      if (command.empty()) continue;
      printLog(vm::concat("#   Executing /bin/sh -c \"", command, "\"...\n"));
      // NOLINTNEXTLINE(concurrency-mt-unsafe, cert-env33-c)
      if (std::system(command.c_str()) < 0) printLog("#   The shell could not be started.\n");
    }
  }
  if (actions.aborts || actions.exits) beforeExit();
  if (actions.aborts) {
    printLog("Aborting due to " + error);
    std::abort();
  }
  if (actions.exits) {
    printLog("Terminating due to " + error);
    exitNow(kOutOfMemoryStatus);
  }
}

}  // namespace

ErrorHandler outOfMemoryHandler(OutOfMemoryActions actions, std::function<void()> beforeExit) {
  return [actions = std::move(actions), beforeExit = std::move(beforeExit),
          once = std::make_shared<std::once_flag>()](std::string_view message) {
    std::call_once(*once, [&] { actOnOutOfMemory(actions, message, beforeExit); });
  };
}

ErrorHandler unverifiedCodeHandler(std::string flag, std::function<void()> beforeExit) {
  return [flag = std::move(flag), beforeExit = std::move(beforeExit)](std::string_view message) {
    printError(vm::concat("Error: ", flag, " is not supported for a class that fails verification\n",
                          indented(message, "  ")));
    beforeExit();
    exitNow(1);
  };
}

}  // namespace classload::cli
