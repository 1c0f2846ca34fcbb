#include <future>

#include "border/lending.hpp"

namespace classload::test {
namespace {

template <class... Arguments>
JavaException failureOf(const Class& type, std::string_view method, const Arguments&... arguments) {
  try {
    type.callStatic(method, arguments...);
  } catch (const JavaException& error) {
    return error;
  }
  throw Error("the call did not fail");
}

TEST_CASE("throwableOf gives the object for as long as the error lives") {
  LendingRuntime java({.javaHome = GENERATE(from_range(runnableJdks()))});
  std::optional<JavaException> error = failureOf(java.lending, "fail");
  java.runtime.collect();
  CHECK(std::async(std::launch::async, [&] { return throwableOf(*error).value().call<int>("code"); }).get() == 42);
  CHECK(throwableOf(*error->cause()) == throwableOf(*error).value().call<Object>("getCause"));
  CHECK(throwableOf(*error->suppressed().at(0)).value().call<std::string>("getMessage") == "close");
  error.reset();
  java.runtime.collect();
  CHECK(!java.lending.callStatic<bool>("isLastThrownAlive"));
  CHECK(!throwableOf(JavaException("java.lang.Error", "made in C++")));
}

TEST_CASE("an error keeps neither a loader nor the Runtime") {
  std::optional<LendingRuntime> java(std::in_place);
  std::optional<JavaException> error;
  std::optional<JavaException> inCallback;
  std::weak_ptr<ClassLoader> weak;
  {
    const auto loader = UrlClassLoader::create("brief", java->runtime.systemLoader(), {lendingClasses()});
    const Class type = loader->loadClass("Lending");
    weak = loader;
    error = failureOf(type, "failWith", java->load("java.lang.Error").newInstance("needs no loader"));
    java->lending.callStatic("run", [&] { inCallback = failureOf(type, "fail"); });
    CHECK(throwableOf(*inCallback));
  }
  java->runtime.collect();
  CHECK(weak.expired());
  CHECK(!throwableOf(*error));
  CHECK(!throwableOf(*inCallback));
  CHECK(throwableOf(*error->cause()));
  java.reset();
  CHECK(!throwableOf(*error->cause()));
}

TEST_CASE_METHOD(LendingRuntime, "a Plugin stops while the host holds its error") {
  Plugin plugin(UrlClassLoader::create("plugin", runtime.systemLoader(), {lendingClasses()}));
  const std::weak_ptr<ClassLoader> weak = plugin.loader();
  const JavaException error = failureOf(plugin.loader()->loadClass("Lending"), "fail");
  runtime.collect();
  CHECK(throwableOf(error));
  plugin.stop();
  CHECK(weak.expired());
  CHECK(!throwableOf(error));
}

TEST_CASE_METHOD(LendingRuntime, "Java gets its own object back only from the callback that it was thrown in") {
  const JavaException old = failureOf(lending, "fail");
  CHECK(lending.callStatic<Object>("caughtFrom", [&] { throw JavaException(old); }) != throwableOf(old));
  std::optional<Object> thrown;
  const auto caught = lending.callStatic<Object>("caughtFrom", [&] {
    const JavaException fresh = failureOf(lending, "fail");
    thrown = throwableOf(fresh);
    throw JavaException(fresh);
  });
  CHECK(caught == thrown);
}

TEST_CASE("a failed call shows its suppressed exceptions") {
  const LendingRuntime java({.javaHome = GENERATE(from_range(runnableJdks()))});
  const JavaException nested = failureOf(java.lending, "failNested");
  CHECK(std::string(nested.what()) ==
        "java.lang.Exception: outer\n"
        "\tSuppressed: java.io.IOException: closing\n"
        "\t\tSuppressed: java.lang.Error: inner\n"
        "\tCaused by: java.lang.Error: why\n"
        "Caused by: java.lang.Error: root");
  CHECK(nested.suppressed().at(0)->stackTrace().at(0).methodName == "failNested");

  const JavaException many = failureOf(java.lending, "failMany", 10'000);
  CHECK(many.suppressed().size() == 128);
  CHECK_THAT(many.what(), containsText("suppressed exceptions left out: 9872"));
}

TEST_CASE_METHOD(LendingRuntime, "Java sees what the host's exception has suppressed") {
  const auto caught = lending.callStatic<Object>("caughtFrom", [] {
    throw JavaException({.javaType = "java.lang.IllegalStateException",
                         .suppressed = {std::make_shared<JavaException>("java.io.IOException", "closing")}});
  });
  CHECK(caught.call<std::vector<Object>>("getSuppressed").at(0).call<std::string>("toString") ==
        "java.io.IOException: closing");
}

TEST_CASE("the text of suppressed exceptions that share each other is bounded") {
  auto error = std::make_shared<const JavaException>("java.lang.Error", "leaf");
  for (int level = 0; level < 64; ++level) {
    error = std::make_shared<const JavaException>(
        JavaException::Parts{.javaType = "java.lang.Error", .suppressed = {error, error}});
  }
  CHECK_THAT(error->what(), containsText("suppressed exceptions left out"));
}

}  // namespace
}  // namespace classload::test
