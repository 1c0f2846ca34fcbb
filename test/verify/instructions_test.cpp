#include "support/catch.hpp"
#include "verify/small_world.hpp"

namespace classload::test {
namespace {

TEST_CASE("a VerifyError names the method, the offset, the instruction and both types") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(outcomeOf(version, "([Ljava/lang/String;)I", "iconst_1, aload_0, iadd, ireturn").message ==
        "Bad type on operand stack in t.T.m([Ljava/lang/String;)I at offset 2 (iadd): "
        "expected int, found java.lang.String[]");
}

TEST_CASE("arithmetic needs operands of its own type") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(JI)J", "lload_0, iload_2, lshl, lreturn") == "ok");
  CHECK(verdictOn(version, "(JI)J", "lload_0, iload_2, ladd, lreturn") == "VerifyError");
  CHECK(verdictOn(version, "(F)I", "fload_0, ineg, ireturn") == "VerifyError");
  CHECK(verdictOn(version, "(D)J", "dload_0, lneg, lreturn") == "VerifyError");
}

TEST_CASE("the stack stays between empty and max_stack") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", "pop, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".stack 1, iconst_0, iconst_0, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".stack 1, lconst_0, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".stack 2, lconst_0, return") == "ok");
}

TEST_CASE("locals stay below max_locals") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", ".locals 1, iconst_0, istore_1, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".locals 1, lconst_0, lstore_0, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".locals 300, iconst_0, istore 299, iinc 299 1000, return") == "ok");
  CHECK(verdictOn(version, "()V", ".locals 300, iconst_0, istore 300, return") == "VerifyError");
}

TEST_CASE("a local is read as what was stored in it") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()I", "iload_0, ireturn") == "VerifyError");
  CHECK(verdictOn(version, "(F)I", "iload_0, ireturn") == "VerifyError");
  CHECK(verdictOn(version, "(I)V", "aload_0, return") == "VerifyError");
  CHECK(verdictOn(version, "(F)V", "iinc 0 1, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "iconst_0, astore_0, return") == "VerifyError");
}

TEST_CASE("overwriting half of a long spoils it") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(J)J", "iconst_0, istore_1, lload_0, lreturn") == "VerifyError");
  CHECK(verdictOn(version, "(J)J", "iconst_0, istore_0, lload_0, lreturn") == "VerifyError");
  CHECK(verdictOn(version, "(J)J", "lconst_0, lstore_1, lload_0, lreturn") == "VerifyError");
  CHECK(verdictOn(version, "(JJ)J", "lload_1, lreturn") == "VerifyError");
}

TEST_CASE("stack shuffles move whole values only") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", "lconst_0, pop, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "lconst_0, dup, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "lconst_0, iconst_0, swap, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "lconst_0, iconst_0, pop2, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "lconst_0, iconst_0, dup_x1, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "lconst_0, iconst_0, iconst_0, dup_x2, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "lconst_0, dconst_0, dup2_x1, return") == "VerifyError");
}

TEST_CASE("stack shuffles put each value in its place") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()F", "fconst_0, iconst_0, swap, freturn") == "ok");
  CHECK(verdictOn(version, "()I", "lconst_0, iconst_0, dup_x2, pop, l2i, pop, ireturn") == "ok");
  CHECK(verdictOn(version, "()J", "fconst_0, lconst_0, dup2_x1, l2i, pop, f2i, pop, lreturn") == "ok");
  CHECK(verdictOn(version, "()D", "lconst_0, dconst_0, dup2_x2, d2i, pop, l2i, pop, dreturn") == "ok");
}

