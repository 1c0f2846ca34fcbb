// Code whose shape could mislead the compiler.
#include <classload/testing/testing.hpp>

#include "jit/compiling_host.hpp"

namespace classload::test {
namespace {

Class cornersIn(const Plugin& plugin) { return plugin.loader()->loadClass("Corners"); }

TEST_CASE("a constant is not taken for what a cast that never runs would make of it") {
  CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const Class corners = cornersIn(plugin);
  host.heat("Corners.testAgainstBoth", [&] { corners.callStatic("testAgainstBoth", 1000); });
  CHECK_FALSE(corners.callStatic<bool>("testAgainstArray", false));
  CHECK_THROWS_WITH(corners.callStatic<bool>("testAgainstArray", true), containsText("ClassCastException"));
}

TEST_CASE("a loop that throws after the shorter of two paths still meets its limit") {
  CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const Class corners = cornersIn(plugin);
  host.heat("Corners.forkAndThrow (loop)", [&] { corners.callStatic("forkAndThrow", 10'000, 9'990); });
  const CallScope scope(host.runtime, {.limits = {.instructions = 1'000'000}});
  CHECK(limitEnding([&] { corners.callStatic("forkAndThrow", 1'000'000, 0); }) == Limit::Instructions);
}

TEST_CASE("a loop that leaves compiled code and enters it again at an inner loop still meets its limit") {
  CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const Class corners = cornersIn(plugin);
  host.heat("Corners.leaveAndEnter (loop)", [&] { corners.callStatic<bool>("leaveAndEnter", 1, 20'000); });
  corners.setStatic("turns", 0);
  const CallScope scope(host.runtime, {.limits = {.instructions = 100'000}});
  CHECK(limitEnding([&] { corners.callStatic<bool>("leaveAndEnter", 1'000'000, 0); }) == Limit::Instructions);
  CHECK(corners.peekStatic<int>("turns") < 100'000);
}

TEST_CASE("a stack overflow never runs a handler of a method before the method has taken its lock") {
  CompilingHost host({.compileEverything = true});
  const Plugin plugin = host.plugin();
  const Class corners = cornersIn(plugin);
  const auto overflow = [&](std::size_t bytes) {
    const CallScope scope(host.runtime, {.limits = {.stackBytes = bytes}});
    corners.callStatic("overflow");
  };
  host.heat("Corners.descendLocked", [&] { overflow(64 << 10); });
  // The stack ends at another place within a run of compiled code each time.
  for (std::size_t bytes = 64 << 10; bytes < 82 << 10; bytes += 128) REQUIRE_NOTHROW(overflow(bytes));
}

TEST_CASE("a method with a large switch is not copied into each of its callers") {
  std::string cases;
  for (int key = 0; key < 4000; ++key) cases += std::to_string(key * 9) + " listed ";
  std::string calls;
  for (int call = 0; call < 200; ++call) calls += "iload_0, invokestatic Table.has (I)I, iadd, ";
  const testing::ClassBuilder table =
      testing::ClassBuilder("Table")
          .staticMethod(
              "has", "(I)I",
              "iload_0, switch " + cases + "default other, listed: iconst_1, ireturn, other: iconst_0, ireturn")
          .staticMethod("count", "(I)I", "iconst_0, " + calls + "ireturn");
  CompilingHost host(eachMode());
  const Class type =
      UrlClassLoader::create("table", host.runtime.systemLoader(), {testing::sourceOf({table})})->loadClass("Table");
  host.heat("Table.count", [&] { type.callStatic<int>("count", 1); });
  CHECK(type.callStatic<int>("count", 18) == 200);
  CHECK(host.status().codeBytes < std::size_t{4} << 20);
}

}  // namespace
}  // namespace classload::test
