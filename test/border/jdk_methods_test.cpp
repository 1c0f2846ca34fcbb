#include <set>

#include "border/border.hpp"

namespace classload::test {
namespace {

TEST_CASE_METHOD(BorderRuntime, "the JDK's overloads and methods of variable arity are chosen as in Java") {
  const auto text = [&](std::string_view type, std::string_view method, const auto&... arguments) {
    return load(type).callStatic<Object>(method, arguments...).toString();
  };
  const std::vector<std::string> words{"a", "b"};
  CHECK(text("java.util.List", "of") == "[]");
  CHECK(text("java.util.List", "of", "a") == "[a]");
  CHECK(text("java.util.List", "of", words) == "[a, b]");
  CHECK(text("java.util.List", "copyOf", words) == "[a, b]");
  CHECK(text("java.util.Map", "of", "a", 1) == "{a=1}");
  CHECK(text("java.util.Arrays", "asList", 1, "b", nullptr) == "[1, b, null]");
  CHECK(text("java.lang.String", "join", "-", words) == "a-b");
  CHECK(text("java.lang.String", "join", "-", "a") == "a");
  CHECK(text("java.lang.String", "join", "-", std::set<std::string>{"b", "a"}) == "a-b");
  CHECK(text("java.nio.file.Path", "of", "x") == "x");
  CHECK(text("java.nio.file.Path", "of", "x", words) == "x/a/b");
  CHECK(text("java.time.LocalDate", "of", 2020, "MAY", 1) == "2020-05-01");
}

TEST_CASE_METHOD(BorderRuntime, "lambdas work in the JDK's streams, comparators and executors") {
  const Object byLength = load("java.util.Comparator").callStatic<Object>("comparing", [](const std::string& text) {
    return static_cast<int>(text.size());
  });
  const Object words =
      load("java.util.stream.Stream")
          .callStatic<Object>("of", "ccc", "a", "bb")
          .call<Object>("filter", [](const std::string& text) { return text != "bb"; })
          .call<Object>("sorted", byLength)
          .call<Object>("map", [count = 0](const std::string& text) mutable { return text + std::to_string(++count); });
  CHECK(words.call<std::vector<std::string>>("toList") == std::vector<std::string>{"a1", "ccc2"});

  const Object pool = load("java.util.concurrent.Executors").callStatic<Object>("newSingleThreadExecutor");
  CHECK(pool.call<Object>("submit", [] { return 7; }).call<int>("get", 60, "SECONDS") == 7);
  CHECK_FALSE(pool.call<Object>("submit", [] {}).call<std::optional<Object>>("get"));
  pool.call("shutdown");
}

}  // namespace
}  // namespace classload::test
