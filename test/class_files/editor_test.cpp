#include <classload/classload.hpp>

#include "class_files/samples.hpp"

namespace classload::test {
namespace {

using namespace access_flag;
using testing::ClassBuilder;

TEST_CASE("members are added and removed, and flags change") {
  const auto original =
      testing::sourceOf({ClassBuilder("t.A").flags(kFinal).methodReturning("old", 1).field("gone", "I")});
  const auto changed = edited(*original, "t.A", [](ClassEditor& editor) {
    editor.setFlags(kPublic | kSuper)
        .removeMember("old", "()I")
        .removeMember("gone", "I")
        .addField("count", "J", kPrivate | kStatic)
        .addInterface("java.lang.Cloneable")
        .addMethod("old", "()I", "bipush 7, ireturn", kPrivate)
        .setFlags("old", "()I", kPublic)
        .addMethod("sum", "(I)J", R"(
            again: iload_0, ifle done
                   getstatic t.A.count J, iload_0, i2l, ladd, putstatic t.A.count J, iinc 0 -1, goto again
            done:  aconst_null, athrow
            end:   pop, getstatic t.A.count J, lreturn
            .catch done end end java.lang.NullPointerException)",
                   kPublic | kStatic);
  });
  const ClassView view(changed->read("t/A.class").value());
  CHECK(view.flags() == (kPublic | kSuper));
  CHECK(view.fields().size() == 1);
  CHECK(view.interfaces() == Names{"java.lang.Cloneable"});

