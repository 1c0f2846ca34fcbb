#include "probe.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

TEST_CASE("a program learns that its output cannot be written") {
  const ProbeFolder folder;
  CHECK(folder.shell("$CL run Probe flood >/dev/full").status == 7);
  CHECK(folder.shell("$CL run Probe flood >&-").status == 7);
  CHECK(folder.shell("set -o pipefail; $CL run Probe flood | head -1").status == 7);
  CHECK(folder.shell("ulimit -f 1; $CL run Probe flood >log").status == 7);
  CHECK(folder.shell("$CL run Probe raw 2>/dev/full").out == "No space left on device;");
  CHECK(folder.shell("$CL run Missing 2>/dev/full").status == 1);
}

TEST_CASE("a host tells Java code of a failed write by an IOException") {
  const ProbeFolder folder;
  std::string printed;
  Runtime runtime({.classPath = {folder.path()},
                   .out = [&](std::string_view text) { printed += text; },
                   .err = [](std::string_view) { throw JavaException("java.io.IOException", "log is full"); }});
  CHECK(runtime.runMain("Probe", {"raw"}) == 0);
  CHECK(printed == "log is full;");
  CHECK(runtime.runMain("Missing") == 1);
}

TEST_CASE("a subcommand exits with 2 if its report cannot be written") {
  const std::string line = GENERATE("check -cp . --stage load", "explain -cp . Probe", "statics -cp . Probe",
                                    "graph -cp .", "dump Probe.class", "--help");
  CAPTURE(line);
  const CommandResult result = ProbeFolder().shell("$CL " + line + " >/dev/full");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, containsText("No space left"));
}

TEST_CASE("a subcommand replaces a file of another kind only by force, and never by a part") {
  const ProbeFolder folder;
  folder.write("key", std::string(32, 'k'));
  const std::string line = GENERATE("check -cp . --stage load --write-baseline out $F", "graph -cp . --trace out $F",
                                    "run $F --trace out Probe", "encrypt plain.jar out --key-file key $F");
  CAPTURE(line);
  if (line.starts_with("encrypt")) REQUIRE(folder.shell(defaultJdk() + "/bin/jar cf plain.jar key").status == 0);
  const std::string out = folder.write("out", "# My notes\n");
  CHECK_THAT(folder.shell("$CL " + line).err, containsText("will not replace out"));
  CHECK(readFile(out) == "# My notes\n");
  CHECK(folder.shell("F=--force; $CL " + line).status == 0);
  CHECK(folder.shell("$CL " + line).status == 0);
  const std::string complete = readFile(out);
  CHECK(complete != "# My notes\n");
  CHECK(folder.shell("ulimit -f 0; $CL " + line + " >/dev/null").status != 0);
  CHECK(readFile(out) == complete);
}

TEST_CASE("a baseline that was edited by hand can be written anew") {
  const ProbeFolder folder;
  const std::string path = folder.write("known", "\xEF\xBB\xBF# ours\r\n\r\nclassload baseline 1\r\n=======\r\n");
  CHECK(folder.shell("$CL check -cp . --stage load --write-baseline known").status == 0);
  CHECK(readFile(path) == "# ours\n\nclassload baseline 2\n");
}

TEST_CASE("a run that does not start leaves an earlier trace alone") {
  const ProbeFolder folder;
  REQUIRE(folder.shell("$CL run --trace t.json Probe").status == 0);
  const std::string earlier = readFile(folder.path("t.json"));
  CHECK(folder.shell("$CL run --trace t.json Missing").status == 1);
  CHECK(folder.shell("$CL statics --trace t.json Missing").status == 2);
  CHECK(readFile(folder.path("t.json")) == earlier);
  CHECK(folder.shell("$CL run --trace t.json Probe flood >/dev/full").status == 7);
  CHECK(readFile(folder.path("t.json")) != earlier);
}

TEST_CASE("a file can be written to standard output, after the report") {
  CHECK(ProbeFolder().shell("$CL check -cp . --stage load --format tsv --write-baseline /dev/stdout").out ==
        "Probe\tok\nclassload baseline 2\n");
}

}  // namespace
}  // namespace classload::test
