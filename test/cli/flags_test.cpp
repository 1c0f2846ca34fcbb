#include "probe.hpp"
#include "support/catch.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

TEST_CASE("run heeds the flags that change what a program sees") {
  const auto [line, answers] = GENERATE(table<std::string, std::string>({
      {"Probe boxes direct trace deep gc null", "false;2097152;1024;StackOverflowError;true;true;"},
      {"-XX:ActiveProcessorCount=37 Probe cores", "37;"},
      {"-XX:MaxRAM=512m Probe heap", "128;"},
      {"-XX:MaxRAMPercentage=62.5 -XX:MaxRAM=0x40000000 Probe heap", "640;"},
      {"-XX:MaxRAM=1g -XX:MaxRAMFraction=2 Probe heap", "512;"},
      {"-XX:MaxRAM=200m -XX:MaxRAMPercentage=10 Probe heap", "100;"},
      {"-XX:MaxRAM=200m -XX:MinRAMPercentage=25 Probe heap", "50;"},
      {"-XX:MaxRAM=512m -Xms400m Probe heap", "400;"},
      {"-XX:MaxRAM=1g -XX:ErgoHeapSizeLimit=200m Probe heap", "200;"},
      {"-XX:MaxHeapSize=1g -Xmx48m -XX:MaxRAMPercentage=90 Probe heap", "48;"},
      {"-XX:AutoBoxCacheMax=500 Probe boxes", "true;"},
      {"-XX:MaxDirectMemorySize=1m Probe direct", "OutOfMemoryError;"},
      {"-XX:ThreadStackSize=32768 Probe deep", "true;"},
      {"-XX:MaxJavaStackTraceDepth=5 Probe trace", "5;"},
      {"-XX:MaxJavaStackTraceDepth=-1 Probe trace", "2003;"},
      {"-XX:-StackTraceInThrowable Probe trace", "0;"},
      {"-XX:+DisableExplicitGC Probe gc", "false;"},
      {"-XX:-ShowCodeDetailsInExceptionMessages Probe null", "false;"},
      {"-Djdk.module.path=x -Djdk.module.mine=y Probe jdk.module.path jdk.module.mine", "null;y;"},
  }));
  CAPTURE(line);
  CHECK(ProbeFolder().shell("$CL run " + line).out == answers);
}

TEST_CASE("run counts the processors of its affinity mask") {
  const std::string firstAllowed = "$(taskset -pc $$ | sed 's/.*: //; s/[-,].*//')";
  CHECK(ProbeFolder().shell("taskset -c " + firstAllowed + " $CL run -XX:-UseContainerSupport Probe cores").out ==
        "1;");
}

TEST_CASE("run accepts the tuning flags of start scripts") {
  const CommandResult result = ProbeFolder().shell(
      "$CL run -server -Xms16m -Xmn8m -Xshare:off -noverify -XX:+UseG1GC -XX:MaxGCPauseMillis=20 -XX:+AlwaysPreTouch "
      "-XX:+HeapDumpOnOutOfMemoryError -XX:MaxMetaspaceSize=256m -XX:+CMSClassUnloadingEnabled -XX:+ClassUnloading "
      "-XX:-OmitStackTraceInFastThrow -XX:CompileCommand=exclude,A::b '-Xlog:gc*:file=gc.log' -Xloggc:gc.log "
      "-XX:VMThreadStackSize=512 -XX:MaxNewSize=8m -Dcom.sun.management.jmxremote.ssl=false -Duser.dir=$PWD "
      "--illegal-access=permit -Djava.security.manager=allow -Djava.endorsed.dirs= -Dp=ran Probe p");
  CHECK(result.out + result.err == "ran;");
}

TEST_CASE("run refuses a flag that it can neither heed nor ignore") {
  const auto [flag, reason] = GENERATE(table<std::string, std::string>({
      {"-Djava.security.manager", "no security manager"},
      {"-Djava.security.manager=acme.Guard", "no security manager"},
      {"-Djdk.module.main=acme", "name the main module with -m"},
      {"-XX:+AllowParallelDefineClass", "is not supported"},
      {"-XX:StartFlightRecording:filename=a.jfr", "is not supported"},
      {"-XX:MaxRamPercentage=50", "Did you mean -XX:MaxRAMPercentage"},
      {"-XX:DisableExplicitGC=true", "Did you mean -XX:+DisableExplicitGC"},
      {"-XX:MaxRAMPercent=10", "Did you mean -XX:MaxRAMPercentage"},
      {"-XX:MinHeapSzie=1m", "Did you mean -XX:MinHeapSize"},
      {"-XX:+ExitOnOutOfMemory", "Did you mean -XX:+ExitOnOutOfMemoryError"},
      {"-Xms200m -Xmx100m", "Initial heap size set to a larger value"},
      {"-XX:MinHeapSize=200m -Xmx100m", "Incompatible minimum and maximum"},
      {"-Dcom.sun.management.jmxremote.port=9010", "no management agent"},
      {"-Duser.dir=/", "relative class path entry"},
      {"-Duser.dir=/ -cp $PWD:lib", "relative class path entry \"lib\""},
      {"-XX:UseG1GC", "Improperly specified"},
      {"-XX:MaxRAMPercentage=101", "Invalid percentage"},
      {"-XX:ActiveProcessorCount=two", "Invalid value"},
      {"-XX:VMOptionsFile=absent", "could not open"},
      {"-Xshare:dump", "Unrecognized option"},
  }));
  const CommandResult result = ProbeFolder().shell("$CL run " + flag + " Probe cores");
  CHECK(result.status == 1);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, containsText(reason));
}

