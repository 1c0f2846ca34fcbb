#include <future>
#include <thread>

#include "jit/compiling_host.hpp"

namespace classload::test {
namespace {

TEST_CASE("another thread collects while compiled loops hold the only references to their objects") {
  CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const Class work = workOf(plugin);
  const auto churn = [&](bool allocates) { return work.callStatic<int>("churn", allocates); };
  auto reader = std::async(std::launch::async, churn, false);
  auto writer = std::async(std::launch::async, churn, true);
  CHECK(comesToHold([&] { return host.hasCompiled("Work.churn (loop)"); }));
  for (int round = 0; round < 30; ++round) {
    const auto before = work.callStatic<std::int64_t>("turns");
    CHECK(comesToHold([&] { return work.callStatic<std::int64_t>("turns") != before; }));
    host.runtime.collect();
  }
  work.callStatic("setDone", true);
  CHECK(reader.get() == 0);
  CHECK(writer.get() == 0);
}

TEST_CASE("a bound function asks for the status while another thread collects") {
  CompilingHost host({.compileEverything = true});
  const Plugin plugin = host.plugin();
  workOf(plugin).bindNative("askHost", [&](int value) { return value + (host.status().methods > 0 ? 1 : 0); });
  const std::jthread collector([&](const std::stop_token& token) {
    while (!token.stop_requested()) {
      host.runtime.collect();
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
  });
  CHECK(workOf(plugin).callStatic<int>("viaHost", 20'000) == 40'000);
}

TEST_CASE("monitors in compiled code exclude other threads") {
  const CompilingHost host(eachMode());
  const Plugin plugin = host.plugin();
  const auto add = [&](int times) { return workOf(plugin).callStatic<std::int64_t>("addUnderLocks", times); };
  host.heat("Work.addUnderLocks", [&] { add(1000); });
  const std::int64_t before = add(0);
  std::vector<std::future<std::int64_t>> adders(4);
  for (auto& adder : adders) adder = std::async(std::launch::async, add, 100'000);
  for (auto& adder : adders) adder.get();
  CHECK(add(0) == before + 800'000);
}

TEST_CASE("an exception in compiled code releases the monitors of blocks and of methods") {
  const CompilingHost host({.compileEverything = true});
  const Plugin plugin = host.plugin();
  const Class work = workOf(plugin);
  host.heat("Work.holdsLockAfter", [&] { REQUIRE_FALSE(work.callStatic<bool>("holdsLockAfter", 1)); });
  for (int round = 0; round < 50; ++round) REQUIRE_FALSE(work.callStatic<bool>("holdsLockAfter", 0));
  CHECK(work.callStatic<int>("caught") == 50);
}

TEST_CASE("compiled code waits and notifies") {
  const CompilingHost host({.compileEverything = true});
  const Plugin plugin = host.plugin({.limits = {.callTime = std::chrono::minutes(1)}});
  const auto rally = [&](int side) { return workOf(plugin).callStatic<int>("rally", side, 500); };
  auto other = std::async(std::launch::async, rally, 1);
  CHECK(rally(0) == 500);
  CHECK(other.get() == 500);
  CHECK(host.hasCompiled("Work.rally"));
}

}  // namespace
}  // namespace classload::test