  Runtime runtime{{.core = Core::BuiltIn}};
  const Class type = UrlClassLoader::create("test", runtime.systemLoader(), {changed})->loadClass("t.A");
  CHECK(type.newInstance().call<int>("old") == 7);
  CHECK(type.callStatic<std::int64_t>("sum", 4) == 10);
}

TEST_CASE("reflection sees changed flags and added interfaces") {
  auto changed =
      edited(*samples(), "lib.Shelf$Hidden", [](ClassEditor& editor) { editor.setFlags(kPublic | kFinal | kSuper); });
  changed = edited(*changed, "lib.Shelf$Part", [](ClassEditor& editor) { editor.addInterface("java.lang.Cloneable"); });
  changed = edited(*changed, "t.Log", [](ClassEditor& editor) {
    editor.setFlags("now", "()J", kPublic | kStatic | kNative)
        .addMethod("main", "([Ljava/lang/String;)V", R"(
        ldc class lib.Shelf$Hidden, invokevirtual java.lang.Class.getModifiers ()I
        invokestatic java.lang.reflect.Modifier.toString (I)Ljava/lang/String;, invokestatic t.Log.say (Ljava/lang/Object;)V
        ldc class lib.Shelf$Part, invokevirtual java.lang.Class.getGenericInterfaces ()[Ljava/lang/reflect/Type;
        iconst_0, aaload, invokestatic t.Log.say (Ljava/lang/Object;)V, return)",
                   kPublic | kStatic);
  });
  CHECK(runOnHotSpot(*changed, "t.Log") == "public static final interface java.lang.Cloneable ");
}

TEST_CASE("calls and method references are redirected") {
  const auto changed = edited(*samples(), "t.Calls", [](ClassEditor& editor) {
    editor.redirectCalls({"java.lang.System", "currentTimeMillis", "()J"}, {"t.Log", "now", "()J"})
        .redirectCalls({"java.util.List", "add", "(Ljava/lang/Object;)Z"},
                       {"t.Log", "add", "(Ljava/util/List;Ljava/lang/Object;)Z"})
        .redirectCalls({"java.lang.Object", "toString", "()Ljava/lang/String;"},
                       {"t.Log", "describe", "(Ljava/lang/Object;)Ljava/lang/String;"});
    CHECK(std::ranges::count(editor.view().referencedMembers(), "currentTimeMillis", &MemberReference::name) == 0);
  });
  CHECK(runOnHotSpot(*changed, "t.Calls") == "42 42\n[<call>, <bound>, <unbound>]\ndescribed t.Calls\n");
}

TEST_CASE("a redirection that would break a serializable method reference is refused") {
  const MemberReference from{"lib.sub.Item", "toString", "()Ljava/lang/String;"};
  const MemberReference to{"t.Log", "describe", "(Ljava/lang/Object;)Ljava/lang/String;"};
  ClassEditor editor(sample("lib.Shelf"));
  CHECK_THROWS_WITH(editor.redirectCalls(from, to), containsText("could no longer be deserialized"));
  CHECK((editor.bytes() == sample("lib.Shelf")));
  editor.removeMember("$deserializeLambda$", "(Ljava/lang/invoke/SerializedLambda;)Ljava/lang/Object;")
      .redirectCalls(from, to);
  CHECK(std::ranges::count(editor.view().referencedMembers(), "describe", &MemberReference::name) == 1);
}

TEST_CASE("a method that calls are redirected to still reaches the original") {
  const auto original = testing::sourceOf({ClassBuilder("t.A")
                                               .staticMethod("run", "()I", "invokestatic t.A.one ()I, ireturn")
                                               .methodReturning("one", 1, kStatic)});
  const auto changed = edited(*original, "t.A", [](ClassEditor& editor) {
    editor.addMethod("twice", "()I", "invokestatic t.A.one ()I, dup, iadd, ireturn", kStatic)
        .redirectCalls({"t.A", "one", "()I"}, {"t.A", "twice", "()I"});
  });
  Runtime runtime{{.core = Core::BuiltIn}};
  CHECK(UrlClassLoader::create("test", runtime.systemLoader(), {changed})->loadClass("t.A").callStatic<int>("run") ==
        2);
}

TEST_CASE("an edit leaves the rest of the file byte for byte") {
  const Bytes original = sample("lib.Shelf");
  CHECK((ClassEditor(original).bytes() == original));
  CHECK((ClassEditor(sampleModule()).bytes() == sampleModule()));
  CHECK((ClassEditor(original)
             .relocate({{{"other", "x"}}})
             .redirectCalls({"a.B", "f", "()V"}, {"a.C", "f", "()V"})
             .bytes() == original));
  CHECK((ClassEditor(original)
             .addField("size", "I")
             .removeMember("size", "I")
             .bytes()
             .text()
             .ends_with(original.text().substr(original.size() - 2000))));

  const Bytes flagged = ClassEditor(original).setFlags("size", "()I", kPublic | kFinal).bytes();
  REQUIRE(flagged.size() == original.size());
  const auto difference = std::mismatch(original.begin(), original.end(), flagged.begin());
  CHECK(std::equal(difference.first + 1, original.end(), difference.second + 1));
}

TEST_CASE("an edit that cannot be made says why, and changes nothing") {
  const Bytes original = sample("t.Calls");
  ClassEditor editor(original);
  const auto refuses = [&](const std::string& code, const std::string& why) {
    CHECK_THROWS_WITH(editor.addMethod("f", "(J)I", code, kStatic),
                      containsText("editing t.Calls: cannot add f(J)I: ") && containsText(why));
  };
  refuses("ldc \"new\", ireturn", "instruction 2, `ireturn`, needs [int] on the stack, which has [reference]");
  refuses("lload_0, lreturn", "does not fit the method's result");
  refuses("iload_0, ireturn", "reads a variable that is not set, or has another type");
  refuses("lload_0, pop, ireturn", "`pop`, needs [slot] on the stack, which has [long]");
  refuses("iconst_0", "can run past its end");
  refuses("iconst_0, ireturn, ireturn", "is never reached");
  refuses("iconst_0, iconst_0, ifeq end, iconst_1, end: ireturn", "a stack of another depth");
  refuses("new a.B, athrow", "before its constructor has been called");
  refuses("invokestatic a.B.f I, ireturn", "no valid name and descriptor of a method");
  refuses("new a..B", "which is no class's name");
  refuses("goto nowhere", "there is no label nowhere");
  refuses(".bytes 0", "takes only `.catch`");
  refuses("here: jsr here", "is not supported");
  refuses("", "has code unless it is abstract or native");

  CHECK_THROWS_WITH(editor.addMethod("<init>", "(I)V", "return"), containsText("before `super(...)`"));
  CHECK_THROWS_WITH(editor.addMethod("<init>", "()V", "return"), containsText("has it already"));
  CHECK_THROWS_WITH(editor.addField("a.b", "I"), containsText("no valid name"));
  CHECK_THROWS_WITH(editor.addField("a", "I", kPublic | kPrivate), containsText("the flags 0x0003 are illegal"));
  CHECK_THROWS_WITH(editor.removeMember("absent", "I"),
                    containsText("cannot remove absent I: the class declares no such member"));
  CHECK_THROWS_WITH(editor.setFlags(kInterface | kAbstract), containsText("cannot become an interface"));
  CHECK_THROWS_WITH(editor.setFlags(kFinal | kAbstract), containsText("illegal"));
  CHECK_THROWS_WITH(editor.setFlags("toString", "()Ljava/lang/String;", kStatic), containsText("cannot become static"));
  const MemberReference add{"java.util.List", "add", "(Ljava/lang/Object;)Z"};
  CHECK_THROWS_WITH(editor.redirectCalls(add, {"t.Log", "add", add.descriptor}),
                    containsText("must take the receiver"));
  CHECK_THROWS_WITH(editor.redirectCalls(add, {"t.Log", "add", "()V"}), containsText("the same descriptor"));
  CHECK_THROWS_WITH(editor.redirectCalls({"a.B", "<init>", "()V"}, {"a.B", "f", "()V"}), containsText("constructor"));
  CHECK((editor.bytes() == original));
}

}  // namespace
}  // namespace classload::test
