#include <classload/testing/sources.hpp>

#include <future>
#include <thread>

#include "jdk/guest.hpp"
#include "source/jdk/jdk_home.hpp"
#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/skip.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// The methods of Triggers.java, and what they return.
constexpr std::pair<const char*, const char*> kTriggers[] = {
    {"out", "false"},
    {"err", "false"},
    {"in", "-1"},
    {"reflectedStream", "true"},
    {"property", "by the host"},
    {"lineSeparator", "1"},
    {"boxing", "true"},
    {"enumConstant", "RED"},
    {"hiddenFields", "0"},
    {"thread", "main"},
    {"contextLoader", "plugin"},
    {"ownLoader", "app"},
    {"systemLoader", "platform"},
    {"newLoader", "class java.sql.Date"},
    {"module", "true"},
    {"descriptor", "java.base"},
    {"layer", "module java.sql"},
    {"service", "Optional.empty"},
    {"localeData", "0,5"},
    {"bootPackage", "package java.lang"},
    {"domain", "plugin"},
    {"resource", "classload"},
    {"stackTrace", "plugin"},
    {"stackWalk", "stackWalk"},
    {"newThread", "TERMINATED"},
    {"reference", "true"},
};

std::shared_ptr<ByteSource> triggerClasses() {
  static const auto kClasses = testing::compileJava({{"Triggers", readFile(sourcePath("test/jdk/Triggers.java"))}});
  return kClasses;
}

std::shared_ptr<ByteSource> notes(std::string_view content) {
  return std::make_shared<MemorySource>(MemorySource::Files{{"my notes/a.txt", Bytes::copyOf(content)},
                                                            {"my notes/b.txt", Bytes::copyOf("the neighbour")}});
}

/// A Runtime that has run nothing yet.
struct Fresh {
  explicit Fresh(const std::string& jdk, Limits limits = {})
      : runtime({.javaHome = jdk,
                 .properties = {{"given", "by the host"}},
                 .limits = limits,
                 .out = [this](std::string_view text) { printed += text; },
                 .err = [](std::string_view /*text*/) {}}),
        triggers(
            UrlClassLoader::create("plugin", runtime.systemLoader(), {triggerClasses(), notes("one"), notes("two")})
                ->loadClass("Triggers")) {}

  std::string fire(std::string_view trigger) const {
    return triggers.callStatic<std::string>("text", triggers.callStatic<Object>(trigger));
  }
  bool hasLoaded(std::string_view name) const { return !runtime.registry().findAll(name).empty(); }

  std::string printed;
  Runtime runtime;
  Class triggers;
};

struct EachJdk {
  std::string jdk = GENERATE(from_range(runnableJdks()));
};

TEST_CASE_METHOD(EachJdk, "the first Logger needs no stream, and the first Cipher no curves") {
  const Fresh fresh(jdk);
  CHECK(fresh.fire("logger") == "INFO");
  CHECK_FALSE(fresh.hasLoaded("java.util.stream.FindOps"));
  CHECK(fresh.fire("cipher") == "SunJCE");
  CHECK_FALSE(fresh.hasLoaded("sun.security.ec.SunEC"));
}

TEST_CASE_METHOD(EachJdk, "any stage of start-up can come first") {
  for (const auto& [trigger, result] : kTriggers) {
    CAPTURE(jdk, trigger);
    const Fresh fresh(jdk);
    CHECK(fresh.fire(trigger) == result);
    CHECK(fresh.fire("layer") == "module java.sql");
    CHECK(fresh.fire("out") == "false");
  }
}

TEST_CASE_METHOD(EachJdk, "threads may race for all stages at once") {
  for (int round = 0; round < 5; ++round) {
    const Fresh fresh(jdk);
    std::promise<void> go;
    const std::shared_future<void> started = go.get_future().share();
    std::vector<std::future<std::string>> results;
    for (const auto& each : kTriggers) {
      results.push_back(std::async(std::launch::async, [&] {
        started.wait();
        return fresh.fire(each.first);
      }));
    }
    go.set_value();
    for (std::size_t index = 0; index < results.size(); ++index) {
      CAPTURE(jdk, kTriggers[index].first);
      CHECK(results[index].get() == kTriggers[index].second);
    }
  }
}

TEST_CASE_METHOD(EachJdk, "start-up does not count against the limits") {
  const Fresh fresh(jdk, {.instructions = 2000});
  CHECK(fresh.fire("layer") == "module java.sql");
  CHECK(fresh.fire("property") == "by the host");
}

TEST_CASE_METHOD(EachJdk, "everyday code does not start the module layer") {
  const Fresh fresh(jdk);
  for (const char* trigger : {"out", "enumConstant", "module", "service", "resource", "stackTrace", "newThread"}) {
    CAPTURE(jdk, trigger);
    fresh.fire(trigger);
    CHECK_FALSE(fresh.hasLoaded("java.lang.module.Configuration"));
  }
  fresh.fire("layer");
  CHECK(fresh.hasLoaded("java.lang.module.Configuration"));
}

TEST_CASE_METHOD(EachJdk, "the first host thread is main") {
  const Fresh fresh(jdk);
  const auto name = [&] { return fresh.triggers.callStatic<std::string>("threadName"); };
  CHECK(name() == "main");
  CHECK(std::async(std::launch::async, name).get() == "host-2");
}

TEST_CASE_METHOD(EachJdk, "a context loader that Java code sets ends with the host's call") {
  const Fresh fresh(jdk);
  fresh.triggers.callStatic("dropContextLoader");
  CHECK(fresh.fire("contextLoader") == "plugin");
}

TEST_CASE_METHOD(EachJdk, "exit under a host runs no hook") {
  const Fresh fresh(jdk);
  CHECK_THROWS_AS(fresh.triggers.callStatic("exitWithHook"), ExitRequested);
  CHECK(fresh.printed.empty());
  CHECK(fresh.fire("newThread") == "TERMINATED");
}

TEST_CASE_METHOD(EachJdk, "a plug-in cannot load a JNI library") {
  CHECK_THROWS_AS(Fresh(jdk).triggers.callStatic("loadLibrary"), UnsatisfiedLinkError);
}

TEST_CASE_METHOD(EachJdk, "each copy of a resource in a host's source has a URL that works") {
  const Fresh fresh(jdk);
  const auto urls = fresh.triggers.callStatic<std::vector<std::string>>("urls", "my notes/a.txt");
  const auto read = [&](const std::string& url, const char* relative) {
    return fresh.triggers.callStatic<std::string>("read", url, relative);
  };
  REQUIRE(urls.size() == 2);
  CHECK(read(urls[0], "") == "one");
  CHECK(read(urls[1], "") == "two");
  CHECK(read(urls[0], "b.txt") == "the neighbour");
  CHECK_THROWS_WITH(read(urls[0], "c.txt"), Catch::Matchers::StartsWith("java.io.FileNotFoundException"));
}

TEST_CASE("a JDK older than 17 links classes but refuses to run them") {
  std::vector<std::string> homes = otherJdks();
  std::erase_if(homes, [](const std::string& home) { return vm::JdkHome::find(home).feature >= 17; });
  if (homes.empty()) return skip("CLASSLOAD_TEST_JDKS names no JDK older than 17");
  for (const std::string& home : homes) {
    const Runtime runtime({.javaHome = home});
    const Class type = runtime.bootstrapLoader()->loadClass("java.util.UUID");
    type.link();
    CHECK_THROWS_WITH(type.initialize(), Catch::Matchers::StartsWith("cannot run Java code on JDK"));
  }
}

}  // namespace
}  // namespace classload::test
