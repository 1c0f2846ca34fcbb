#include "probe.hpp"
#include "support/catch.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

/// The automatic module "tool" is in mods/. It has the class p.Empty, and no main class.
struct ModuleFolder : ProbeFolder {
  ModuleFolder() {
    write("mods/tool.jar", zipOf({{"p/Empty.class", std::string(testing::ClassBuilder("p.Empty").build().text())}}));
  }
};

TEST_CASE("run takes the module flags from variables and files, as java does") {
  const std::string line =
      GENERATE("JAVA_TOOL_OPTIONS='--module-path=mods --add-modules=tool --limit-modules=java.se' $CL run",
               "JDK_JAVA_OPTIONS='-p mods --add-modules tool' $CL run",
               "echo '--module-path mods' > flags; $CL run -p wrong @flags --add-modules tool");
  CHECK(ModuleFolder().shell(line + " Probe jdk.module.path").out == "mods;");
}

TEST_CASE("run says why it cannot start a module") {
  const auto [line, complaint] = GENERATE(table<std::string, std::string>({
      {"$CL run -p mods -m tool", "module tool does not have a ModuleMainClass attribute"},
      {"$CL run -p mods -m tool/p.Absent", "Could not find or load main class p.Absent in module tool"},
      {"$CL run -p mods -cp . -m tool/Probe", "Could not find or load main class Probe in module tool"},
      {"$CL run -p mods -m tool/p.Empty", "Main method not found in class p.Empty"},
      {"$CL run -p mods -m tol", "tol is not in the JDK or the module path mods\n  the module path has tool"},
      {"$CL run -p mods -m", "-m"},
      {"$CL run -p mods -m /p.Empty", "MODULE or MODULE/CLASS"},
      {"$CL run --module-path= Probe", "--module-path needs a value"},
      {"$CL run --patch-module tool Probe", "MODULE=PATH"},
      {"$CL run --patch-module tool=a --patch-module tool=b Probe", "tool specified more than once"},
      {"$CL run --add-reads tool Probe", "--add-reads needs MODULE=TARGET"},
      {"JDK_JAVA_OPTIONS='-m tool' $CL run", "JDK_JAVA_OPTIONS cannot hold"},
      {"JAVA_TOOL_OPTIONS='--module=tool' $CL run", "Unrecognized option"},
  }));
  const CommandResult result = ModuleFolder().shell(line);
  CHECK(result.status == 1);
  CHECK_THAT(result.err, containsText(complaint));
}

TEST_CASE("run warns of a module or a package that a flag names in vain") {
  const CommandResult result = ModuleFolder().shell(
      "$CL run --patch-module a=mods --add-reads java.sql=b --add-opens java.base/c=ALL-UNNAMED -Dp=ran Probe p");
  CHECK(result.out == "ran;");
  CHECK(result.err ==
        "WARNING: Unknown module: a specified to --patch-module\n"
        "WARNING: Unknown module: b specified to --add-reads\n"
        "WARNING: package c not in java.base\n");
}

}  // namespace
}  // namespace classload::test