TEST_CASE("array instructions need the right kind of array") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "([I)V", "aload_0, iconst_0, baload, return") == "VerifyError");
  CHECK(verdictOn(version, "([Z)V", "aload_0, iconst_0, baload, return") == "ok");
  CHECK(verdictOn(version, "([C)V", "aload_0, iconst_0, iconst_0, sastore, return") == "VerifyError");
  CHECK(verdictOn(version, "([I)V", "aload_0, iconst_0, aaload, return") == "VerifyError");
  CHECK(verdictOn(version, "([[I)I", "aload_0, iconst_0, aaload, iconst_0, iaload, ireturn") == "ok");
  CHECK(verdictOn(version, "(Ljava/lang/Object;)I", "aload_0, arraylength, ireturn") == "VerifyError");
  CHECK(verdictOn(version, "([Lt/Cat;)V", "aload_0, iconst_0, iconst_0, aastore, return") == "VerifyError");
}

TEST_CASE("null passes for any array") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()Lt/Cat;", "aconst_null, iconst_0, aaload, areturn") == "ok");
  CHECK(verdictOn(version, "()I", "aconst_null, arraylength, ireturn") == "ok");
}

TEST_CASE("array creation checks its operands") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", "iconst_1, .bytes 188 3, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "iconst_1, iconst_1, multianewarray [I 2, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "multianewarray [I 0, return") == "VerifyError");
  CHECK(verdictOn(version, "()[[[I", "iconst_1, iconst_1, multianewarray [[[I 2, areturn") == "ok");
  CHECK(verdictOn(version, "()V", "new [I, return") == "VerifyError");
}

TEST_CASE("anewarray makes at most 255 dimensions") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", "iconst_1, anewarray " + std::string(254, '[') + "I, return") == "ok");
  CHECK(verdictOn(version, "()V", "iconst_1, anewarray " + std::string(255, '[') + "I, return") == "VerifyError");
}

TEST_CASE("a return fits the method's descriptor") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()I", "return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "iconst_0, ireturn") == "VerifyError");
  CHECK(verdictOn(version, "()Z", "iconst_0, ireturn") == "ok");
  CHECK(verdictOn(version, "()J", "iconst_0, ireturn") == "VerifyError");
  CHECK(verdictOn(version, "()I", "aconst_null, areturn") == "VerifyError");
  CHECK(verdictOn(version, "(Lt/Dog;)Lt/Cat;", "aload_0, areturn") == "VerifyError");
}

TEST_CASE("control does not fall off the end") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", "nop") == "VerifyError");
  CHECK(verdictOn(version, "(I)V", "top: iload_0, ifeq top") == "VerifyError");
}

TEST_CASE("illegal and incomplete instructions are refused") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", ".bytes 202, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "return, .bytes 17 0") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".bytes 196 0 0 0, return") == "VerifyError");
}

TEST_CASE("a jump lands on an instruction") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", ".bytes 167 0 4, bipush 0, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".bytes 167 255 255") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".bytes 167 0 3") == "VerifyError");
}

TEST_CASE("the keys of a lookupswitch ascend") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(I)V",
                  "nop, nop, iload_0, .bytes 171 0 0 0 25 0 0 0 2 0 0 0 1 0 0 0 25 0 0 0 2 0 0 0 25, return") == "ok");
  CHECK(verdictOn(version, "(I)V",
                  "nop, nop, iload_0, .bytes 171 0 0 0 25 0 0 0 2 0 0 0 2 0 0 0 25 0 0 0 2 0 0 0 25, return") ==
        "VerifyError");
}

TEST_CASE("a tableswitch has at least one case") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(I)V", "nop, nop, iload_0, .bytes 170 0 0 0 13 0 0 0 1 0 0 0 0, return") == "VerifyError");
}

TEST_CASE("a switch's padding is zero before version 51") {
  CHECK(verdictOn(51, "(I)V", "iload_0, .bytes 171 7 7 0 0 0 11 0 0 0 0, return") == "ok");
  CHECK(verdictOn(kFallsBack, "(I)V", "iload_0, .bytes 171 7 7 0 0 0 11 0 0 0 0, return") == "VerifyError");
}

TEST_CASE("each ldc takes constants of its own width") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", "ldc_w 1L, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "ldc2_w 1, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".bytes 18 0, return") == "VerifyError");
}

