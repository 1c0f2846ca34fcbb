#include "support/command.hpp"

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// A folder to run the command in.
struct Workplace : TempFolder {
  void add(const std::string& folder, const Classes& classes) const {
    for (const ClassBuilder& type : classes) write(folder + '/' + classFilePath(type.name()), type.build().span());
  }

  /// Echo prints the property "p", whether assertions are on, and its arguments.
  void addEcho(const std::string& folder) const {
    const auto echo = testing::compileJava({{"Echo", R"(public class Echo {
          public static void main(String[] words) {
            boolean asserts = false;
            assert asserts = true;
            System.out.print(System.getProperty("p") + (asserts ? " asserting" : "") + ":" + String.join("|", words));
            if (words.length == 1 && words[0].equals("exit")) System.exit(7);
          }
        })"}});
    write(folder + "/Echo.class", echo->read("Echo.class").value_or(Bytes()).span());
  }

  void jar(Names arguments) const {
    arguments.insert(arguments.begin(), defaultJdk() + "/bin/jar");
    REQUIRE(runCommand({arguments, path()}).status == 0);
  }

  CommandResult classload(Names arguments, const std::string& classPathVariable = "CLASSPATH") const {
    arguments.insert(arguments.begin(), commandPath());
    return runCommand({arguments, path(), {classPathVariable}});
  }
};

TEST_CASE("run takes the class path in each of java's spellings, the last one winning") {
  const Workplace place;
  place.addEcho("classes");
  CHECK(place.classload({"run", "-cp", "nowhere", "-classpath", "classes", "Echo"}).out == "null:");
  CHECK(place.classload({"run", "--class-path=classes", "Echo"}, "CLASSPATH=nowhere").out == "null:");
  CHECK(place.classload({"run", "Echo"}, "CLASSPATH=classes").out == "null:");
  CHECK(place.classload({"run", "--location", "file:" + place.path("classes/"), "Echo"}).out == "null:");
  place.addEcho(".");
  CHECK(place.classload({"run", "Echo"}).out == "null:");
}

TEST_CASE("run leaves what follows the main class to the program, and exits with its status") {
  const Workplace place;
  place.addEcho(".");
  CHECK(place.classload({"run", "-Dp=a=b", "-ea", "-Xmx64m", "-Xss512K", "-XX:+UseSerialGC", "Echo", "-cp", "@x", "é"})
            .out == "a=b asserting:-cp|@x|é");
  CHECK(place.classload({"run", "Echo", "exit"}).status == 7);
}

TEST_CASE("run reads argument files as java does, however they were saved") {
  const Workplace place;
  place.addEcho("my classes");
  const std::string lineEnd = GENERATE(as<std::string>(), "\n", "\r\n");
  const std::string start = lineEnd == "\n" ? "" : "\xEF\xBB\xBF";
  place.write("flags", start + "-cp 'my classes' # a comment" + lineEnd + R"(-Dp="x\t\)" + lineEnd + "   #y\"" +
                           lineEnd + R"(Echo a\b '' @c)");
  CHECK(place.classload({"run", "@flags", "@d"}).out == "x\t#y:a\\b||@c|@d");
}

TEST_CASE("run starts a jar's Main-Class, and says why it cannot") {
  const Workplace place;
  place.addEcho(".");
  place.jar({"cfe", "app.jar", "Echo", "Echo.class"});
  place.jar({"cf", "lib.jar", "Echo.class"});
  CHECK(place.classload({"run", "-jar", "app.jar", "one"}).out == "null:one");
  CHECK_THAT(place.classload({"run", "-jar", "lib.jar"}).err, containsText("no main manifest attribute, in lib.jar"));
  CHECK_THAT(place.classload({"run", "-jar", "none.jar"}).err, containsText("Unable to access jarfile none.jar"));
  CHECK_THAT(place.classload({"run", "-jar", "Echo.class"}).err, containsText("Invalid or corrupt jarfile Echo.class"));
}

TEST_CASE("run exits with 1 and the reason if it cannot start") {
  const Workplace place;
  const auto [arguments, reason] = GENERATE(table<Names, std::string>({
      {{"run"}, "Usage:"},
      {{"run", "Missing"}, "Could not find or load main class Missing"},
      {{"run", "-cp"}, "-cp requires"},
      {{"run", "-bogus", "A"}, "Unrecognized option: -bogus"},
      {{"run", "-Xmx12q", "A"}, "Invalid maximum heap size: -Xmx12q"},
      {{"run", "-Xss99999999999999t", "A"}, "Invalid thread stack size"},
      {{"run", "-Xss2g", "A"}, "Invalid thread stack size"},
      {{"run", "-XX:MaxHeapSize=0", "A"}, "Invalid maximum heap size"},
      {{"run", "@absent"}, "could not open `absent'"},
      {{"run", "--java-home", "nowhere", "A"}, "nowhere"},
  }));
  const CommandResult result = place.classload(arguments);
  CHECK(result.status == 1);
  CHECK_THAT(result.err, containsText(reason));
}

