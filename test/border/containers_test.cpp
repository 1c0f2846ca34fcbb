#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "border/border.hpp"

namespace classload::test {

struct Order {
  long id = 0;
  std::vector<Line> lines;
  std::map<std::string, std::set<int>> tags;
  std::optional<std::string> note;

  bool operator==(const Order&) const = default;
};
struct Boxed {
  int content = 0;
};
struct Node {
  std::vector<Node> children;
};
struct OrderId {
  long number = 0;
};

}  // namespace classload::test

namespace classload {

template <>
struct Record<test::Order> {
  static constexpr std::tuple members{&test::Order::id, &test::Order::lines, &test::Order::tags, &test::Order::note};
};
template <>
struct Record<test::Boxed> {
  static constexpr std::tuple members{&test::Boxed::content};
};
template <>
struct Record<test::Node> {
  static constexpr std::tuple members{&test::Node::children};
};
template <>
struct Converter<test::OrderId> {
  static long toJava(const test::OrderId& id) { return id.number; }
  static test::OrderId fromJava(long number) { return {number}; }
};
template <>
struct Converter<std::chrono::milliseconds> {
  static constexpr const char* javaClass = "java.time.Duration";
  static Object toJava(std::chrono::milliseconds time, const Class& type) {
    return type.callStatic<Object>("ofMillis", time.count());
  }
  static std::chrono::milliseconds fromJava(const Object& time) {
    return std::chrono::milliseconds(time.call<long>("toMillis"));
  }
};

namespace test {
namespace {

using Words = std::vector<std::string>;

TEST_CASE_METHOD(BorderRuntime, "containers become collections of the types that the signature names") {
  CHECK(call<long>("sum", std::vector{1, 2, 3}) == 6);
  CHECK(call<long>("sum", std::unordered_set{4, 5}) == 9);
  CHECK(call<long>("sum", std::vector<int>()) == 0);
  CHECK(call("nested", std::map<std::string, std::vector<std::set<int>>>{{"a", {{2, 1}}}, {"b", {}}}) ==
        "1 {a=[[1, 2]], b=[]}");
  CHECK(call("sorted", std::unordered_map<std::string, int>{{"x", 1}, {"z", 2}, {"y", 3}}) == "z");
  CHECK(call("describe", std::map<int, std::string, std::greater<>>{{1, "a"}, {2, "b"}}) == "LinkedHashMap {2=b, 1=a}");
  CHECK(load("Border$LineStore").newInstance().call<std::string>("save", std::vector<Line>{{"tea", 1}}) == "Line");
  border.setStatic("numbers", std::vector{7});
  CHECK(border.getStatic<Object>("numbers").call<Object>("get", 0).getClass().name() == "java.lang.Long");
}

TEST_CASE_METHOD(BorderRuntime, "collections come back as containers") {
  const std::unordered_map<std::string, std::set<int>> map{{"a", {1, 2}}, {"b", {}}};
  CHECK(call<std::decay_t<decltype(map)>>("same", map) == map);
  CHECK(call<std::vector<int>>("same", std::set{3, 1}) == std::vector{1, 3});
  CHECK(call<std::vector<bool>>("same", std::set{true}) == std::vector{true});
  CHECK(call<Words>("letters") == Words{"a", "b"});
}

TEST_CASE("structs cross as records, strings as enum constants, and optionals as Optionals") {
  const BorderRuntime java(GENERATE(from_range(runnableJdks())));
  const Order order{7, {{"tea", 2}, {"cup", 1}}, {{"HIGH", {1, 2}}}, "soon"};
  CHECK(java.call<Order>("echo", order) == order);
  CHECK(java.call<Order>("echo", Order()) == Order());
  CHECK(java.call<long>("unbox", Boxed{5}) == 5);
  CHECK(java.call<int>("countArray", order.lines) == 2);
  CHECK(java.call("flip", "LOW") == "HIGH");
  CHECK(java.call("or", std::optional(1)) == "is 2");
  CHECK(java.call("or", std::optional<int>()) == "empty");
  CHECK(java.call("or", nullptr) == "null");
  CHECK(java.call<std::optional<std::string>>("maybe", true) == "yes");
  CHECK(java.call<std::optional<std::string>>("maybe", false) == std::nullopt);
  CHECK(java.call<std::optional<int>>("next", std::optional(1)) == 2);
  CHECK(java.call<std::optional<int>>("next", std::nullopt) == std::nullopt);
}

TEST_CASE_METHOD(BorderRuntime, "a value that fits without a conversion is not converted") {
  CHECK(call("pick", Words{"a"}) == "array");
  CHECK(call("pickWith", Words{"a"}, [] {}) == "array");
  CHECK(call("pick", std::set<std::string>{"a"}) == "set");
  CHECK(call("text", "LOW") == "object");
  CHECK_THAT(call("describe", std::vector{1}), containsText("int[]"));
  CHECK(call<std::optional<Object>>("maybe", false).value().toString() == "Optional.empty");
}

TEST_CASE_METHOD(BorderRuntime, "variable arity works as in Java") {
  CHECK(call("vary", "a") == "fixed");
  CHECK(call("vary", "a", "b", "c") == "strings 2");
  CHECK(call("vary", "a", "b", 3) == "objects 2");
  CHECK(call("vary", "a", Words{"b", "c", "d"}) == "strings 3");
  CHECK(call<long>("add") == 0);
  CHECK(call<int>("lines", Line{"tea", 1}, Line{"cup", 2}) == 2);
  const Method add = border.method("add");
  CHECK(add.call<long>(1) == 1);
  CHECK(add.call<long>(1, 2, 3) == 6);
  CHECK(add.call<long>(std::vector<long>{4, 5}) == 9);
  CHECK(load("java.nio.file.Path").callStatic<Object>("of", "x").toString() == "x");
  CHECK(load("java.lang.String").callStatic<std::string>("format", "%s x%d", "tea", 5) == "tea x5");
}

TEST_CASE_METHOD(BorderRuntime, "a Converter teaches a type in both directions, in containers too") {
  using std::chrono::milliseconds;
  CHECK(call<OrderId>("add", OrderId{2}, OrderId{3}).number == 5);
  CHECK(call<long>("sum", std::vector<OrderId>{{1}, {2}}) == 3);
  CHECK(call<milliseconds>("longer", milliseconds(4)) == milliseconds(8));
  CHECK(call<std::vector<milliseconds>>("times", std::vector{milliseconds(1)}) == std::vector{milliseconds(1)});
  CHECK(call("describe", milliseconds(1000)) == "Duration PT1S");
  CHECK_THROWS_WITH(call<milliseconds>("same", "text"),
                    containsText("a java.lang.String does not fit a Converter from java.time.Duration"));
}

TEST_CASE_METHOD(BorderRuntime, "a value that does not convert says where") {
  const std::vector<Line> lines{{"a", 1}, {"b", 2}, {"c", 3'000'000'000}};
  const auto where = containsText("argument 1, element 2, component count: 3000000000 does not fit an int");
  CHECK_THROWS_WITH(call<int>("count", lines), where);
  CHECK_THROWS_WITH(border.method("count").call(lines), where);
  CHECK_THROWS_WITH(call("flip", "low"), containsText("\"low\" is not among its constants LOW, HIGH"));
  CHECK_THROWS_WITH(call<int>("count", std::vector{Boxed()}),
                    containsText("element 0: a struct of 1 members does not fit a Border$Line: that has 2 components"));
  CHECK_THROWS_WITH(call<std::vector<int>>("mixed"),
                    containsText("result, element 1: a java.lang.String does not fit a std::int32_t"));
  CHECK_THROWS_WITH(call<std::vector<Object>>("mixed"),
                    containsText("element 2: null does not fit an Object; ask for a std::optional"));
  CHECK_THROWS_WITH(call<Node>("cycle"), containsText("StackOverflowError"));
}

TEST_CASE_METHOD(BorderRuntime, "keys that become equal are an error, so that no entry is lost") {
  const std::map<double, std::string> close{{1.0, "a"}, {1.0 + 1e-12, "b"}};
  CHECK_THROWS_WITH(call<int>("keys", close), containsText("two of its keys are equal in Java"));
  CHECK_THROWS_WITH((call<std::map<long, std::string>>("clashing")), containsText("two of its keys are equal in C++"));
}

TEST_CASE_METHOD(BorderRuntime, "an array or an Iterable can stand in a range-for") {
  std::string seen;
  for (const Object& each : call<Object>("letters")) seen += each.toString();
  for (const int each : call<Object>("same", std::vector{1, 2}).elements<int>()) seen += std::to_string(each);
  for (const auto& each : call<Object>("mixed").elements<std::optional<Object>>())
    seen += each ? each->toString() : "-";
  CHECK(seen == "ab121two-");
  CHECK_THROWS_WITH(call<Object>("same", "text").begin(), containsText("neither an array nor an Iterable"));
}

TEST_CASE_METHOD(BorderRuntime, "parts of an array are read and written in bulk") {
  const auto numbers = call<Object>("same", std::vector{1, 2, 3, 4});
  numbers.setElements(1, std::array{20, 30});
  numbers.setElements(3, std::vector<long>{40});
  std::array<int, 3> part{};
  numbers.getElements(1, part);
  CHECK(part == std::array{20, 30, 40});
  CHECK_THROWS_WITH(numbers.getElements(2, part), containsText("3 elements from 2 on are out of bounds for length 4"));
  CHECK_THROWS_WITH(numbers.setElements(SIZE_MAX, part), containsText("out of bounds"));
  CHECK_THROWS_WITH(numbers.setElements(0, std::vector<long>{0, 1L << 40}), containsText("element 1"));
  CHECK(numbers.getElement<int>(0) == 1);

  const auto words = call<Object>("same", Words{"a", "b"});
  words.setElements(1, Words{"c"});
  Words both(2);
  words.getElements(0, both);
  CHECK(both == Words{"a", "c"});

  words.setElement(1, nullptr);
  std::vector<std::optional<std::string>> reused{"old", "old"};
  words.getElements(0, reused);
  CHECK(reused == std::vector<std::optional<std::string>>{"a", std::nullopt});
}

}  // namespace
}  // namespace test
}  // namespace classload
