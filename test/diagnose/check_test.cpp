#include <cmath>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

using testing::access::kAbstract;
using testing::access::kPrivate;
using testing::access::kPublic;
using testing::access::kStatic;

/// A loader "web" over one jar for each list: "1.jar", "2.jar" and so on.
struct Checked {
  explicit Checked(const std::vector<Classes>& jars, Limits limits = {})
      : runtime({.core = Core::BuiltIn, .limits = limits}) {
    ClassPath path;
    for (const Classes& jar : jars) path.add(sourceOf(jar, std::to_string(path.locations().size() + 1) + ".jar"));
    loader = UrlClassLoader::create("web", runtime.systemLoader(), path);
  }

  std::vector<Finding> findings(const CheckOptions& options = {}) const { return check({loader}, options).findings; }
  Names headings(const CheckOptions& options = {}) const {
    Names lines;
    for (const Finding& finding : findings(options)) lines.push_back(finding.title + ' ' + finding.subject);
    return lines;
  }

  Runtime runtime;
  LoaderPtr loader;
};

std::string notesOf(const Finding& finding) {
  std::string text;
  for (const Finding::Note& note : finding.notes) text += note.label + ": " + note.text + '\n';
  return text;
}

TEST_CASE("a removed method is traced to the shadowed jar that has it") {
  const Checked world({{running("app.Main", "aconst_null, invokestatic lib.Codec.legacy (Ljava.lang.String;)I")},
                       {ClassBuilder("lib.Codec")},
                       {ClassBuilder("lib.Codec").staticMethod("legacy", "(Ljava/lang/String;)I", "iconst_1, ireturn"),
                        ClassBuilder("lib.Old")}});
  REQUIRE(world.headings() ==
          Names{"NoSuchMethodError lib.Codec.legacy(String)", "DuplicateClass lib.Codec", "MixedPackage lib"});
  const Finding finding = world.findings().front();
  CHECK(notesOf(finding) ==
        "resolved in: 2.jar (#2, loader web), which lacks it\npresent in: 3.jar (#3), shadowed\n"
        "try: 3.jar in place of 2.jar\n");
  REQUIRE(finding.uses.size() == 1);
  CHECK(finding.uses[0].methodName == "run");
  CHECK(finding.uses[0].place.location == "1.jar");
  CHECK_FALSE(world.findings().back().isError());
}

TEST_CASE("copies with the same bytes are no finding, even in jars that differ otherwise") {
  CHECK(Checked({{ClassBuilder("a.A"), ClassBuilder("a.B")}, {ClassBuilder("a.A"), ClassBuilder("a.C")}})
            .headings()
            .empty());
}

TEST_CASE("one missing library is one finding, however it is needed") {
  const Checked world(
      {{running("org.app.A", "getstatic org.lib.x.One.n I"), ClassBuilder("org.app.B").extends("org.lib.y.Two"),
        ClassBuilder("org.app.C").extends("org.app.B"), running("org.app.D", "getstatic org.other.Three.n I")}});
  REQUIRE(world.headings() == Names{"NoClassDefFoundError org.lib.*", "NoClassDefFoundError org.other.Three"});
  CHECK(world.findings()[0].items == Names{"org.lib.x.One", "org.lib.y.Two"});
  CHECK(world.findings()[0].uses.size() == 3);
}

TEST_CASE("a broken class is blamed for its subclasses and its users") {
  const Checked world({{ClassBuilder("a.Bad").staticMethod("f", "()I", "aconst_null, ireturn"),
                        ClassBuilder("a.Apt").extends("a.Bad"), running("a.User", "invokestatic a.Bad.f ()I")}});
  REQUIRE(world.headings() == Names{"VerifyError a.Bad"});
  CHECK(world.findings()[0].uses.size() == 3);
}

TEST_CASE("the classes of one jar that are too new are one finding") {
  CHECK(Checked({{ClassBuilder("a.A").version(99), ClassBuilder("a.B").version(99)}}).headings() ==
        Names{"UnsupportedClassVersionError the classes of 1.jar"});
}

TEST_CASE("the classes of a path that starts at the wrong folder are one finding") {
  const SmallWorld world;
  for (const std::string name : {"A", "B"}) world.source->put(name + ".class", ClassBuilder("a." + name).build());
  const std::vector<Finding> findings = check({world.app}).findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].subject == "the classes of app.jar");
  CHECK(findings[0].items == Names{"A", "B"});
  CHECK_THAT(explain(*world.app, "a.A").nearMisses.at(0), containsText("a folder too deep"));
}

