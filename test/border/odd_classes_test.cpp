#include "border/border.hpp"

namespace classload::test {
namespace {

std::shared_ptr<const ByteSource> oddClasses() {
  static const auto kClasses = testing::compileJava({{"Odd", R"(
    import java.util.*;
    import java.util.function.*;
    public class Odd {
        public enum Colour { RED("Crimson"); private final String name; Colour(String name) { this.name = name; } }
        public enum Rank { FIRST; private final long name = 1; }
        public static Colour colour() { return Colour.RED; }
        public static Rank rank() { return Rank.FIRST; }

        public interface Both extends IntConsumer, Consumer<String> {}
        public static void feed(Both both) { both.accept(1); both.accept("one"); }

        public static int count(int... values) { return values.length; }
        public static int size(List<A> values) { return values.toString().length(); }
        public static int spread(Comparable<A>... values) { return values.length; }

        static void work() { System.out.print("at work"); for (int i = 0; i < 1000000; i++) {} }
        public static class Slow extends AbstractList<String> {
            public int size() { work(); return 0; }
            public String get(int index) { return null; }
        }
        public record Costly(String item, long count) { public Costly { work(); } }
        public List<String> wrapped = Collections.unmodifiableList(new Slow());
        public Object[] inArray = {new Slow()};
        public Costly costly;
        public Costly[] places = new Costly[1];
    }
    class A {})"}});
  return kClasses;
}

struct OddRuntime {
  Runtime runtime;
  Class odd = UrlClassLoader::create("odd", runtime.systemLoader(), {oddClasses()})->loadClass("Odd");
};

TEST_CASE_METHOD(OddRuntime, "an enum's own field called name is not its constant's name") {
  CHECK(odd.callStatic<std::string>("colour") == "RED");
  CHECK(odd.callStatic<std::string>("rank") == "FIRST");
}

TEST_CASE_METHOD(OddRuntime, "an interface that inherits two overloads is not functional") {
  CHECK_THROWS_WITH(odd.callStatic("feed", [](const Object&) {}), containsText("no functional interface"));
}

TEST_CASE_METHOD(OddRuntime, "an array for a parameter of variable arity says which element does not fit") {
  CHECK_THROWS_WITH(odd.callStatic<int>("count", std::vector<std::int64_t>{1, 3'000'000'000}),
                    containsText("argument 1, element 1: 3000000000 does not fit an int"));
}

TEST_CASE("a plug-in's limits hold for its code that a field or an element runs as it converts") {
  const auto use = GENERATE(
      as<void (*)(const Object&)>(), [](const Object& odd) { odd.getField<std::vector<std::string>>("wrapped"); },
      [](const Object& odd) { odd.getField<Object>("inArray").getElement<std::vector<std::string>>(0); },
      [](const Object& odd) {
        odd.setField("costly", Line{"tea", 1});
      },
      [](const Object& odd) {
        odd.getField<Object>("places").setElement(0, Line{"tea", 1});
      });
  std::string output;
  Runtime runtime;
  const Plugin plugin(UrlClassLoader::create("odd", runtime.systemLoader(), {oddClasses()}),
                      {.limits = {.instructions = 200'000}, .out = [&](std::string_view text) { output += text; }});
  const Object odd = plugin.loader()->loadClass("Odd").newInstance();
  CHECK_THROWS_AS(use(odd), LimitExceeded);
  CHECK(output == "at work");
}

TEST_CASE("a generic signature cannot put a primitive where a reference belongs") {
  const Bytes original = oddClasses()->read("Odd.class").value();
  std::string file(original.begin(), original.end());
  const auto replace = [&](std::string_view text, std::string_view lie) {
    REQUIRE(text.size() == lie.size());
    file.replace(file.find(text), text.size(), lie);
  };
  replace("(Ljava/util/List<LA;>;)I", "(Ljava/util/List<III>;)I");
  replace("([Ljava/lang/Comparable<LA;>;)I", "([I)Ljava/lang/Comparable<LA;>;");
  const TempFolder folder;
  folder.write("Odd.class", file);
  Runtime runtime;
  const Class odd = UrlClassLoader::create("liar", runtime.systemLoader(), {folder.path()})->loadClass("Odd");
  CHECK(odd.callStatic<int>("size", std::vector{1, 2}) == 6);
  CHECK_THROWS_AS(odd.callStatic<int>("spread", std::vector{1}, 2), Error);
  CHECK(odd.callStatic<int>("spread", std::optional(1), 2) == 2);
}

}  // namespace
}  // namespace classload::test
