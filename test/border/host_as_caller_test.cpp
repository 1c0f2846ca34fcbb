#include "border/lending.hpp"

namespace classload::test {
namespace {

std::shared_ptr<const ByteSource> providersAndBundle(std::string_view providers) {
  auto files = std::make_shared<MemorySource>();
  files->put("META-INF/services/Lending$Hidden", Bytes::copyOf(providers));
  files->put("META-INF/services/java.lang.Runnable", Bytes::copyOf("java.lang.Thread"));
  files->put("texts.properties", Bytes::copyOf("greeting=hello"));
  return files;
}

TEST_CASE("services() makes the providers that ServiceLoader finds") {
  const LendingRuntime java({.javaHome = GENERATE(from_range(runnableJdks()))});
  const auto parent = UrlClassLoader::create("parent", java.loader, {providersAndBundle("Lending$First # one\r\n")});
  const auto child = UrlClassLoader::create("child", parent, {providersAndBundle("Lending$Second\nLending$First")});
  std::vector<std::string> names;
  for (const Object& each : child->services("Lending$Hidden")) names.push_back(each.call<std::string>("name"));
  CHECK(names == std::vector<std::string>{"first", "second"});
  CHECK(java.loader->services("Lending$Hidden").empty());
  CHECK(java.loader->services("java.lang.Runnable").empty());
  CHECK(child->services("java.nio.file.spi.FileSystemProvider").size() >= 2);
  CHECK_THROWS_AS(child->services("no.Such"), ClassNotFoundException);
  CHECK_THROWS_WITH(UrlClassLoader::create("bad", child, {providersAndBundle("no.Such")})->services("Lending$Hidden"),
                    containsText("ServiceConfigurationError"));
}

TEST_CASE("services() has the limits of the Plugin, and needs a JDK") {
  Runtime runtime;
  const Plugin plugin(UrlClassLoader::create("plugin", runtime.systemLoader(),
                                             {lendingClasses(), providersAndBundle("Lending$Endless")}),
                      {.limits = {.instructions = 5'000'000}});
  CHECK_THROWS_AS(plugin.loader()->services("Lending$Hidden"), LimitExceeded);
  Runtime core({.core = Core::BuiltIn});
  CHECK_THROWS_WITH(core.systemLoader()->services("java.lang.Object"), containsText("needs a JDK"));
}

/// Calls each caller-sensitive method, and expects it to see `loader`.
void checkCallerIs(const std::shared_ptr<ClassLoader>& loader) {
  const auto load = [&](std::string_view name) { return loader->loadClass(name); };
  const auto mirror = load("java.lang.Class").callStatic<Object>("forName", "Lending");
  CHECK(mirror.call<Object>("getClassLoader").call<std::string>("getName") == loader->name());
  const auto services = load("java.util.ServiceLoader").callStatic<Object>("load", load("java.sql.Driver"));
  CHECK(services.call<Object>("findFirst").call<bool>("isPresent"));
  const auto connection = load("java.sql.DriverManager").callStatic<Object>("getConnection", "jdbc:h2:mem:");
  CHECK(connection.call<bool>("getAutoCommit"));
  connection.call("close");
  CHECK(load("java.util.logging.Logger").callStatic<Object>("getLogger", "a").call<std::string>("getName") == "a");
  const auto bundle = load("java.util.ResourceBundle").callStatic<Object>("getBundle", "texts");
  CHECK(bundle.call<std::string>("getString", "greeting") == "hello");
  const auto lookup = load("java.lang.invoke.MethodHandles").callStatic<Object>("lookup");
  CHECK(lookup.call<Object>("findClass", "Lending") == mirror);

  const auto secret = mirror.call<Object>("getDeclaredMethod", "secret");
  CHECK_THROWS_WITH(secret.call("invoke", nullptr), containsText("IllegalAccessException"));
  secret.call("setAccessible", true);
  CHECK(secret.call<int>("invoke", nullptr) == 7);
  const auto closed = load("java.lang.Class").callStatic<Object>("forName", "java.lang.String");
  CHECK_THROWS_WITH(closed.call<Object>("getDeclaredField", "value").call("setAccessible", true),
                    containsText("InaccessibleObjectException"));
  CHECK(load("Lending").callStatic<std::string>("ownCaller") == "Lending");
}

TEST_CASE("caller-sensitive methods see the CallScope's loader, or else the system loader", "[long]") {
  const std::string javaHome = GENERATE(from_range(runnableJdks()));
  const std::string place = GENERATE("system", "loader", "plugin");
  CAPTURE(javaHome, place);
  const ClassPath path{"/usr/share/java/h2.jar", lendingClasses(), providersAndBundle("")};
  Runtime::Options options{.javaHome = javaHome};
  if (place == "system") options.classPath = path;
  Runtime runtime(options);
  std::shared_ptr<ClassLoader> loader = runtime.systemLoader();
  if (place != "system") loader = UrlClassLoader::create("own", loader, path);
  std::optional<Plugin> plugin;
  if (place == "plugin") plugin.emplace(loader);
  std::optional<CallScope> scope;
  if (place != "system") scope.emplace(runtime, CallScope::Options{.loader = loader});
  checkCallerIs(loader);
}

TEST_CASE("the host is the caller in a callback too") {
  std::function<void()> onOutput;
  Runtime::Options options{.javaHome = GENERATE(from_range(runnableJdks()))};
  options.out = [&](std::string_view /*text*/) { onOutput(); };
  LendingRuntime java(options);
  const auto callersLoader = [&] {
    const auto lookup = java.load("java.lang.invoke.MethodHandles").callStatic<Object>("lookup");
    return lookup.call<Object>("lookupClass").call<Object>("getClassLoader").call<std::string>("getName");
  };
  std::vector<std::string> seen;
  onOutput = [&] {
    seen = {callersLoader(), java.lending.callStatic<std::string>("ownCaller")};
    const CallScope scope(java.runtime, {.loader = java.loader});
    seen.push_back(callersLoader());
  };
  const std::vector<std::string> expected{"app", "Lending", "lending"};
  java.lending.callStatic("run", onOutput);
  CHECK(std::exchange(seen, {}) == expected);
  java.load("java.lang.System").getStatic<Object>("out").call("println", "text");
  CHECK(seen == expected);
}

}  // namespace
}  // namespace classload::test
