#include "jdk/builtin_core.hpp"

#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

#include "base/text.hpp"
#include "support/catch.hpp"
#include "support/variable.hpp"

namespace classload::testing {
namespace {

using test::containsText;

struct OnTheCore {
  Runtime runtime{{.core = Core::BuiltIn, .limits = {.heapBytes = 8 << 20}}};

  Class load(const std::shared_ptr<MemorySource>& source) {
    return UrlClassLoader::create("test", runtime.systemLoader(), {source})->loadClass("A");
  }
  Class compile(const std::string& members) {
    return load(compileJava({{"A", "public class A {\n" + members + "}"}}, {.flags = {"--release", "11"}}));
  }
};

TEST_CASE("every class of the built-in core verifies, and has the superclass that it has in the JDK") {
  Runtime core({.core = Core::BuiltIn, .verifyJdk = true});
  Runtime jdk({.core = Core::Jdk});
  const std::vector<std::string> paths = vm::builtInCore()->list().value();
  REQUIRE(paths.size() > 40);
  for (const std::string& path : paths) {
    const std::string name = vm::dotted(path.substr(0, path.rfind('.')));
    CAPTURE(name);
    const Class ours = core.bootstrapLoader()->loadClass(name);
    ours.initialize();
    const auto superclassOf = [](const Class& type) { return type.superclass() ? type.superclass()->name() : ""; };
    CHECK(superclassOf(ours) == superclassOf(jdk.bootstrapLoader()->loadClass(name)));
  }
}

TEST_CASE_METHOD(OnTheCore, "the built-in core runs initializers over primitives, arrays, strings and classes") {
  const Class type = compile(R"(
      static int[] squares = new int[4];
      static { for (int n = 0; n < 4; n++) squares[n] = n * n; }
      static int[] copy = squares.clone();
      static String text = "grüß 🙂";
      static int pick(String key) { switch (key) { case "a": return 1; case "ü": return 2; default: return -1; } }
      static int facts() { return text.length() * 1000 + text.charAt(2); }
      static String name() { return new A().getClass().getName(); }
      static ClassLoader loader() { return A.class.getClassLoader(); })");
  CHECK(type.getStatic<std::vector<int>>("copy") == std::vector<int>{0, 1, 4, 9});
  CHECK(type.getStatic<std::string>("text") == "grüß 🙂");
  CHECK(type.callStatic<int>("pick", "ü") == 2);
  CHECK(type.callStatic<int>("facts") == 7252);
  CHECK(type.callStatic<std::string>("name") == "A");
  CHECK(type.callStatic<std::shared_ptr<ClassLoader>>("loader") == type.loader());
}

TEST_CASE_METHOD(OnTheCore, "an exception on the built-in core has its message, cause and stack trace") {
  const Class type = compile(R"(static int zero;
      static int divide() { return 1 / zero; }
      static { try { divide(); } catch (ArithmeticException e) { throw new IllegalStateException("no", e); } })");
  try {
    type.initialize();
    FAIL("the initializer returned");
  } catch (const ExceptionInInitializerError& error) {
    REQUIRE(error.cause() != nullptr);
    CHECK(error.cause()->message() == "no");
    CHECK(error.cause()->stackTrace().at(0).methodName == "<clinit>");
    const JavaException* first = error.cause()->cause();
    REQUIRE(first != nullptr);
    CHECK(first->javaType() == "java.lang.ArithmeticException");
    CHECK(first->stackTrace().at(0).fileName == "A.java");
    CHECK(first->stackTrace().at(0).line == 3);
  }
}

TEST_CASE_METHOD(OnTheCore, "code on the built-in core can catch what the interpreter throws") {
  const auto [code, thrown] = GENERATE(table<std::string, std::string>({
      {"aconst_null, arraylength", "NullPointerException"},
      {"iconst_m1, newarray int", "NegativeArraySizeException"},
      {"iconst_0, newarray int, iconst_0, iaload", "ArrayIndexOutOfBoundsException"},
      {"ldc \"\", checkcast A", "ClassCastException"},
      {"ldc \"\", iconst_0, invokevirtual java.lang.String.charAt (I)C", "StringIndexOutOfBoundsException"},
      {"invokestatic A.deeper ()I", "StackOverflowError"},
      {"ldc 100000000, newarray long", "OutOfMemoryError"},
      {"new Missing", "NoClassDefFoundError"},
  }));
  const Class type =
      load(sourceOf({ClassBuilder("A")
                         .staticMethod("deeper", "()I", "invokestatic A.deeper ()I, ireturn")
                         .staticMethod("run", "()Ljava/lang/Object;",
                                       ".catch a b b, a: " + code + ", pop, aconst_null, areturn, b: areturn")}));
  const std::string caught = type.callStatic<Object>("run").getClass().name();
  CHECK(caught == "java.lang." + thrown);
}

TEST_CASE_METHOD(OnTheCore, "the built-in core says that it is why something is missing") {
  CHECK_THROWS_WITH(runtime.systemLoader()->loadClass("java.util.List"), containsText("built-in core"));
  const Class type = compile("static String join(int n) { return \"n\" + n; }");
  CHECK_THROWS_WITH(type.callStatic("join", 1), containsText("built-in core"));
}

TEST_CASE("a Runtime falls back to the built-in core only if it was not told which JDK to use") {
  const test::Variable noHome("JAVA_HOME", "");
  const test::Variable noPath("PATH", "/nonexistent");
  const Runtime runtime;
  CHECK(runtime.javaVersion() == 0);
  CHECK_THROWS_WITH(runtime.systemLoader()->loadClass("java.util.List"),
                    containsText("built-in core") && containsText("JAVA_HOME"));
  CHECK_THROWS_AS(Runtime({.core = Core::Jdk}), Error);
  CHECK_THROWS_WITH(Runtime({.javaHome = "/nonexistent/jdk"}), containsText("/nonexistent/jdk"));
}

}  // namespace
}  // namespace classload::testing
