#include <string>

#include "support/catch.hpp"
#include "verify/small_world.hpp"

namespace classload::test {
namespace {

// After `.frames` come the bytes of the StackMapTable: a count of two bytes, and then the frames.

TEST_CASE("a branch target needs a stack map frame") {
  CHECK(verdictOn(kChecked, "()V", "goto a, a: return, .frames 0 1 3") == "ok");
  CHECK(verdictOn(kChecked, "(I)V", "iload_0, ifeq a, a: return, .frames") == "VerifyError");
}

TEST_CASE("unreachable code needs a frame, and is checked") {
  CHECK(verdictOn(kChecked, "()V", "return, return, .frames") == "VerifyError");
  CHECK(verdictOn(kChecked, "()V", "return, pop, return") == "VerifyError");
}

TEST_CASE("a frame must fit the types that reach it") {
  CHECK(verdictOn(kChecked, "(I)V", "goto a, a: return, .frames 0 1 255 0 3 0 1 2 0 0") == "VerifyError");
  CHECK(verdictOn(kChecked, "(I)V", "goto a, a: return, .frames 0 1 255 0 3 0 1 0 0 0") == "ok");
  CHECK(verdictOn(kChecked, "()V", ".stack 1, goto a, a: return, .frames 0 1 67 1") == "VerifyError");
  CHECK(verdictOn(kChecked, "(I)V", "nop, return, .frames 0 1 255 0 1 0 1 2 0 0") == "VerifyError");
}

TEST_CASE("what a frame leaves out is unusable") {
  CHECK(verdictOn(kChecked, "(I)V", "goto a, a: iload_0, return, .frames 0 1 250 0 3") == "VerifyError");
  CHECK(verdictOn(kChecked, "()V", "iconst_0, goto a, a: pop, return, .frames 0 1 68 0") == "VerifyError");
}

TEST_CASE("a chop takes both slots of a long") {
  CHECK(verdictOn(kChecked, "(IJ)V", "goto a, a: iload_0, return, .frames 0 1 250 0 3") == "ok");
  CHECK(verdictOn(kChecked, "(IJ)V", "goto a, a: iload_0, return, .frames 0 1 249 0 3") == "VerifyError");
}

TEST_CASE("a frame lies on an instruction") {
  CHECK(verdictOn(kChecked, "()V", "goto a, a: return, .frames 0 1 2") == "VerifyError");
  CHECK(verdictOn(kChecked, "()V", "goto a, a: return, .frames 0 2 3 0") == "VerifyError");
}

TEST_CASE("a frame that exceeds the method is a format error") {
  CHECK(verdictOn(kChecked, "()V", "goto a, a: return, .frames 0 1 252 0 3 1") == "ClassFormatError");
  CHECK(verdictOn(kChecked, "()V", "goto a, a: return, .frames 0 1 67 1") == "ClassFormatError");
  CHECK(verdictOn(kChecked, "()V", "goto a, a: return, .frames 0 1 250 0 3") == "ClassFormatError");
  CHECK(verdictOn(kChecked, "()V", ".stack 1, goto a, a: return, .frames 0 1 67 8 0 0") == "ClassFormatError");
}

TEST_CASE("a table that cannot be decoded is a format error, with no fallback") {
  const int version = GENERATE(kChecked, kFallsBack);
  const std::string frames = GENERATE("0 2 3", "0 1 3 0", "0 1 128 0 3", "0 1 67 9", "0 1 67 7 0 0");
  CHECK(verdictOn(version, "()V", ".stack 1, goto a, a: return, .frames " + frames) == "ClassFormatError");
}

TEST_CASE("a list of types is decoded to its end before its uninitialized objects are judged") {
  const auto verdictWith = [](const std::string& lastType) {
    return verdictOn(kFallsBack, "()V", ".locals 2, goto a, a: return, .frames 0 1 253 0 3 8 0 0" + lastType);
  };
  CHECK(verdictWith(" 1") == "ok");
  CHECK(verdictWith(" 9") == "ClassFormatError");
  CHECK(verdictWith("") == "ClassFormatError");
}

TEST_CASE("version 50 falls back on inference if its frames do not fit") {
  CHECK(verdictOn(kFallsBack, "()V", "goto a, a: return, .frames") == "ok");
  CHECK(verdictOn(kFallsBack, "()V", "goto a, a: return, .frames 0 1 252 0 3 1") == "ok");
  CHECK(verdictOn(kFallsBack, "()V", "goto a, a: pop, return, .frames") == "VerifyError");
  CHECK(verdictOn(51, "()V", "goto a, a: return, .frames") == "VerifyError");
}

TEST_CASE("version 49 ignores a StackMapTable") {
  CHECK(verdictOn(kInferred, "()V", "goto a, a: return, .frames 9") == "ok");
}

TEST_CASE("a frame cannot drop the duty to call super()") {
  const auto withFrames = [](const std::string& frames) {
    return ClassBuilder("t.T").method("<init>", "()V", "goto a, a: aconst_null, athrow, .frames " + frames);
  };
  CHECK(verdictOn(kChecked, withFrames("0 1 3")) == "ok");
  CHECK(verdictOn(kChecked, withFrames("0 1 250 0 3")) == "VerifyError");
}

TEST_CASE("inference checks only the operands of unreachable code") {
  CHECK(verdictOn(kInferred, "()V", "return, pop, return") == "ok");
  CHECK(verdictOn(kInferred, "()V", ".locals 0, return, iload_0") == "VerifyError");
  CHECK(verdictOn(kInferred, "()V", "return, ldc_w 1L") == "VerifyError");
}

TEST_CASE("paths meet with stacks of one shape") {
  CHECK(verdictOn(kInferred, "(I)V", "iload_0, ifeq a, iconst_0, a: return") == "VerifyError");
  CHECK(verdictOn(kInferred, "(I)V", "iconst_0, iload_0, ifeq a, i2f, a: return") == "VerifyError");
  CHECK(verdictOn(kInferred, "(I)V", "lconst_0, iload_0, ifeq a, l2i, dup, a: return") == "VerifyError");
}

TEST_CASE("a local that differs between paths is unusable") {
  CHECK(verdictOn(kInferred, "(I)V", "iload_0, ifeq a, fconst_0, fstore_0, a: return") == "ok");
  CHECK(verdictOn(kInferred, "(I)V", "iload_0, ifeq a, fconst_0, fstore_0, a: iload_0, return") == "VerifyError");
}

std::string verdictOnJoin(const std::string& one, const std::string& other, const std::string& result) {
  return verdictOn(kInferred, "(I" + one + other + ")" + result, "aload_1, iload_0, ifeq a, pop, aload_2, a: areturn");
}

TEST_CASE("classes join in their nearest common superclass") {
  CHECK(verdictOnJoin("Lt/Cat;", "Lt/Dog;", "Lt/Animal;") == "ok");
  CHECK(verdictOnJoin("Lt/Cat;", "Lt/Dog;", "Lt/Cat;") == "VerifyError");
  CHECK(verdictOnJoin("Lt/Cat;", "Lt/Pet;", "Lt/Animal;") == "VerifyError");
  CHECK(verdictOnJoin("Lt/Cat;", "Lt/Gone;", "Ljava/lang/Object;") == "NoClassDefFoundError");
}

TEST_CASE("arrays join by their elements") {
  CHECK(verdictOnJoin("[Lt/Cat;", "[Lt/Dog;", "[Lt/Animal;") == "ok");
  CHECK(verdictOnJoin("[[I", "[[J", "[Ljava/lang/Object;") == "ok");
  CHECK(verdictOnJoin("[I", "[J", "[Ljava/lang/Object;") == "VerifyError");
  CHECK(verdictOnJoin("[[Lt/Cat;", "[Lt/Cat;", "[Lt/Cat;") == "VerifyError");
}

TEST_CASE("a change on a later turn of a loop reaches the whole loop") {
  CHECK(verdictOn(kInferred, "(Lt/Cat;Lt/Dog;)V", "a: aload_0, invokevirtual t.Cat.m ()V, aload_1, astore_0, goto a") ==
        "VerifyError");
}

TEST_CASE("inference refuses a handler at offset 0") {
  CHECK(verdictOn(kInferred, "()V", "a: aconst_null, athrow, b: .catch a b a") == "ClassFormatError");
}

TEST_CASE("a handler needs room on the stack") {
  CHECK(verdictOn(kInferred, "()V", ".stack 0, a: return, b: return, .catch a b b") == "VerifyError");
}

TEST_CASE("subroutines are allowed up to version 50") {
  CHECK(verdictOn(kInferred, "()V", "jsr s, return, s: astore_0, ret 0") == "ok");
  CHECK(verdictOn(kFallsBack, "()V", "jsr s, return, s: astore_0, ret 0") == "ok");
  CHECK(verdictOn(51, "()V", "jsr s, return, s: astore_0, ret 0") == "VerifyError");
}

TEST_CASE("a subroutine keeps the types of the locals that it leaves alone") {
  CHECK(verdictOn(kInferred, "(I)F",
                  "jsr s, iinc 0 1, fconst_0, fstore_0, jsr s, fload_0, freturn, s: astore_1, ret 1") == "ok");
  CHECK(verdictOn(kInferred, "(I)I", "jsr s, iload_0, ireturn, s: astore_1, fconst_0, fstore_0, ret 1") ==
        "VerifyError");
}

TEST_CASE("what an inner subroutine stores counts for the outer one") {
  CHECK(verdictOn(kInferred, "(I)I",
                  "jsr s, iload_0, ireturn, s: astore_1, jsr t, ret 1, t: astore_2, fconst_0, fstore_0, "
                  "ret 2") == "VerifyError");
}

TEST_CASE("ret needs a return address, which nothing else can load") {
  CHECK(verdictOn(kInferred, "(I)V", "ret 0") == "VerifyError");
  CHECK(verdictOn(kInferred, "()V", "jsr s, return, s: astore_0, aload_0, return") == "VerifyError");
}

TEST_CASE("a subroutine does not call itself") {
  CHECK(verdictOn(kInferred, "()V", "jsr s, return, s: astore_0, jsr s, ret 0") == "VerifyError");
}

TEST_CASE("a return address is used once") {
  CHECK(verdictOn(kInferred, "()V", "jsr s, ret 0, s: astore_0, ret 0") == "VerifyError");
}

TEST_CASE("a subroutine has one ret") {
  CHECK(verdictOn(kInferred, "(I)V", "jsr s, return, s: astore_1, iload_0, ifeq a, ret 1, a: ret 1") == "VerifyError");
}

TEST_CASE("a ret may leave several subroutines at once") {
  CHECK(verdictOn(kInferred, "()V", "jsr s, return, s: astore_0, jsr t, return, t: pop, ret 0") == "ok");
}

TEST_CASE("a subroutine may be left by a jump and called again") {
  CHECK(verdictOn(kInferred, "()V", "a: jsr s, return, s: pop, goto a") == "ok");
}

TEST_CASE("a ret does not return past the end") {
  CHECK(verdictOn(kInferred, "()V", "goto a, s: astore_0, ret 0, a: jsr s") == "VerifyError");
}

TEST_CASE("an uninitialized object does not pass through a subroutine on the stack") {
  CHECK(verdictOn(kInferred, "()V", "new t.Cat, jsr s, invokespecial t.Cat.<init> ()V, return, s: astore_0, ret 0") ==
        "VerifyError");
}

TEST_CASE("a return address does not outlast a subroutine that is also called without it") {
  const auto verdictWith = [](const std::string& other) {
    return verdictOn(
        kInferred, "()V",
        "jsr b, jsr a, return, a: astore_1, jsr s, ret 1, b: astore_2, " + other + ", return, s: astore_2, ret 2");
  };
  CHECK(verdictWith("nop") == "ok");
  CHECK(verdictWith("jsr s") == "LinkageError");
}

TEST_CASE("a ret returns even to a jsr in a handler that nothing reaches") {
  const auto verdictWith = [](const std::string& afterCall) {
    return verdictOn(
        kInferred, "()V",
        ".stack 1, jsr s, return, s: astore_0, ret 0, a: nop, h: pop, jsr s, " + afterCall + ", .catch a h h");
  };
  CHECK(verdictWith("return") == "ok");
  CHECK(verdictWith("ret 1") == "LinkageError");
  CHECK(verdictWith("pop, return") == "LinkageError");
}

TEST_CASE("a return address may be moved about on the stack") {
  CHECK(verdictOn(kInferred, "()V", "jsr s, return, s: iconst_0, swap, dup_x1, astore_0, pop, astore_1, ret 1") ==
        "ok");
}

TEST_CASE("inference refuses a call with more than 255 slots of arguments") {
  const auto verdictWith = [](int version, std::size_t ints) {
    std::string code = "aconst_null";
    for (std::size_t count = 0; count < ints; ++count) code += ", iconst_0";
    return verdictOn(version, "()V", code + ", invokevirtual t.Cat.m (" + std::string(ints, 'I') + ")V, return");
  };
  CHECK(verdictWith(kInferred, 254) == "ok");
  CHECK(verdictWith(kInferred, 255) == "VerifyError");
  CHECK(verdictWith(kChecked, 255) == "ok");
}

TEST_CASE("a method that would take too much work is refused") {
  std::string code = "iconst_0, istore 60000";
  for (int count = 0; count < 200; ++count) code += ", iconst_0, istore_0, fconst_0, fstore_0";
  const Outcome outcome = outcomeOf(kInferred, "()V", code + ", return");
  CHECK(outcome.verdict == "ClassFormatError");
  CHECK_THAT(outcome.message, containsText("over the limit of 200000000 steps"));
}

}  // namespace
}  // namespace classload::test