TEST_CASE("a host cannot ask for a security manager or for module flags by a property") {
  const std::string name = GENERATE("java.security.manager", "jdk.module.addopens.0");
  CHECK_THROWS_WITH(Runtime({.properties = {{name, ""}}}), containsText(name + " is not supported"));
}

TEST_CASE("-noverify is refused at the first class that fails verification") {
  const ProbeFolder folder;
  folder.write("Bad.class", running("Bad", "pop").build().span());
  CHECK(folder.shell("$CL run Probe bad").out == "VerifyError;");
  const CommandResult result = folder.shell("$CL run -noverify Probe bad");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, containsText("-noverify is not supported"));
}

TEST_CASE("run acts on an OutOfMemoryError before the program can catch it") {
  const ProbeFolder folder;
  const CommandResult exited = folder.shell("$CL run -Xmx16m -XX:+ExitOnOutOfMemoryError Probe hog");
  CHECK(exited.status == 3);
  CHECK(exited.out == "Terminating due to java.lang.OutOfMemoryError: Java heap space\n");
  const CommandResult told =
      folder.shell("echo $$ >own; exec $CL run -Xmx16m '-XX:OnOutOfMemoryError=echo %p >>told' Probe hog hog");
  CHECK_THAT(told.out, containsText("OutOfMemoryError;OutOfMemoryError;"));
  CHECK(readFile(folder.path("told")) == readFile(folder.path("own")));
}

TEST_CASE("a flag that ends the process at an error leaves the trace") {
  const std::string line = GENERATE("-Xmx16m -XX:+ExitOnOutOfMemoryError Probe hog", "-noverify Probe bad");
  const ProbeFolder folder;
  folder.write("Bad.class", running("Bad", "pop").build().span());
  CHECK(folder.shell("$CL run --trace trace " + line).status != 0);
  CHECK_THAT(readFile(folder.path("trace")), containsText("Probe"));
}

TEST_CASE("check refuses at once to write a trace and a baseline to one file") {
  const CommandResult result = ProbeFolder().shell("$CL check -cp . --trace same --write-baseline ./same");
  CHECK(result.status == 2);
  CHECK(result.out.empty());
  CHECK_THAT(result.err, containsText("name the same file"));
}

TEST_CASE("run reads java's variables in java's order, and says so") {
  const ProbeFolder folder;
  folder.write("more", "-Db=file -Dc=file");
  const CommandResult result = folder.shell(R"(JAVA_TOOL_OPTIONS="-Da='x y'\n# -Db=tool -Djava.class.path=none" )"
                                            "JDK_JAVA_OPTIONS=@more _JAVA_OPTIONS=-Dd=last "
                                            "$CL run -Dc=line -Dd=line Probe a b c d");
  CHECK(result.out == R"(x y\n#;file;line;last;)");
  CHECK(result.err ==
        "NOTE: Picked up JDK_JAVA_OPTIONS: @more\n"
        "Picked up JAVA_TOOL_OPTIONS: -Da='x y'\\n# -Db=tool -Djava.class.path=none\n"
        "Picked up _JAVA_OPTIONS: -Dd=last\n");
}

TEST_CASE("run refuses what java refuses in its variables") {
  const auto [setting, reason] = GENERATE(table<std::string, std::string>({
      {"JAVA_TOOL_OPTIONS='-cp .'", "Unrecognized option in JAVA_TOOL_OPTIONS: -cp"},
      {"JAVA_TOOL_OPTIONS=-agentlib:jdwp", "Unrecognized option in JAVA_TOOL_OPTIONS"},
      {"_JAVA_OPTIONS='-Da=\"b'", "Unmatched quote in _JAVA_OPTIONS"},
      {"JDK_JAVA_OPTIONS=Probe", "cannot hold a main class"},
  }));
  const CommandResult result = ProbeFolder().shell(setting + " $CL run Probe");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, containsText(reason));
}

TEST_CASE("a VMOptionsFile counts where it stands, and a Flags file comes before all") {
  const ProbeFolder folder;
  folder.write("options", "\xEF\xBB\xBF-Da=file\r\n\"-Db=x y\" -Dc=file\r\n");
  folder.write("flags", "# sizes\nActiveProcessorCount=5\nMaxHeapSize=64m\n");
  folder.write("loop", "-XX:VMOptionsFile=loop");
  CHECK(folder.shell("$CL run -Da=line -XX:VMOptionsFile=options -Dc=line Probe a b c").out == "file;x y;line;");
  CHECK(folder.shell("$CL run -Xmx32m -XX:Flags=flags Probe cores heap").out == "5;32;");
  CHECK_THAT(folder.shell("$CL run -XX:VMOptionsFile=loop Probe").err, containsText("may not name another"));
}

TEST_CASE("the command does not echo the credentials of a URL in the wrong place") {
  const std::string line = GENERATE("$CL run $U", "$CL run -jar $U", "$CL run --locaton=$U Probe", "$CL run @$U",
                                    "$CL check -cp . $U", "$CL check --war $U", "$CL check --loader $U",
                                    "$CL explain $U", "$CL dump $U", "$CL $U", "JDK_JAVA_OPTIONS=-Da=$U $CL run Probe");
  CAPTURE(line);
  const CommandResult result = ProbeFolder().shell("U='http://me:hush@127.0.0.1:1/a.jar?token=hush'; " + line);
  CHECK_THAT(result.out + result.err, containsText("127.0.0.1:1/a.jar") && !containsText("hush"));
}

}  // namespace
}  // namespace classload::test