TEST_CASE("a method whose parameter has moved to another package is shown in full") {
  const Checked world({{running("a.User", "aconst_null, invokestatic a.Lib.f (Ljavax.Request;)I"),
                        ClassBuilder("a.Lib").staticMethod("f", "(Ljakarta/Request;)I", "iconst_0, ireturn")}});
  CHECK_THAT(notesOf(world.findings().at(0)),
             containsText("wanted: 'int a.Lib.f(javax.Request)'\nit has: 'int a.Lib.f(jakarta.Request)'"));
}

TEST_CASE("an implementation that is not public is given as the reason") {
  const Checked world({{face("a.Face").abstractMethod("f", "()V"),
                        ClassBuilder("a.Shy").implements("a.Face").method("f", "()V", "return", 0)}});
  CHECK_THAT(notesOf(world.findings().at(0)), containsText("but is not public"));
}

TEST_CASE("a class that two loaders have is a use for each") {
  const SmallWorld world({ClassBuilder("a.Lib")});
  const Classes user{running("a.User", "getstatic a.Lib.n I")};
  CHECK(check({loaderOf("one", world.app, user), loaderOf("two", world.app, user)}).findings.at(0).uses.size() == 2);
}

TEST_CASE("an abstract method without an implementation is found in concrete classes only") {
  const Checked world({{face("a.Face").abstractMethod("f", "()V"),
                        ClassBuilder("a.Half").flags(kPublic | kAbstract).implements("a.Face"),
                        ClassBuilder("a.Whole").extends("a.Half")}});
  REQUIRE(world.headings() == Names{"AbstractMethodError a.Face.f()"});
  REQUIRE(world.findings()[0].uses.size() == 1);
  CHECK(world.findings()[0].uses[0].className == "a.Whole");
}

TEST_CASE("an abstract class's bridge to an abstract method is no finding, but any other such call is") {
  constexpr unsigned kBridge = 0x0040;
  const auto calling = [](unsigned flags) {
    return Checked({{ClassBuilder("a.Top").flags(kPublic | kAbstract).abstractMethod("f", "()V"),
                     ClassBuilder("a.Mid")
                         .flags(kPublic | kAbstract)
                         .extends("a.Top")
                         .method("g", "()V", "aload_0, invokespecial a.Top.f ()V, return", flags)}})
        .headings();
  };
  CHECK(calling(kPublic | kBridge).empty());
  CHECK(calling(kPublic) == Names{"AbstractMethodError a.Top.f()"});
}

TEST_CASE("the constructor call of a failed `new` is no second finding") {
  const Checked world({{running("a.User", create("a.Face") + ", iconst_0"), face("a.Face")}});
  REQUIRE(world.headings() == Names{"InstantiationError a.Face"});
  CHECK_THAT(notesOf(world.findings()[0]), containsText("it is an interface"));
}

TEST_CASE("two loaders that disagree on a type in a signature violate a constraint") {
  const SmallWorld world(
      {ClassBuilder("a.Price"), ClassBuilder("a.Shop").staticMethod("pay", "(La/Price;)I", "iconst_0, ireturn")});
  const LoaderPtr plugin = loaderOf(
      "plugin", world.app,
      {ClassBuilder("a.Price"), running("a.Cart", create("a.Price") + ", invokestatic a.Shop.pay (La.Price;)I")},
      Delegation::ChildFirst);
  const std::vector<Finding> findings = check({world.app, plugin}).findings;
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].kind == FindingKind::ConstraintViolation);
  CHECK_THAT(notesOf(findings[0]), containsText("plugin.jar") && containsText("app.jar"));
}

