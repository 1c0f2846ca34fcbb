#include <thread>

#include "border/border.hpp"
#include "support/footprint.hpp"

namespace classload::test {
namespace {

long answer() { return 42; }

TEST_CASE("a callable is any functional interface") {
  const BorderRuntime java(GENERATE(from_range(runnableJdks())));
  int runs = 0;
  CHECK(java.call("run", [&] { ++runs; }) == "runnable");
  CHECK(runs == 1);
  CHECK(java.call("run", [] { return 1; }) == "callable 1");
  CHECK(java.call("run", answer) == "callable 42");
  CHECK(java.call("run", std::function(answer)) == "callable 42");
  CHECK(java.call<Line>("make", [](std::string_view item) { return Line{std::string(item), 3}; }) == Line{"tea", 3});
  CHECK(java.call<long>("again", [](int number) { return number * 3; }) == 9);
  CHECK_THROWS_WITH(java.call<long>("again", [](const std::string&) { return 1; }),
                    containsText("its method is java.lang.Long apply(java.lang.Long)"));
  CHECK_THROWS_WITH(java.call("describe", [] {}), containsText("no functional interface"));
}

TEST_CASE_METHOD(BorderRuntime, "a Java functional object comes back as a std::function") {
  const auto compare = call<std::function<int(std::string, std::string)>>("byLength");
  CHECK(compare("aa", "b") > 0);
  CHECK(call<std::function<std::string(const Line&)>>("namer")(Line{"tea", 1}) == "tea");
  CHECK(border.getStatic<std::function<int(int)>>("twice")(4) == 8);
  CHECK(border.getStatic<Object>("twice").as<std::function<long(long)>>()(5) == 10);
  CHECK_FALSE(call<std::function<void()>>("same", nullptr));
  CHECK_THROWS_WITH(call<std::function<void()>>("byLength"),
                    containsText("does not fit a std::function of 0 parameters"));
}

TEST_CASE_METHOD(BorderRuntime, "a bound function takes spans and functions, and gives containers") {
  border.bindNative("fill", [](std::span<int> values) { values.back() = 9; });
  border.bindNative("visit", [](const std::function<long(long)>& step) { return step(step(1)); });
  border.bindNative("levels", [] { return std::vector<std::string>{"HIGH"}; });
  CHECK(call<std::vector<int>>("filled") == std::vector{0, 0, 9});
  CHECK(call<long>("visited") == 3);
  CHECK(call("firstLevel") == "HIGH");
  CHECK_THROWS_AS(border.bindNative("fill", [](std::span<long>) {}), NoSuchMethodError);
}

TEST_CASE_METHOD(BorderRuntime, "an interface is implemented by name, and keeps its default methods") {
  std::string notes;
  std::vector<HostMethod> methods{{"name", [] { return "host"; }},
                                  {"note", [&](int number) { notes += std::to_string(number); }},
                                  {"note", [&](const std::string& text) { notes += text; }}};
  const Object greeter = load("Border$Greeter").implement(methods);
  CHECK(call("use", greeter) == "hello host");
  CHECK(notes == "1one");
  CHECK(greeter.call<bool>("equals", greeter));

  methods.emplace_back("greet", [](const Object& self) { return "hi " + self.call<std::string>("name"); });
  methods.emplace_back("toString", [owned = std::make_unique<int>(5)] { return std::to_string(*owned); });
  CHECK(call("use", load("Border$Greeter").implement(methods)) == "hi host");
  CHECK(load("Border$Greeter").implement(methods).toString() == "5");
}

TEST_CASE_METHOD(BorderRuntime, "implement names what is left out or does not fit") {
  const Class greeter = load("Border$Greeter");
  CHECK_THROWS_WITH(greeter.implement({{"name", [] { return "a"; }}}),
                    containsText("needs a function for:\n  void Border$Greeter.note(int)"));
  CHECK_THROWS_WITH(greeter.implement({{"name", [] { return 1; }}}),
                    containsText("the function () -> int fits none of:"));
  CHECK_THROWS_WITH(greeter.implement({{"nome", [] {}}}), containsText("Border$Greeter.nome"));
  CHECK_THROWS_WITH(greeter.implement({{"name", std::function<std::string()>()}}), containsText("is null"));
  CHECK_THROWS_WITH(greeter.implement({{"note", [](int) {}}, {"note", [](int) {}}}), containsText("two functions fit"));
  CHECK_THROWS_WITH(load("java.lang.String").implement({}), containsText("is final"));
  CHECK_THROWS_AS(load("java.nio.ByteBuffer").implement({}), NoSuchMethodError);
}

TEST_CASE_METHOD(BorderRuntime, "an abstract class is extended in the same way, and a clone shares the functions") {
  std::optional<Object> shape = load("Border$Shape").implement({{"sides", [] { return 3; }}}, "triangle");
  CHECK(shape->call<std::string>("label") == "triangle of 3");
  const auto copy = shape->call<Object>("copy");
  shape.reset();
  runtime.collect();
  CHECK(copy.call<int>("sides") == 3);

  const Object list = load("java.util.AbstractList").implement({{"size", [] { return 3; }}, {"get", [](int index) {
                                                                                               return index * index;
                                                                                             }}});
  CHECK(list.toString() == "[0, 1, 4]");
}

TEST_CASE_METHOD(BorderRuntime, "what a function throws reaches Java, or the host") {
  CHECK_THROWS_AS(call("run", []() -> void { throw std::out_of_range("own"); }), std::out_of_range);
  CHECK_THROWS_WITH(call("run", []() -> int { throw JavaException("java.io.IOException", "disk"); }),
                    containsText("IOException: disk"));
}

TEST_CASE_METHOD(BorderRuntime, "functions live as long as their object, and do not keep its loader") {
  auto token = std::make_shared<int>();
  std::optional<Object> kept = call<Object>("keep", [token] {});
  const Object other =
      load("Border$Shape").implement({{"sides", [token] { return 3; }}}, "dropped").call<Object>("label");
  runtime.collect();
  CHECK(token.use_count() == 2);
  kept.reset();
  const std::weak_ptr<ClassLoader> watched = std::exchange(loader, nullptr);
  border = {};
  runtime.collect();
  CHECK(token.use_count() == 1);
  CHECK(watched.expired());
}

TEST_CASE("the Runtime's end destroys the functions that are left") {
  auto token = std::make_shared<int>();
  Object outliving;
  outliving = BorderRuntime().call<Object>("keep", [token] {});
  CHECK(token.use_count() == 1);
}

TEST_CASE_METHOD(BorderRuntime, "threads make and call objects at once") {
  std::atomic<int> runs = 0;
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& each : threads) {
      each = std::jthread([&] {
        for (int round = 0; round < 100; ++round) call("run", [&] { ++runs; });
        runtime.collect();
      });
    }
  }
  CHECK(runs == 400);
}

TEST_CASE_METHOD(BorderRuntime, "objects that are made and dropped leave memory flat, and each function ends once",
                 "[long]") {
  struct Counted {
    std::atomic<long>* ended;
    ~Counted() { ++*ended; }
  };
  const long count = isSanitized() ? 50'000 : 1'000'000;
  const Class runnable = load("java.lang.Runnable");
  std::atomic<long> ended = 0;
  long mostAlive = 0;
  std::array<std::size_t, 2> peakOfHalf{};
  for (long made = 1; made <= count; ++made) {
    runnable.implement({{"run", [own = std::unique_ptr<Counted>(new Counted{&ended})] {}}});
    mostAlive = std::max(mostAlive, made - ended);
    if (made % 1000 != 0) continue;
    const Footprint now = Footprint::now();
    std::size_t& peak = peakOfHalf[made > count / 2 ? 1 : 0];
    peak = std::max(peak, now.allocatedBytes + now.mappedBytes);
  }
  CHECK(peakOfHalf[1] <= peakOfHalf[0] + (1 << 20));
  CHECK(mostAlive < 25'000);
  runtime.collect();
  CHECK(ended == count);
  CHECK(runtime.heapBytesUsed() < 1 << 20);
}

}  // namespace
}  // namespace classload::test
