#include "cli/launch.hpp"

#include <cstdlib>

#include "base/text.hpp"
#include "cli/console.hpp"

namespace classload::cli {
namespace {

/// The variable's value. If it is set, java's notice says so on standard error.
std::string pickUp(const char* name, std::string_view noticePrefix = "") {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  if (value == nullptr) return {};
  printError(vm::concat(noticePrefix, "Picked up ", name, ": ", value, '\n'));
  return value;
}

void readFlags(Arguments& arguments, Launch& launch) {
  while (!arguments.empty()) {
    const std::string word = arguments.take();
    if (!word.starts_with('-')) {
      refuseUrl(word);
      launch.target = word;
      return;
    }
    if (word == "-jar") {
      launch.isJar = true;
    } else if (word == "--trace" || word.starts_with("--trace=")) {
      launch.traceFile = word == "--trace" ? arguments.takeValueOf(word) : word.substr(word.find('=') + 1);
    } else if (word == "--force") {
      launch.force = true;
    } else if (word == "--help" || word == "-help" || word == "-h" || word == "-?") {
      launch.wantsHelp = true;
    } else if (word == "-version" || word == "--version") {
      launch.wantsVersion = true;
    } else if (!launch.flags.accept(word, arguments)) {
      throw Error(vm::concat("Unrecognized option: ", word, "\n`classload run --help` lists the options."));
    } else if (!launch.flags.mainModule().empty()) {
      launch.target = launch.flags.mainModule();
      launch.isJar = false;
      return;
    }
  }
}

}  // namespace

Launch Launch::read(Arguments& arguments) {
  Launch launch;
  Arguments prepended(splitOptions(pickUp("JDK_JAVA_OPTIONS", "NOTE: "), "JDK_JAVA_OPTIONS"));
  launch.flags.acceptVmOptions(pickUp("JAVA_TOOL_OPTIONS"), "JAVA_TOOL_OPTIONS");
  // java's launcher always gives a class path, which wins over a -Djava.class.path in that variable.
  launch.flags.forgetClassPath();

  readFlags(prepended, launch);
  if (!launch.target.empty() || launch.isJar || launch.wantsHelp || launch.wantsVersion || !prepended.empty()) {
    throw Error("JDK_JAVA_OPTIONS cannot hold a main class, -jar, -m, --help or -version");
  }
  if (!prepended.readsFiles()) arguments.stopReadingFiles();
  readFlags(arguments, launch);
  launch.flags.acceptVmOptions(pickUp("_JAVA_OPTIONS"), "_JAVA_OPTIONS");
  return launch;
}

}  // namespace classload::cli
