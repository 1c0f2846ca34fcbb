#include <map>

#include "border/border.hpp"

namespace classload::test {
namespace {

/// It takes an int, so only the generic signature can say that Java wants a Long.
using Step = std::function<long(int)>;

struct NamedStep {
  std::string name;
  Step step;
};

}  // namespace
}  // namespace classload::test

template <>
struct classload::Record<classload::test::NamedStep> {
  static constexpr std::tuple members{&test::NamedStep::name, &test::NamedStep::step};
};

namespace classload::test {
namespace {

std::shared_ptr<const ByteSource> erasedClasses() {
  static const auto kClasses = testing::compileJava({{"Erased", R"(
    import java.util.*;
    import java.util.function.*;
    public class Erased {
        static final Function<Long, Long> NEXT = n -> n + 1;
        public record Named(String name, Function<Long, Long> step) {}
        public record Pair<T>(String name, T step) {}
        public static List<Function<Long, Long>> list = List.of(NEXT);
        public static Map<String, List<Function<Long, Long>>> map() { return Map.of("a", list); }
        public static Object named() { return new Named("a", NEXT); }
        public static Pair<Function<Long, Long>> pair() { return new Pair<>("a", NEXT); }

        static class Hidden<T> {
            public List<Long> numbers() { return null; }
            public String take(T value) { return "hidden"; }
        }
        public static class Shown extends Hidden<String> { public String take(String value) { return "shown"; } }
        public static long first(Shown shown) { return shown.numbers().get(0); }
        public static String take(Hidden<String> hidden) { return hidden.take("a"); }

        public static class Base {
            public String apply(String text) { return "Java"; }
            public String apply(Integer number) { return "number"; }
        }
        public static class Derived extends Base implements Function<String, String> {}
        public static String apply(Function<String, String> function) { return function.apply("a"); }

        public static void narrow(float value) {}
    })"}});
  return kClasses;
}

struct ErasedRuntime {
  Runtime runtime;
  std::shared_ptr<ClassLoader> loader = UrlClassLoader::create("erased", runtime.systemLoader(), {erasedClasses()});
  Class erased = loader->loadClass("Erased");
};

TEST_CASE_METHOD(ErasedRuntime, "a Java function keeps its generic types inside a container or a record") {
  CHECK(erased.getStatic<std::vector<Step>>("list").at(0)(1) == 2);
  CHECK(erased.callStatic<std::map<std::string, std::vector<Step>>>("map").at("a").at(0)(1) == 2);
  CHECK(erased.callStatic<NamedStep>("named").step(1) == 2);
  CHECK(erased.callStatic<NamedStep>("pair").step(1) == 2);
}

TEST_CASE_METHOD(ErasedRuntime, "a function overrides a method that comes from a class that is not public") {
  const Object shown = loader->loadClass("Erased$Shown")
                           .implement({{"numbers", [] { return std::vector{7}; }},
                                       {"take", [](const std::string& text) { return text; }}});
  CHECK(erased.callStatic<long>("first", shown) == 7);
  CHECK(erased.callStatic<std::string>("take", shown) == "a");
}

TEST_CASE_METHOD(ErasedRuntime, "a function for an inherited method is also called through a generic interface") {
  const Class derived = loader->loadClass("Erased$Derived");
  const Object forText = derived.implement({{"apply", [](const std::string& text) { return text + '!'; }}});
  CHECK(erased.callStatic<std::string>("apply", forText) == "a!");
  const Object forNumber = derived.implement({{"apply", [](int) { return "C++"; }}});
  CHECK(erased.callStatic<std::string>("apply", forNumber) == "Java");
}

TEST_CASE_METHOD(ErasedRuntime, "an error gives a double in its shortest form") {
  CHECK_THROWS_WITH(erased.callStatic("narrow", 1e300), containsText("argument 1: 1e+300 does not fit a float"));
}

}  // namespace
}  // namespace classload::test
