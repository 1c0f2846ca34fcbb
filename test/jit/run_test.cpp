// The compiler's flags of `classload run`.
#include <classload/testing/sources.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// Runs a program that prints java.vm.info, and then the perf map that the process has written.
CommandResult runWith(const std::string& flags) {
  static const auto kClasses = testing::compileJava({{"Mode", R"(public class Mode {
    public static void main(String[] arguments) { System.out.println(System.getProperty("java.vm.info")); } })"}});
  const TempFolder folder;
  folder.write("Mode.class", kClasses->read("Mode.class").value_or(Bytes()).span());
  const std::string script = "\"$0\" run " + flags + R"( Mode & wait $!; status=$?
    if [ -O /tmp/perf-$!.map ] && [ /tmp/perf-$!.map -nt Mode.class ]; then cat /tmp/perf-$!.map; rm /tmp/perf-$!.map; fi
    exit $status)";
  return runCommand({{"bash", "-c", script, commandPath()},
                     folder.path(),
                     {"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}});
}

TEST_CASE("run compiles unless the last word on it is -Xint") {
  const auto [flags, mode] = GENERATE(table<std::string, std::string>({{"", "mixed mode\n"},
                                                                       {"-Xint", "interpreted mode\n"},
                                                                       {"-Xint -Xmixed", "mixed mode\n"},
                                                                       {"-Xint -Xcomp", "mixed mode\n"},
                                                                       {"-Xcomp -Xint", "interpreted mode\n"}}));
  CAPTURE(flags);
  CHECK(runWith(flags).out == mode);
  CHECK(runWith(flags + " -version").out.ends_with('\n' + mode));
}

TEST_CASE("run's flags set the compiler's options") {
  CHECK_THAT(runWith("-XX:+DumpPerfMapAtExit -Xcomp").out, containsText("PrintStream.println"));
  for (const char* flags : {"-Xcomp -Xmixed", "-Xcomp -XX:ReservedCodeCacheSize=1"}) {
    CAPTURE(flags);
    CHECK_THAT(runWith(std::string("-XX:+DumpPerfMapAtExit ") + flags).out,
               containsText("mixed mode") && !containsText("PrintStream.println"));
  }
}

TEST_CASE("run refuses a malformed flag for the compiler", "[anywhere]") {
  CHECK_THAT(runWith("-XX:ReservedCodeCacheSize=big").err, containsText("Invalid code cache size"));
  CHECK_THAT(runWith("-XX:+DumpPerfMapOnExit").err, containsText("Did you mean -XX:+DumpPerfMapAtExit"));
}

}  // namespace
}  // namespace classload::test
