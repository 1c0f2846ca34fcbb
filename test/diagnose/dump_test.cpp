#include <classload/dump.hpp>
#include <classload/testing/class_builder.hpp>

#include <string>
#include <vector>

#include "support/catch.hpp"

namespace classload {
namespace {

using test::containsText;
using testing::ClassBuilder;

Bytes sample() {
  return ClassBuilder("t.Sample")
      .implements("java.lang.Runnable")
      .constant("HALF", 0.5)
      .staticMethod("pick", "(I[Ljava/lang/String;)J",
                    "a: iload_0, switch 1 b default b, b: ldc \"x\", pop, iinc 0 1000, lconst_1, lreturn, "
                    "c: athrow, .catch a b c java.lang.Error")
      .build();
}

TEST_CASE("a dump has the header, the constants, the members, the code and its frames") {
  const ClassDump dump = dumpClass(sample());
  CHECK_FALSE(dump.damageAt);
  for (const char* part :
       {"version 52.0\npublic class t.Sample\n", "implements java.lang.Runnable", "= Utf8               t/Sample\n",
        "public static final double HALF;", "ConstantValue: 0.5d", "public static long pick(int, java.lang.String[]);",
        "flags: (0x0009) ACC_PUBLIC, ACC_STATIC", "1: tableswitch", "default: 20", "// String \"x\"", "iinc 0, 1000",
        "from 0 to 20 target 31: java/lang/Error", "20: locals = [int, [Ljava/lang/String;], stack = []",
        "31: same locals, stack = [java/lang/Error]"}) {
    CHECK_THAT(dump.text, containsText(part));
  }
}

TEST_CASE("a dump says which type an annotation is on") {
  // One annotation without values, whose type is constant 1, on the first type argument of the superclass.
  const std::vector<std::uint8_t> body{0, 1, 0x10, 0xFF, 0xFF, 1, 3, 0, 0, 1, 0, 0};
  const ClassDump dump = dumpClass(ClassBuilder("t.T").attribute("RuntimeVisibleTypeAnnotations", Bytes(body)).build());
  CHECK_THAT(dump.text, containsText("() on the superclass > type argument 0\n"));
}

TEST_CASE("a dump shows a debug extension line by line") {
  const std::vector<std::uint8_t> body{'S', 'M', 'A', 'P', '\n', '*', 'E'};
  const ClassDump dump = dumpClass(ClassBuilder("t.T").attribute("SourceDebugExtension", Bytes(body)).build());
  CHECK_THAT(dump.text, containsText("SourceDebugExtension:\n  SMAP\n  *E\n"));
}

TEST_CASE("a dump escapes control characters") {
  const ClassDump dump = dumpClass(ClassBuilder("t.T").field("a\x1B\nb", "Lc\x07;").build());
  CHECK_THAT(dump.text, containsText("c\\u0007 a\\u001b\\nb;"));
  CHECK(dump.text.find_first_of("\x1B\x07") == std::string::npos);
}

TEST_CASE("a dump of a cut file shows what precedes the cut") {
  const Bytes whole = sample();
  CHECK_THAT(dumpClass(whole.slice(0, 30)).text, containsText("t/Sample") && containsText(": Truncated class file"));
  for (std::size_t length = 0; length < whole.size(); ++length) {
    CHECK(dumpClass(whole.slice(0, length)).damageAt.value_or(SIZE_MAX) <= length);
  }
}

TEST_CASE("a dump points at an illegal instruction, and goes on with the next method") {
  const Bytes file =
      ClassBuilder("t.T").staticMethod("bad", "()V", "nop, .bytes 250").staticMethod("good", "()V", "return").build();
  const ClassDump dump = dumpClass(file);
  CHECK(file.data()[dump.damageAt.value_or(0)] == 250);
  CHECK_THAT(dump.text, containsText("void good();"));
}

TEST_CASE("a dump reports what the format checks find") {
  const ClassDump dump = dumpClass(ClassBuilder("t.T").field("a;b", "I").build());
  CHECK(dump.damageAt);
  CHECK_THAT(dump.text, containsText("Illegal field name \"a;b\""));
}

TEST_CASE("a dump of a damaged file has an error line exactly if it gives an offset") {
  const Bytes whole = sample();
  for (std::size_t at = 0; at < whole.size(); ++at) {
    for (const int change : {1, 128, 255}) {
      std::vector<std::uint8_t> file(whole.begin(), whole.end());
      file[at] += change;
      const ClassDump dump = dumpClass(file);
      CHECK(dump.damageAt.has_value() == (dump.text.find("error at offset") != std::string::npos));
    }
  }
}

}  // namespace
}  // namespace classload
