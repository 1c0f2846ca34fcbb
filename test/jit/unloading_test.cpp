#include <future>

#include "jit/compiling_host.hpp"
#include "support/footprint.hpp"

namespace classload::test {
namespace {

TEST_CASE("compiled code is freed with its loader, over 1,000 reloads") {
  const CompilingHost host({.compileEverything = true});
  const auto reload = [&](int times) {
    for (int round = 0; round < times; ++round) {
      Plugin plugin = host.plugin();
      REQUIRE(workOf(plugin).callStatic<std::int64_t>("count", 100) == countedTo(100));
      REQUIRE(plugin.stop().unloaded);
    }
  };
  reload(100);
  const jit::Status before = host.status();
  const Footprint processBefore = Footprint::now();

  Plugin plugin = host.plugin();
  workOf(plugin).callStatic("count", 100);
  const jit::Status loaded = host.status();
  REQUIRE(loaded.methods > before.methods);
  REQUIRE(loaded.codeBytes > before.codeBytes);
  REQUIRE(plugin.stop().unloaded);

  reload(900);
  // The JDK's own code may have been compiled again, and so have grown a little.
  CHECK(host.status().methods < before.methods + 50);
  CHECK(host.status().codeBytes < before.codeBytes + 50 * (loaded.codeBytes - before.codeBytes));
  if (!isSanitized()) CHECK(Footprint::now().mappings < processBefore.mappings + 50);
}

TEST_CASE("hot shared code does not keep alive the plug-ins that it has called") {
  const CompilingHost host(eachMode());
  int stride = 0;
  for (const char* factory : {"instance", "lambda", "throughHandle", "instance"}) {
    CAPTURE(factory);
    Plugin plugin = host.plugin();
    workOf(plugin).callStatic("setStride", ++stride);
    host.heat("Shared.drive", [&] {
      const auto operation = workOf(plugin).callStatic<Object>(factory);
      REQUIRE(host.shared().callStatic<int>("drive", operation, 5000) == 5000 * stride);
    });
    const StopReport report = plugin.stop();
    CAPTURE(report.whyAlive);
    CHECK(report.unloaded);
  }
}

TEST_CASE("a plug-in unloads while a compiled loop that has called it is still running") {
  const CompilingHost host(eachMode());
  const Class shared = host.shared();
  const auto answers = [&](int answer) {
    return comesToHold([&] { return shared.callStatic<int>("lastAnswer") == answer; });
  };
  shared.callStatic("setServing", true);
  std::future<void> server;
  for (int stride = 1; stride <= 3; ++stride) {
    Plugin plugin = host.plugin();
    workOf(plugin).callStatic("setStride", stride);
    shared.callStatic("setHandler", workOf(plugin).callStatic<Object>("instance"));
    if (!server.valid()) server = std::async(std::launch::async, [&] { shared.callStatic("serve"); });
    CHECK(answers(stride));
    CHECK(comesToHold([&] { return host.hasCompiled("Shared.serve (loop)"); }));
    shared.callStatic("setHandler", nullptr);
    CHECK(answers(-1));
    const StopReport report = plugin.stop();
    CAPTURE(stride, report.whyAlive);
    CHECK(report.unloaded);
  }
  shared.callStatic("setServing", false);
  server.get();
}

}  // namespace
}  // namespace classload::test