TEST_CASE("ldc takes a class from version 49 on") {
  CHECK(verdictOn(49, "()Ljava/lang/Class;", "ldc class t.Cat, areturn") == "ok");
  CHECK(verdictOn(48, "()Ljava/lang/Class;", "ldc class t.Cat, areturn") == "VerifyError");
}

TEST_CASE("an operand names a constant of the right kind") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", ".bytes 178 255 255, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "aconst_null, .bytes 192 0 0, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "aconst_null, invokevirtual interface t.Pet.m ()V, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", ".bytes 186 0 1 0 0, return") == "VerifyError");
}

TEST_CASE("invokestatic takes an interface's method from version 52 on") {
  CHECK(verdictOn(52, "()V", "invokestatic interface t.Pet.m ()V, return") == "ok");
  CHECK(verdictOn(51, "()V", "invokestatic interface t.Pet.m ()V, return") == "VerifyError");
}

TEST_CASE("arguments and receivers fit the descriptor") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(Lt/Cat;)V",
                  "aload_0, lconst_0, aload_0, invokevirtual t.Animal.m (JLt/Animal;)V, return") == "ok");
  CHECK(verdictOn(version, "(Lt/Cat;)V", "aload_0, invokevirtual t.Dog.m ()V, return") == "VerifyError");
  CHECK(verdictOn(version, "(Lt/Cat;)V", "aload_0, invokestatic t.Dog.m (Lt/Dog;)V, return") == "VerifyError");
  CHECK(verdictOn(version, "(Lt/Cat;)V", "aload_0, invokestatic t.Dog.m (I)V, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "iconst_0, iconst_0, invokestatic t.Dog.m (J)V, return") == "VerifyError");
}

TEST_CASE("field instructions check the object and the value") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(Lt/Cat;)V", "aload_0, getfield t.Dog.f I, return") == "VerifyError");
  CHECK(verdictOn(version, "(Lt/Cat;)V", "aload_0, aload_0, putfield t.Cat.f Lt/Dog;, return") == "VerifyError");
  CHECK(verdictOn(version, "()V", "iconst_0, putstatic t.Cat.f J, return") == "VerifyError");
  CHECK(verdictOn(version, "(Lt/Cat;)V", "aload_0, lconst_0, putfield t.Animal.f J, return") == "ok");
}

TEST_CASE("only type checking refuses a field of an array") {
  CHECK(verdictOn(kChecked, "([I)V", "aload_0, getfield [I.f I, return") == "VerifyError");
  CHECK(verdictOn(kInferred, "([I)V", "aload_0, getfield [I.f I, return") == "ok");
}

TEST_CASE("only a Throwable is thrown or caught") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(Lt/Cat;)V", "aload_0, athrow") == "VerifyError");
  CHECK(verdictOn(version, "()V", "aconst_null, athrow") == "ok");
  CHECK(verdictOn(version, "()V", "a: return, b: return, .catch a b b t.Cat") == "VerifyError");
}

TEST_CASE("a handler's offsets lie on instructions") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "()V", ".bytes 16, a: .bytes 0, b: return, c: athrow, .catch a b c") == "ClassFormatError");
  CHECK(verdictOn(version, "()V", "a: .bytes 16, b: .bytes 0, return, c: athrow, .catch a b c") == "ClassFormatError");
  CHECK(verdictOn(version, "()V", "a: nop, b: .bytes 16, c: .bytes 191, return, .catch a b c") == "ClassFormatError");
}

TEST_CASE("a handler sees the locals from before a store") {
  const int version = GENERATE(kChecked, kInferred);
  CHECK(verdictOn(version, "(I)V", "fconst_0, a: fstore_0, b: return, c: iload_0, return, .catch a b c") == "ok");
  CHECK(verdictOn(version, "(I)V", "fconst_0, a: fstore_0, return, b: iload_0, return, .catch a b b") == "VerifyError");
}

}  // namespace
}  // namespace classload::test