TEST_CASE("a reference under a handler for its error is listed only on request") {
  const auto guarded = [](const std::string& caught, const std::string& handler) {
    return Checked({{ClassBuilder("a.A").staticMethod(
        "f", "()V",
        "from: invokestatic a.Gone.f ()V, to: return, caught: " + handler + ", .catch from to caught " + caught)}});
  };
  CHECK(guarded("java.lang.LinkageError", "pop, return").headings().empty());
  CHECK(guarded("java.lang.Exception", "pop, return").headings().size() == 1);
  CHECK(guarded("java.lang.Throwable", "astore_0, aload_0, athrow").headings().size() == 1);
  CHECK(guarded("java.lang.Throwable", "athrow").headings().size() == 1);
  CHECK(guarded("java.lang.Throwable", "astore_0, iconst_0, ifeq on, nop, on: aload_0, athrow").headings().size() == 1);
  CHECK(guarded("java.lang.Throwable", "astore_0, iconst_0, ifeq on, aload_0, athrow, on: return").headings().empty());
  CHECK(guarded("java.lang.Throwable", "astore_0, iconst_0, ifeq from, aload_0, athrow").headings().empty());
  const std::vector<Finding> listed =
      guarded("java.lang.NoClassDefFoundError", "pop, return").findings({.listHandled = true});
  REQUIRE(listed.size() == 1);
  CHECK_FALSE(listed[0].isError());
}

TEST_CASE("an entry keeps the check to what it can reach") {
  const Checked world(
      {{running("a.Main", create("a.Used") + ", invokeinterface a.Face.f ()I"),
        face("a.Face").abstractMethod("f", "()I"),
        ClassBuilder("a.Used")
            .implements("a.Face")
            .method("f", "()I", "getstatic x.One.n I, ireturn")
            .method("g", "()I", "getstatic y.Two.n I, ireturn"),
        ClassBuilder("a.Unused").implements("a.Face").method("f", "()I", "getstatic z.Three.n I, ireturn")}});
  CHECK(world.headings().size() == 3);
  CHECK(world.headings({.entryClasses = {"a.Main"}}) == Names{"NoClassDefFoundError x.One"});
  CHECK_THROWS_WITH(world.headings({.entryClasses = {"a.Nope"}}), containsText("a.Nope"));
}

TEST_CASE("an entry reaches the initializer of an interface that has default methods, and of no other") {
  const Checked world({{ClassBuilder("a.Main").implements("a.Rich").implements("a.Plain"),
                        face("a.Rich").method("f", "()V", "return").initializer("getstatic x.One.n I, pop"),
                        face("a.Plain").initializer("getstatic y.Two.n I, pop")}});
  CHECK(world.headings({.entryClasses = {"a.Main"}}) == Names{"NoClassDefFoundError x.One"});
}

TEST_CASE("a baseline accepts what it lists, and no new class of the same library") {
  const ClassBuilder known = running("a.A", "getstatic lib.One.n I");
  const Baseline baseline = Baseline::parse(Baseline(Checked({{known}}).findings()).text());
  const Checked later({{known, running("a.B", "getstatic lib.Two.n I")}});
  CHECK(later.headings({.baseline = baseline}) == Names{"NoClassDefFoundError lib.Two"});
  CHECK(check({later.loader}, {.baseline = baseline}).accepted == 1);
}

TEST_CASE("a stored baseline of format 1 opens") {
  const std::string stored = readFile(sourcePath("test/diagnose/baseline-1.txt"));
  const Baseline baseline = Baseline::parse(stored);
  CHECK(baseline.accepts("NoSuchMethodError", "lib.Codec.legacy(String, int[])"));
  CHECK(baseline.accepts("NoClassDefFoundError", "café.Line\nBreak"));
  CHECK_FALSE(baseline.accepts("NoSuchFieldError", "lib.Codec.legacy(String, int[])"));
  CHECK(baseline.text() == stored);
}

TEST_CASE("a baseline may be edited and saved as people do") {
  CHECK(Baseline::parse("\xEF\xBB\xBF# ours\r\nclassload baseline 1 \r\n\r\n  DeadEntry\told jar.jar ")
            .accepts("DeadEntry", "old jar.jar"));
  CHECK_THROWS_WITH(Baseline::parse("classload baseline 3\n"), containsText("format 1 and 2, not 3"));
  CHECK_THROWS_WITH(Baseline::parse("DeadEntry a.jar\n"), containsText("line 1"));
  CHECK_THROWS_WITH(Baseline::parse("classload baseline 1\r\n\r\nDeadEntry\n"), containsText("line 3"));
}

