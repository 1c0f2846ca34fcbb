#include <classload/classload.hpp>

#include "class_files/samples.hpp"

namespace classload::test {
namespace {

using testing::ClassBuilder;

constexpr const char* kPick = "(JLjava/lang/String;)J";

std::string sayTop() { return "invokestatic t.Log.say (Ljava/lang/Object;)V\n"; }
std::string say(const std::string& text) { return "ldc \"" + text + "\", " + sayTop(); }

std::string nops(std::size_t count) {
  std::string code;
  for (; count > 0; --count) code += "nop\n";
  return code;
}

std::string picksWith(const std::function<void(ClassEditor&)>& edit) {
  return runOnHotSpot(*edited(*samples(), "t.Work", edit), "t.Work$Picks");
}

/// Runs `f(int)` of t.A, with `insertion`, for each of `arguments` here and on HotSpot. Both must give the same.
std::string resultsOf(ClassBuilder built, const ClassEditor::Insertion& insertion, const std::vector<int>& arguments) {
  std::string main;
  for (const int argument : arguments) {
    main += "ldc " + std::to_string(argument) + ", invokestatic t.A.f (I)I, i2l, invokestatic t.Log.say (J)V\n";
  }
  built.staticMethod("main", "([Ljava/lang/String;)V", main + "return");
  const auto source =
      edited(*testing::sourceOf({built}), "t.A", [&](ClassEditor& editor) { editor.insert("f", "(I)I", insertion); });
  source->put("t/Log.class", sample("t.Log"));

  Runtime runtime{{.core = Core::BuiltIn}};
  const Class type = UrlClassLoader::create("test", runtime.systemLoader(), {source})->loadClass("t.A");
  std::string results;
  for (const int argument : arguments) results += std::to_string(type.callStatic<int>("f", argument)) + ' ';
  CHECK(runOnHotSpot(*source, "t.A") == results);
  return results;
}

TEST_CASE(
    "inserted code runs at the entry and at each kind of exit, and sees parameters, results and its own variables") {
  const ClassEditor::Insertion around{
      .atEntry = say("in") + "lload_0, ldc 100L, lmul, lstore scaled",
      .atReturn = "lload scaled, ladd, aload_2, " + sayTop(),
      .atException = "dup, invokevirtual java.lang.Throwable.getMessage ()Ljava/lang/String;, " + sayTop() +
                     "lload_0, invokestatic t.Log.say (J)V"};
  CHECK(picksWith([&](ClassEditor& editor) { editor.insert("pick", kPick, around); }) ==
        "in n 102 ok\nin n 399 ok\nin n! 10 threw n!\n");
}

TEST_CASE("inserted code may branch, switch, catch, return and throw") {
  const ClassEditor::Insertion around{
      .atEntry = "again: lload_0, l2i, switch 1 one 2 on default on, one: ldc 2L, lstore_0, goto again, on:",
      .atReturn = R"(lstore result
          from: lconst_1, lload result, lconst_1, ladd, ldiv, pop2, to: lload result, goto done
          failed: pop, ldc 77L
          done: .catch from to failed)",
      .atException = "pop, ldc 55L, lreturn"};
  CHECK(picksWith([&](ClassEditor& editor) { editor.insert("pick", kPick, around); }) == "3 ok\n77 ok\n55 ok\n");
  CHECK(picksWith([](ClassEditor& editor) { editor.insertAtEntry("pick", kPick, "lconst_1, lreturn"); }) ==
        "1 ok\n1 ok\n1 ok\n");
}

TEST_CASE("inserted code may replace an exception or a parameter by a subclass, on some paths") {
  const std::string wrap = R"(lload_0, lconst_0, lcmp, ifeq same
      pop, new java.lang.ArithmeticException, dup, ldc "other", invokespecial java.lang.ArithmeticException.<init> (Ljava/lang/String;)V
      same:)";
  CHECK(picksWith([&](ClassEditor& editor) { editor.insert("pick", kPick, {.atException = wrap}); }) ==
        "2 ok\n-1 ok\nthrew other\n");

