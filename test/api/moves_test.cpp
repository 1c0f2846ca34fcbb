#include <classload/classload.hpp>

#include "support/catch.hpp"

// NOLINTBEGIN(bugprone-use-after-move, performance-move-const-arg): no misuse of the API is undefined
namespace classload::test {
namespace {

TEST_CASE("a buffer that was moved from is empty, and does not point at memory that it no longer owns") {
  Bytes first = Bytes::copyOf("abc");
  Bytes second = std::move(first);
  CHECK(first.empty());
  first = std::move(second);
  CHECK(second.empty());
  CHECK(first.text() == "abc");
}

TEST_CASE("an error that was moved from keeps its parts") {
  NoSuchFieldError error("count");
  UnusableLocation unusable("a.jar", "no zip file");
  CHECK(NoSuchFieldError(std::move(error)).message() == "count");
  CHECK(UnusableLocation(std::move(unusable)).reason() == "no zip file");
  CHECK(error.message() == "count");
  CHECK(unusable.reason() == "no zip file");
}

TEST_CASE("a registry and a trace can be used after a move") {
  Runtime runtime({.core = Core::BuiltIn});
  ClassRegistry registry = runtime.registry();
  Trace trace(runtime);
  const ClassRegistry otherRegistry = std::move(registry);
  const Trace otherTrace = std::move(trace);
  runtime.systemLoader()->loadClass("java.lang.Error");
  CHECK(registry.size() == otherRegistry.size());
  CHECK(trace.spans().empty());
  CHECK_FALSE(otherTrace.spans().empty());
}

}  // namespace
}  // namespace classload::test
// NOLINTEND(bugprone-use-after-move, performance-move-const-arg)