TEST_CASE("a failed initializer is one finding with its first cause, and a limit is another") {
  const Checked world({{ClassBuilder("a.Asks").initializer("getstatic a.Fails.n I, pop"),
                        ClassBuilder("a.Later").initializer("getstatic a.Fails.n I, pop"),
                        ClassBuilder("a.Fails").staticField("n", 1).initializer("iconst_1, iconst_0, idiv, pop"),
                        ClassBuilder("a.Spins").initializer("again: iconst_1, ifne again")}},
                      {.instructions = 100'000});
  CHECK(world.headings().empty());
  const std::vector<Finding> findings = world.findings({.stage = CheckStage::Initialize});
  REQUIRE(findings.size() == 2);
  CHECK(findings[0].subject == "a.Fails");
  CHECK(findings[0].uses.size() == 3);
  CHECK_THAT(notesOf(findings[0]), containsText("ArithmeticException: / by zero"));
  CHECK(findings[1].title == "LimitExceeded");
}

TEST_CASE("an earlier failure is recognized after Java code has held its error through many others") {
  const Checked world({{ClassBuilder("a.Fails").staticField("n", 1).initializer("iconst_1, iconst_0, idiv, pop"),
                        ClassBuilder("a.Rethrows")
                            .initializer("from: getstatic a.Fails.n I, pop, to: return, "
                                         "caught: astore_0, bipush 40, istore_1, "
                                         "again: getstatic a.Fails.n I, pop, after: return, "
                                         "swallowed: pop, iinc 1 -1, iload_1, ifne again, aload_0, athrow, "
                                         ".catch from to caught java.lang.Error, "
                                         ".catch again after swallowed java.lang.Error")}});
  CHECK(world.headings({.stage = CheckStage::Initialize}) == Names{"ExceptionInInitializerError a.Fails"});
}

TEST_CASE("an initializer that meets a missing class adds no finding to that class's") {
  const Checked world(
      {{ClassBuilder("a.Needs").initializer("getstatic lib.Gone.n I, pop"), ClassBuilder("a.Sub").extends("a.Needs")}});
  const CheckOptions options{.stage = CheckStage::Initialize};
  REQUIRE(world.headings(options) == Names{"NoClassDefFoundError lib.Gone"});
  CHECK(world.findings(options)[0].uses.back().className == "a.Sub");
}

TEST_CASE("a failure that an earlier initializer caught is still told by its first cause") {
  const Checked world(
      {{ClassBuilder("a.Catches")
            .initializer(
                "from: getstatic a.Child.n I, pop, to: return, caught: pop, .catch from to caught java.lang.Error"),
        ClassBuilder("a.Child").extends("a.Fails").staticField("n", 1),
        ClassBuilder("a.Fails").initializer("iconst_1, iconst_0, idiv, pop")}});
  const std::vector<Finding> findings = world.findings({.stage = CheckStage::Initialize});
  REQUIRE(findings.size() == 1);
  CHECK(findings[0].title + ' ' + findings[0].subject == "ExceptionInInitializerError a.Fails");
  CHECK_THAT(notesOf(findings[0]), containsText("first cause: java.lang.ArithmeticException"));
}

TEST_CASE("an interface is in a cycle with a class that it makes only if it has default methods") {
  const auto headingsWith = [](const ClassBuilder& shape) {
    return Checked({{shape, ClassBuilder("a.Square").implements("a.Shape")}})
        .headings({.stage = CheckStage::Initialize});
  };
  ClassBuilder shape = face("a.Shape").staticMethod("unit", "()V", "return").initializer(create("a.Square") + ", pop");
  CHECK(headingsWith(shape).empty());
  CHECK(headingsWith(shape.method("f", "()V", "return")) == Names{"InitializerCycle a.Shape and a.Square"});
}

TEST_CASE("initializers that need each other are a cycle only if either can come first") {
  const ClassBuilder base = ClassBuilder("a.Base").initializer("invokestatic a.Sub.make ()V");
  const CheckOptions options{.stage = CheckStage::Initialize};
  const Checked open({{base, ClassBuilder("a.Sub").extends("a.Base").staticMethod("make", "()V", "return")}});
  REQUIRE(open.headings(options) == Names{"InitializerCycle a.Base and a.Sub"});
  CHECK_THAT(notesOf(open.findings(options)[0]), containsText("a.Base as the superclass of a.Sub"));
  constexpr unsigned kSynthetic = 0x1000;
  const ClassBuilder closed =
      ClassBuilder("a.Sub")
          .extends("a.Base")
          .method("make", "()V", "return", kStatic | kSynthetic)
          .method("<init>", "()V", "aload_0, invokespecial a.Base.<init> ()V, return", kPrivate);
  CHECK(Checked({{base, closed}}).headings(options).empty());
}

TEST_CASE("statics are shown after preparation and after initialization, with the order") {
  const SmallWorld world(
      {ClassBuilder("a.A").constant("NAME", "x\n").staticField("n", 7).initializer("getstatic a.B.m I, pop"),
       ClassBuilder("a.B").staticField("m", 1)});
  const StaticsReport report = watchInitialization(world.get("a.A"));
  REQUIRE(report.fields.size() == 2);
  CHECK(report.fields[0].prepared == report.fields[0].initialized);
  CHECK(report.fields[0].prepared.find('\n') == std::string::npos);
  CHECK(report.fields[1].prepared == "0");
  CHECK(report.fields[1].initialized == "7");
  REQUIRE(report.order.size() == 2);
  CHECK(report.order[1].depth == 1);
  CHECK(report.order[1].trigger == "getstatic in a.A.<clinit>");
}

TEST_CASE("statics are written as in Java") {
  const SmallWorld world(
      {ClassBuilder("a.A").constant("a", "say \"x\"").constant("b", 1.0).constant("c", std::nan(""))});
  Names values;
  for (const StaticValue& field : watchInitialization(world.get("a.A")).fields) values.push_back(field.initialized);
  CHECK(values == Names{R"("say \"x\"")", "1.0", "NaN"});
}

TEST_CASE("explain names the copy that fails, and the sound one that it shadows") {
  const SmallWorld world({ClassBuilder("a.A").version(99)});
  const Explanation explanation = explain(*loaderOf("plugin", world.app, {ClassBuilder("a.A")}), "a.A");
  CHECK(explanation.error.value().javaType() == "java.lang.UnsupportedClassVersionError");
  CHECK(explanation.winner.value().location == "app.jar");
  CHECK(explanation.shadowed.at(0).place.location == "plugin.jar");
  CHECK_FALSE(explain(*world.app, "a.Absent").winner);
}

TEST_CASE("explain names the winner and every shadowed copy") {
  const SmallWorld world({ClassBuilder("a.A")});
  const Explanation explanation =
      explain(*loaderOf("plugin", world.app, {ClassBuilder("a.A").staticField("n", 1)}), "a.A");
  CHECK(explanation.winner.value().text() == "app.jar (#1, loader app)");
  REQUIRE(explanation.shadowed.size() == 1);
  CHECK(explanation.shadowed[0].place.loaderName == "plugin");
  CHECK(explanation.shadowed[0].differs);
  CHECK(explanation.steps.front().loaderName == "plugin");
  CHECK(explanation.steps.back().kind == EventKind::Defined);
}

TEST_CASE("near misses are in explain and in the errors") {
  const SmallWorld world({ClassBuilder("a.Codec"), running("a.User", "getstatic b.Codec.n I")});
  world.source->put("a/Plain.java", Bytes::copyOf("class Plain {}"));
  const LoaderPtr sibling = loaderOf("sibling", world.app, {ClassBuilder("a.Private")});
  sibling->loadClass("a.Private");
  const auto [name, hint] = GENERATE(table<std::string, std::string>({{"a.codec", "a.Codec, in other letter case"},
                                                                      {"b.Codec", "a.Codec, in another package"},
                                                                      {"a.Plain$Inner", "only its source"},
                                                                      {"a.Private", "(loader sibling) has it"}}));
  CHECK_THAT(explain(*world.app, name).nearMisses.at(0), containsText(hint));
  CHECK_THAT(errorOf([&, wanted = name] { world.get(wanted); }).account(), containsText(hint));
  CHECK_THAT(errorOf([&] { world.get("a.User").callStatic<int>("run"); }).account(),
             containsText("a.Codec, in another package"));
}

TEST_CASE("a trace nests the loading of a superclass in that of its subclass") {
  SmallWorld world({ClassBuilder("a.Base"), ClassBuilder("a.Sub").extends("a.Base")});
  const Trace trace(world.runtime);
  world.get("a.Sub");
  const std::vector<TraceSpan> spans = trace.spans();
  REQUIRE(spans.size() >= 2);
  const TraceSpan& base = spans.end()[-2];
  const TraceSpan& sub = spans.back();
  CHECK(base.event.className == "a.Base");
  CHECK(sub.start <= base.start);
  CHECK(base.start + base.length <= sub.start + sub.length);
}

}  // namespace
}  // namespace classload::test