  const auto original =
      testing::sourceOf({ClassBuilder("t.A").staticMethod("f", "(Ljava/lang/Throwable;)V", "aload_0, athrow")});
  const auto changed = edited(*original, "t.A", [](ClassEditor& editor) {
    editor.insertAtEntry("f", "(Ljava/lang/Throwable;)V", R"(aload_0, ifnonnull given
        new java.lang.Error, dup, invokespecial java.lang.Error.<init> ()V, astore_0, given:)");
  });
  Runtime runtime{{.core = Core::BuiltIn}};
  const Class type = UrlClassLoader::create("test", runtime.systemLoader(), {changed})->loadClass("t.A");
  CHECK_THROWS_WITH(type.callStatic("f", nullptr), containsText("java.lang.Error"));
}

TEST_CASE("a later insertion goes around an earlier one") {
  CHECK(picksWith([](ClassEditor& editor) {
          editor.insertAtEntry("pick", kPick, say("(")).insertAtExits("pick", kPick, say(")"));
          editor.insertAtEntry("pick", kPick, say("[")).insertAtExits("pick", kPick, say("]"));
        }) == "[ ( ) ] 2 ok\n[ ( ) ] -1 ok\n[ ( ) ] threw n!\n");
}

TEST_CASE("a constructor gets code before and after its call of super") {
  const auto makesWith = [](const ClassEditor::Insertion& around) {
    return runOnHotSpot(
        *edited(*samples(), "t.Work$Made", [&](ClassEditor& editor) { editor.insert("<init>", "(I)V", around); }),
        "t.Work$Makes");
  };
  const std::string saySize = "iload_1, ifeq skip, iload_1, i2l, invokestatic t.Log.say (J)V, skip:";
  CHECK(makesWith({say("in"), "aload_0, " + sayTop(), saySize}) ==
        "in made ok\nin -1 threw early\nin threw base\nin 3 threw late\n");
  CHECK(makesWith({"", "aload_0, " + sayTop(), "aload_0, " + sayTop()}) ==
        "made ok\nthrew early\nthrew base\nmade threw late\n");
}

TEST_CASE("line numbers, variables and type annotations move with the code") {
  const auto changed = edited(*samples(), "t.Work", [](ClassEditor& editor) {
    editor.insert("annotated", "(Ljava/lang/Object;)Ljava/lang/Object;", {nops(100), nops(10)});
  });
  CHECK(runOnHotSpot(*changed, "t.Work") == runOnHotSpot(*samples(), "t.Work"));
  const std::string listing = javap(changed->read("t/Work.class").value());
  CHECK_THAT(listing, containsText("CAST, offset=101") && containsText("NEW, offset=105") &&
                          containsText("LOCAL_VARIABLE, {start_pc=105, length=19, index=1}") &&
                          containsText("EXCEPTION_PARAMETER, exception_index=0") &&
                          containsText("105      19     1  text") && containsText("0     154     0 given"));
}

TEST_CASE("jumps that outgrow 16 bits are widened, and switches are padded anew") {
  const auto built = ClassBuilder("t.A").version(GENERATE(49, 52)).staticMethod("f", "(I)I", R"(
      new java.lang.Object, astore_1
      top: lconst_1, iload_0, iflt negative, pop2
      iload_0, switch 0 zero 1 one 70 seventy default more
      zero: iconst_0, ireturn
      one: iconst_1, ireturn
      seventy: bipush 70, ireturn
      more: iload_0, iconst_2, if_icmpne last, iconst_2, ireturn
      negative: pop2, iload_0, ineg, istore_0, goto top
      last: iinc 0 -1, iload_0, ifne top, iconst_m1, ireturn)");
  CHECK(resultsOf(built, {"iconst_5, istore five", nops(11001) + "iload five, iadd"}, {0, 1, 70, -70, 9}) ==
        "5 6 75 75 7 ");
}

