#include <classload/errors.hpp>
#include <classload/testing/sources.hpp>

#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::testing {
namespace {

using test::containsText;

// HotSpot is the judge of what the builder writes: this prints what `run()` of each class returns or throws.
constexpr const char* kRunner = R"(
  public class Runner {
    public static void main(String[] names) {
      for (String name : names) {
        try {
          System.out.println(Class.forName(name).getMethod("run").invoke(null));
        } catch (Throwable error) {
          System.out.println(error.getClass().getName());
        }
      }
    }
  })";

std::string onHotSpot(const std::vector<ClassBuilder>& run, const std::vector<ClassBuilder>& others = {}) {
  const test::TempFolder folder;
  folder.write("Runner.class", compileJava({{"Runner", kRunner}})->read("Runner.class").value().span());
  test::Command java{{test::defaultJdk() + "/bin/java", "-Xint", "-cp", folder.path(), "Runner"}};
  for (const ClassBuilder& each : others) folder.write(classFilePath(each.name()), each.build().span());
  for (const ClassBuilder& each : run) {
    folder.write(classFilePath(each.name()), each.build().span());
    java.arguments.push_back(each.name());
  }
  const test::CommandResult result = test::runCommand(java);
  return result.out + result.err;
}

ClassBuilder program(const std::string& name, const std::string& resultType, const std::string& code) {
  return ClassBuilder(name).staticMethod("run", "()" + resultType, code);
}

TEST_CASE("ClassBuilder writes fields, constants and initializers in their order") {
  const std::string printed = onHotSpot({
      program("t.Order", "I", "getstatic t.Order.n I, ireturn")
          .staticField("n", 5)
          .initializer("getstatic t.Order.n I, getstatic t.Order.later I, iadd, iconst_2, imul, putstatic t.Order.n I")
          .staticField("later", 100),
      program("t.Long", "J", "getstatic t.Long.n J, lreturn").constant("n", std::int64_t{1} << 40),
      program("t.Double", "D", "getstatic t.Double.n D, dreturn").staticField("n", 2.5),
      program("t.Flag", "Z", "getstatic t.Flag.n Z, ireturn").constant("n", true),
      program("t.Text", "I",
              "getstatic t.Text.s Ljava/lang/String;, invokevirtual java.lang.String.length ()I, ireturn")
          .constant("s", std::string("ü🙂\0", 7)),
      ClassBuilder("t.Getter").methodReturning("run", 1.5F, access::kPublic | access::kStatic),
  });
  CHECK(printed == "10\n1099511627776\n2.5\ntrue\n4\n1.5\n");
}

TEST_CASE("ClassBuilder's frames and sizes satisfy both of HotSpot's verifiers") {
  const std::uint16_t version = GENERATE(45, 52);
  std::vector<ClassBuilder> programs{
      program("t.Loop", "J", R"(
          lconst_0, lstore_0, bipush 10, istore 300   // a wide local
          again: iload 300, ifeq done
            lload_0, iload 300, i2l, ladd, lstore_0, iinc 300 -1, goto again
          done: lload_0, lreturn)"),
      program("t.Table", "I", "iconst_2, switch 1 a 2 b default a, a: iconst_0, ireturn, b: sipush 300, ireturn"),
      program("t.Lookup", "I", "ldc -70000, switch -70000 b 9 a default a, a: iconst_0, ireturn, b: iconst_1, ireturn"),
      program("t.Catch", "Ljava/lang/String;", R"(
          .catch from to caught java.lang.ArithmeticException
          from: iconst_1, iconst_0, idiv, pop, to: aconst_null, areturn
          caught: invokevirtual java.lang.ArithmeticException.getMessage ()Ljava/lang/String;, areturn)"),
      program("t.Uninitialized", "Ljava/lang/Object;", R"(
          new java.lang.StringBuilder, dup, iconst_1, ifeq no, ldc "a, \"b\" // c", goto make
          no: aconst_null
          make: invokespecial java.lang.StringBuilder.<init> (Ljava/lang/String;)V
          goto out, out: areturn)"),
      program("t.Mixed", "Ljava/lang/Object;",
              R"(iconst_0, ifeq text, iconst_1, newarray int, goto out, text: ldc "text", out: areturn)"),
      program("t.Arrays", "I",
              "iconst_2, iconst_3, multianewarray [[D 2, iconst_1, aaload, goto n, n: arraylength, ireturn"),
      program("t.Shuffle", "D", "ldc 1.5, ldc 2.0f, dup_x2, pop, ldc 7L, dup2_x2, goto n, n: pop2, dreturn"),
      program("t.Dead", "I", "iconst_3, ireturn, lconst_0, lconst_0, lcmp, ireturn"),
      program("t.Made", "I", "new t.Made, dup, invokespecial t.Made.<init> ()V, getfield t.Made.n I, ireturn")
          .field("n", "I")
          .method("<init>", "()V", R"(
              aload_0, goto up, up: invokespecial java.lang.Object.<init> ()V
              aload_0, goto set, set: iconst_4, putfield t.Made.n I, return)"),
  };
  for (ClassBuilder& each : programs) each.version(version);
  CHECK(onHotSpot(programs) == "55\n300\n1\n/ by zero\na, \"b\" // c\ntext\n3\n1.5\n3\n4\n");
}

