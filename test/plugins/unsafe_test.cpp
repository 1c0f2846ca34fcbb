#include "plugins/reach.hpp"

namespace classload::test {
namespace {

TEST_CASE_METHOD(OnEachJdk, "Unsafe needs no permission for the code's own classes, arrays and memory") {
  Runtime runtime(with());
  CHECK(Resident(runtime, "Raw").call<std::string>("useOwn") == "set5678");
}

TEST_CASE_METHOD(OnEachJdk, "Unsafe needs the plug-in's own permission for the JDK's classes") {
  Runtime runtime(with({.permissions = {.unsafe = GENERATE(false, true)}}));
  const Resident permitted(runtime, "Raw", {.permissions = {.unsafe = true}});
  const Resident plain(runtime, "Raw");
  for (const char* how : {"instance", "thread", "offset", "static", "readOnly", "pastSlice", "factory"}) {
    CAPTURE(how);
    CHECK(permitted.failure("overstep", how).empty());
    CHECK(plain.failure("overstep", how) == kRefused);
  }
  const auto inherited = permitted.call<std::int64_t>("offsetOfSize");
  CHECK(plain.failure("peek", plain.call<Object>("make"), inherited) == kRefused);
}

TEST_CASE_METHOD(OnEachJdk, "adding a class to the JDK's open packages needs the permission for Unsafe") {
  Runtime runtime(with());
  const Resident permitted(runtime, "Raw", {.permissions = {.unsafe = true}});
  const Resident plain(runtime, "Raw");
  for (const char* name : {"sun.misc.Unsafe", "sun.misc.Signal", "sun.reflect.ReflectionFactory"}) {
    CAPTURE(name);
    CHECK(plain.failure("defineBeside", name) == kRefused);
    CHECK(permitted.failure("defineBeside", name) == "java.lang.ClassFormatError");
  }
  CHECK(plain.failure("defineBeside", "Raw") == "java.lang.ClassFormatError");
}

TEST_CASE_METHOD(OnEachJdk, "Unsafe needs the permission for a neighbour's objects and memory") {
  Runtime runtime(with());
  Resident owner(runtime, "Raw");
  const Resident plain(runtime, "Raw");
  const Resident permitted(runtime, "Raw", {.permissions = {.unsafe = true}});
  const auto offset = owner.call<std::int64_t>("offsetOf", "number");
  CHECK(plain.failure("peek", owner.call<Object>("make"), offset) == kRefused);
  CHECK(permitted.call<int>("peek", owner.call<Object>("make"), offset) == 1);

  const auto block = owner.call<std::int64_t>("allocate");
  CHECK(plain.failure("peek", nullptr, block) == kRefused);
  CHECK(permitted.failure("peek", nullptr, block).empty());
  owner.stop();
  CHECK(permitted.failure("peek", nullptr, block) == "java.lang.InternalError");
}

TEST_CASE_METHOD(OnEachJdk, "ordinary libraries work with no permission") {
  const std::vector<std::string> libraries{"gson",         "guava",        "netty-common",    "netty-buffer",
                                           "jctools-core", "spring3-core", "spring3-beans",   "spring3-context",
                                           "spring3-aop",  "log4j-api",    "commons-logging", "spring3-expression",
                                           "log4j-core"};
  std::vector<Location> path{javaClasses("Harmless", libraries)};
  for (const std::string& library : libraries) path.emplace_back(libraryJar(library));
  std::string out;
  std::string err;
  Runtime runtime(
      with({.out = [&](std::string_view text) { out += text; }, .err = [&](std::string_view text) { err += text; }}));
  const Plugin plugin = makePlugin(runtime, "harmless", ClassPath(path));
  const Class harmless = plugin.loader()->loadClass("Harmless");
  CHECK(harmless.callStatic<std::string>("log4j") == "done");
  CHECK_THAT(out, containsText("logged") && !containsText("Exception"));
  CHECK_THAT(err, !containsText("Exception"));
  CHECK(harmless.callStatic<std::string>("gson") == "5");
  CHECK(harmless.callStatic<std::string>("guava") == "UnsafeComparator 0 64");
  CHECK(harmless.callStatic<std::string>("netty") == "true 6 7");
  CHECK(harmless.callStatic<std::string>("spring") == "homeless");
}

}  // namespace
}  // namespace classload::test