TEST_CASE("subroutines of old classes keep working") {
  const auto built = ClassBuilder("t.A").version(GENERATE(45, 50)).staticMethod("f", "(I)I", R"(
      jsr double, iload_0, ifeq zero, iload_0, ireturn
      zero: iconst_m1, ireturn
      double: astore_1, iload_0, iconst_2, imul, dup, istore_0, bipush 10, if_icmplt back, bipush 10, ireturn
      back: ret 1)");
  const std::string addIfOdd = "iload_0, iconst_2, irem, ifeq even, bipush 100, iadd, even:\n";
  CHECK(resultsOf(built, {"nop", addIfOdd + nops(17000), "nop"}, {0, 2, 3, 7}) == "-1 4 106 110 ");
}

TEST_CASE("a return may have more on the stack than its result") {
  const auto built = ClassBuilder("t.A").staticMethod("f", "(I)I", "dconst_1, aconst_null, lconst_0, iload_0, ireturn");
  CHECK(resultsOf(built, {.atReturn = "dup, ifge done, ineg, done:"}, {3, -4}) == "3 4 ");
}

TEST_CASE("a method's own handler does not catch what exit code throws") {
  const auto original = testing::sourceOf({ClassBuilder("t.A").staticMethod(
      "f", "()I", "from: iconst_1, ireturn, caught: iconst_2, ireturn, .catch from caught caught")});
  const auto changed = edited(*original, "t.A", [](ClassEditor& editor) {
    editor.insert("f", "()I", {.atReturn = "dup, iconst_2, if_icmpeq fine, aconst_null, athrow, fine:"});
  });
  Runtime runtime{{.core = Core::BuiltIn}};
  const Class type = UrlClassLoader::create("test", runtime.systemLoader(), {changed})->loadClass("t.A");
  CHECK_THROWS_WITH(type.callStatic<int>("f"), containsText("NullPointerException"));
}

TEST_CASE("a class of version 50 with stale frames is edited, as the JVM would load it") {
  const auto built =
      ClassBuilder("t.A").version(50).staticMethod("f", "(I)I", "iload_0, sipush 5, iadd, ireturn, .frames 0 1 2");
  CHECK(resultsOf(built, {.atEntry = "iload_0, ifne on, iinc 0 1, on:"}, {0, 2}) == "6 7 ");
}

TEST_CASE("an insertion that cannot be made says why, and changes nothing") {
  const Bytes original =
      ClassBuilder("t.A").method("f", "(J)V", nops(65000) + "return").abstractMethod("g", "()V").build();
  ClassEditor editor(original);
  CHECK_THROWS_WITH(
      editor.insertAtEntry("f", "(J)V", say("new") + nops(530)),
      "editing t.A: cannot insert code in f(J)V: the method would outgrow the limit of 65535 bytes of code");
  CHECK_THROWS_WITH(editor.insertAtEntry("f", "(J)V", "iconst_0"),
                    containsText("finds [] on the stack, but leaves [int]"));
  CHECK_THROWS_WITH(editor.insertAtExits("f", "(J)V", "pop"), containsText("needs [slot]"));
  CHECK_THROWS_WITH(editor.insertAtEntry("f", "(J)V", "iconst_0, istore_3"), containsText("is no parameter"));
  CHECK_THROWS_WITH(editor.insertAtEntry("f", "(J)V", "iload_1, pop"), containsText("has another type"));
  CHECK_THROWS_WITH(editor.insertAtEntry("f", "(J)V", "aconst_null, astore_0"),
                    containsText("`this` cannot be replaced"));
  CHECK_THROWS_WITH(editor.insertAtExits("f", "(J)V", "iload unset, pop"), containsText("is not set"));
  CHECK_THROWS_WITH(editor.insertAtEntry("<init>", "()V", "aload_0, pop"), containsText("before `super(...)`"));
  CHECK_THROWS_WITH(editor.insertAtEntry("g", "()V", "nop"), containsText("it has no code"));
  CHECK((editor.bytes() == original));
  CHECK_NOTHROW(editor.insertAtEntry("f", "(J)V", nops(534)).view());
}

}  // namespace
}  // namespace classload::test