TEST_CASE("ClassBuilder writes interfaces, nests, sealed classes and subroutines") {
  const std::string printed = onHotSpot(
      {
          program("t.Impl", "I",
                  "new t.Impl, dup, invokespecial t.Impl.<init> ()V, invokeinterface t.Api.f ()I, ireturn")
              .implements("t.Api"),
          program("t.Static", "I", "invokestatic interface t.Api.g ()I, ireturn"),
          program("t.Mate", "I", "invokestatic t.Host.secret ()I, ireturn").nestHost("t.Host"),
          program("t.Stranger", "I", "iconst_0, ireturn").extends("t.Sealed"),
          program("t.Old", "I",
                  "iconst_0, istore_0, jsr sub, jsr sub, iload_0, ireturn, sub: astore_1, iinc 0 4, ret 1")
              .version(50),
      },
      {
          ClassBuilder::makeInterface("t.Api").staticField("n", 2).methodReturning("f", 1).staticMethod(
              "g", "()I", "getstatic t.Api.n I, ireturn"),
          ClassBuilder("t.Host").nestMember("t.Mate").methodReturning("secret", 3, access::kPrivate | access::kStatic),
          ClassBuilder("t.Sealed").permits("t.Other"),
      });
  CHECK(printed == "1\n2\n3\njava.lang.IncompatibleClassChangeError\n8\n");
}

TEST_CASE("ClassBuilder writes broken classes as it is told") {
  const std::string printed = onHotSpot({
      program("t.Underflow", "I", "iadd, goto n, n: ireturn"),
      program("t.Stack", "I", ".stack 0, iconst_0, ireturn"),
      program("t.Locals", "V", ".locals 0, iconst_0, istore_0, return"),
      program("t.NoFrames", "V", ".frames, goto n, n: return"),
      program("t.Opcode", "V", ".bytes 0xfe, return"),
      program("t.Descriptor", "", "return"),
      program("t.Attribute", "V", "return").attribute("SourceFile", Bytes::copyOf("x")),
      program("t.Future", "V", "return").version(200),
  });
  CHECK(printed ==
        "java.lang.VerifyError\njava.lang.VerifyError\njava.lang.VerifyError\njava.lang.VerifyError\n"
        "java.lang.VerifyError\njava.lang.ClassFormatError\njava.lang.ClassFormatError\n"
        "java.lang.UnsupportedClassVersionError\n");
}

TEST_CASE("ClassBuilder names the method and the instruction that it cannot read") {
  const auto [code, complaint] = GENERATE(table<std::string, std::string>({
      {"iaddd", "`iaddd`: there is no such instruction"},
      {"bipush 200", "`bipush 200`: 200 is not a number that fits here"},
      {"iload", "`iload`: an operand is missing"},
      {"iadd 1", "`iadd 1`: there are too many operands"},
      {"goto nowhere", "there is no label nowhere"},
      {"a: a:", "`a:`: the label is defined twice"},
      {"getstatic n I", "`getstatic n I`: a member is written as Class.name"},
      {"ldc \"open", "a string has no closing quote"},
      {"newarray Integer", "`newarray Integer`: Integer is not a primitive type"},
  }));
  CHECK_THROWS_WITH(program("t.A", "V", code).build(), containsText("in t.A.run()V: " + complaint));
}

TEST_CASE("ClassBuilder refuses what a class file cannot hold") {
  CHECK_THROWS_WITH(ClassBuilder("t.A").constant("s", std::string(70000, 'x')).build(),
                    containsText("cannot hold 70000 bytes in one string"));
  std::string code = "goto far\n";
  for (int count = 0; count < 33000; ++count) code += "nop\n";
  CHECK_THROWS_WITH(program("t.A", "V", code + "far: return").build(), containsText("a jump over 33003 bytes"));
}

}  // namespace
}  // namespace classload::testing
