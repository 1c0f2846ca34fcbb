#include "support/catch.hpp"
#include "support/small_world.hpp"

namespace classload::test {
namespace {

/// "NeedsPermission connect" and the like.
Names needsIn(const CheckReport& report) {
  Names needs;
  for (const Finding& finding : report.findings) needs.push_back(finding.title + ' ' + finding.subject);
  return needs;
}

struct NeedySample {
  std::string method;
  std::string code;
  Names needs;
};

const std::vector<NeedySample>& needySamples() {
  static const std::vector<NeedySample> samples{
      {"draws",
       "new java.awt.image.BufferedImage(1, 1, 1).createGraphics().fillRect(0, 0, 1, 1);",
       {"Unsupported imaging"}},
      {"setsPixels", "new java.awt.image.BufferedImage(1, 1, 1).setRGB(0, 0, java.awt.Color.RED.getRGB());", {}},
      {"measures",
       R"(new java.awt.Font("Serif", 0, 9).getStringBounds("a", new java.awt.font.FontRenderContext(null, false, false));)",
       {"Unsupported fonts"}},
      {"opensWindow", "new java.awt.Frame();", {"Unsupported windows, printing and sound"}},
      {"guards", "System.setSecurityManager(new SecurityManager());", {"Unsupported a security manager"}},
      {"writes", R"(new java.io.PrintStream("out.txt").close();)", {"NeedsPermission write"}},
      {"prints", "new java.io.PrintStream(new java.io.ByteArrayOutputStream()).println();", {}},
      {"reads", R"(java.nio.file.Files.readString(java.nio.file.Path.of("in.txt"));)", {"NeedsPermission read"}},
      {"listens",
       "new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress()).close();",
       {"NeedsPermission listen"}},
      {"starts", R"(new ProcessBuilder("true").start();)", {"NeedsPermission programs"}},
      {"loads",
       R"(System.loadLibrary("absent");)",
       {"NeedsComponent classload::jni", "NeedsPermission nativeLibraries"}},
      {"callsNative", "Elsewhere.outside();", {"NeedsComponent native methods"}},
  };
  return samples;
}

/// A class for each sample, whose static `run` has its code.
std::shared_ptr<MemorySource> needyClasses() {
  std::string text = "class Elsewhere { static native void outside(); static void unused() { System.getenv(); } }";
  for (const NeedySample& sample : needySamples()) {
    text += "\nclass " + sample.method + " { public static void run() throws Exception { " + sample.code + " } }";
  }
  return testing::compileJava({{"Needy", text}});
}

}  // namespace

TEST_CASE("check lists a need for just the code that a default Runtime cannot run") {
  const Runtime runtime({.classPath = {needyClasses()}});
  for (const NeedySample& sample : needySamples()) {
    CAPTURE(sample.method);
    const CheckReport report = check({runtime.systemLoader()}, {.entryClasses = {sample.method}, .listNeeds = true});
    CHECK(needsIn(report) == sample.needs);
    const std::string outcome = outcomeOf([&] { runtime.systemLoader()->loadClass(sample.method).callStatic("run"); });
    CAPTURE(outcome);
    CHECK((outcome == "ok") == sample.needs.empty());
  }
}

TEST_CASE("needs are listed only on request, are no errors, and can be accepted") {
  const Runtime runtime({.classPath = {needyClasses()}});
  const std::vector loaders{runtime.systemLoader()};
  CHECK(check(loaders).findings.empty());
  const CheckReport all = check(loaders, {.listNeeds = true});
  const auto environment = std::ranges::find(all.findings, "environment", &Finding::subject);
  REQUIRE(environment != all.findings.end());
  CHECK(environment->items == Names{"java.lang.System.getenv()"});
  CHECK(environment->uses.at(0).methodName == "unused");
  CHECK(std::ranges::none_of(all.findings, &Finding::isError));
  CHECK(check(loaders, {.baseline = Baseline(all.findings), .listNeeds = true}).findings.empty());
  CHECK_THROWS_WITH(check(loaders, {.stage = CheckStage::Link, .listNeeds = true}), containsText("stage resolve"));
}

}  // namespace classload::test