TEST_CASE("-verbose:class names each class with its source") {
  const Workplace place;
  place.addEcho("classes");
  const std::string log = place.classload({"run", "-verbose:class", "-cp", "classes", "Echo"}).out;
  CHECK_THAT(log, containsText("[class,load] java.lang.Object source: jrt:/java.base\n"));
  CHECK_THAT(log, containsText("[class,load] Echo source: file:/") && containsText("/classes/\n"));
}

TEST_CASE("check gives one line for each class, up to the stage that was asked for") {
  const Workplace place;
  place.add("classes", {ClassBuilder("p.Good"), ClassBuilder("p.Orphan").extends("p.Gone"),
                        running("p.Bad", "aconst_null"), ClassBuilder("p.Odd\tName")});
  const CommandResult loaded = place.classload({"check", "-cp", "classes", "--stage", "load", "--format", "tsv"});
  CHECK(loaded.out ==
        "p.Bad\tok\np.Good\tok\np.Odd\\u0009Name\tok\np.Orphan\tjava.lang.NoClassDefFoundError\tp/Gone\n");
  CHECK(loaded.status == 1);
  CHECK_THAT(place.classload({"check", "--stage=link", "--format=tsv", "--jobs", "3", "-cp", "classes"}).out,
             containsText("p.Bad\tjava.lang.VerifyError\t"));
  CHECK_THAT(place.classload({"check", "-cp", "classes", "--stage", "link"}).out,
             containsText("breaks        p.Orphan"));
}

TEST_CASE("check warns of a dead path entry, and still exits with 0") {
  const Workplace place;
  place.add("classes", {ClassBuilder("p.Good")});
  const CommandResult result = place.classload({"check", "--stage", "link", "-cp", "gone.jar:classes"});
  CHECK(result.status == 0);
  CHECK_THAT(result.out + result.err, containsText("gone.jar"));
}

TEST_CASE("a subcommand exits with 2 if it cannot do its job") {
  const Workplace place;
  const Names arguments =
      GENERATE(Names{}, Names{"bogus"}, Names{"check"}, Names{"check", "-cp", "gone.jar"},
               Names{"check", "-cp", ".", "--stage", "bogus"}, Names{"check", "-cp", ".", "--jobs", "0"},
               Names{"check", "-cp", ".", "--java-home", "nowhere"}, Names{"dump", "Gone.class"},
               Names{"dump", "-cp", ".", "p.Gone"}, Names{"encrypt", "a.jar", "b.jar"});
  CAPTURE(arguments);
  const CommandResult result = place.classload(arguments);
  CHECK(result.status == 2);
  CHECK_FALSE(result.err.empty());
}

TEST_CASE("dump prints a file or a class of the path, and exits with 1 if it is damaged") {
  const Workplace place;
  place.add("classes", {ClassBuilder("p.A").extends("p.Gone").methodReturning("answer", 42)});
  const CommandResult byName = place.classload({"dump", "-cp", "classes", "p.A"});
  CHECK(byName.status == 0);
  CHECK_THAT(byName.out, containsText("answer"));
  CHECK(place.classload({"dump", "classes/p/A.class"}).out == byName.out);
  place.write("Cut.class", ClassBuilder("Cut").build().slice(0, 40).span());
  CHECK(place.classload({"dump", "Cut.class"}).status == 1);
}

TEST_CASE("an encrypted jar runs with its key, and not with another") {
  const Workplace place;
  place.addEcho(".");
  place.jar({"cfe", "plain.jar", "Echo", "Echo.class"});
  place.write("key", std::string(32, 'k'));
  place.write("other", std::string(32, 'o'));
  REQUIRE(place.classload({"encrypt", "plain.jar", "secret.jar", "--key-file", "key"}).status == 0);
  CHECK(place.classload({"run", "--key-file", "key", "-jar", "secret.jar"}).out == "null:");
  CHECK_THAT(place.classload({"run", "--key-file", "other", "-cp", "secret.jar", "Echo"}).err, containsText("key"));
}

TEST_CASE("every subcommand's help has an example") {
  const std::string name = GENERATE(as<std::string>(), "run", "check", "dump", "encrypt");
  const CommandResult result = Workplace().classload({name, "--help"});
  CHECK(result.status == 0);
  CHECK_THAT(result.out, containsText("  classload " + name));
}

}  // namespace
}  // namespace classload::test
