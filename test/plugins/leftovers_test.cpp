#include <future>

#include "plugins/tenants.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

/// A Runtime whose class path has Services.java, for plug-ins made of Untidy.java.
class UntidyHost {
 public:
  explicit UntidyHost(const std::string& javaHome = {}) : runtime({.javaHome = javaHome, .classPath = {services()}}) {}

  Plugin plugin(std::string name, Plugin::Options options = {}) {
    static const auto kClasses = javaClasses("Untidy", {}, {services()});
    return makePlugin(runtime, std::move(name), {kClasses}, std::move(options));
  }
  Class shared() const { return runtime.systemLoader()->loadClass("Services"); }

  Runtime runtime;

 private:
  static std::shared_ptr<const ByteSource> services() {
    static const auto kClasses = javaClasses("Services");
    return kClasses;
  }
};

Class untidyOf(const Plugin& plugin) { return plugin.loader()->loadClass("Untidy"); }

void leaveBehind(const Plugin& plugin, const char* kind) {
  untidyOf(plugin).callStatic("leave", plugin.loader()->name(), kind);
}

/// Checks that the plug-in unloads, and returns the sentences of the report.
std::string stopAndUnload(Plugin& plugin) {
  const StopReport report = plugin.stop();
  std::string sentences;
  for (const std::string& sentence : report.cleanedUp) sentences += sentence + '\n';
  INFO(sentences << report.whyAlive);
  CHECK(report.unloaded);
  return sentences;
}

struct LeftoverKind {
  const char* method;
  /// A part of the report.
  const char* named;
};

/// A plug-in for each kind comes and goes, beside a neighbour that has left all of them too.
void checkBesideNeighbour(std::initializer_list<LeftoverKind> kinds) {
  UntidyHost host(GENERATE(from_range(runnableJdks())));
  const Plugin neighbour = host.plugin("neighbour");
  for (const LeftoverKind& kind : kinds) leaveBehind(neighbour, kind.method);
  for (const LeftoverKind& kind : kinds) {
    CAPTURE(host.runtime.javaVersion(), kind.method);
    Plugin plugin = host.plugin("untidy");
    leaveBehind(plugin, kind.method);
    CHECK_THAT(stopAndUnload(plugin), containsText(kind.named));
  }
  CHECK(untidyOf(neighbour).callStatic<bool>("isAllThere"));
}

TEST_CASE("leftovers: stop() removes what other threads hold of a plug-in") {
  checkBesideNeighbour({{"threadLocal", "removed a thread local of the thread \"main\" that held Untidy"},
                        {"threadLocalOfWorker", "removed a thread local of the thread \"worker\" that held Untidy"},
                        {"sharedThreadLocal", "that held the class Untidy"},
                        {"forgottenThreadLocal", "removed a thread local"},
                        {"manyThreadLocals", "that held Untidy (5000 times)"},
                        {"contextLoader", "reset the context class loader of the thread \"worker\""},
                        {"threadsHandler", "reset the uncaught exception handler of the thread \"worker\""},
                        {"endedThread", ""},
                        {"threadGroup", "thread group Untidy$Group"}});
}

TEST_CASE("leftovers: stop() cancels a plug-in's tasks in shared timers, pools and futures") {
  checkBesideNeighbour({{"timerTask", "cancelled a task of a Timer that held Untidy$"},
                        {"scheduledTask", "cancelled a task that held Untidy$$Lambda"},
                        {"wrappedTask", "cancelled a task that held Untidy$$Lambda"},
                        {"queuedTask", "cancelled a task that held Untidy$$Lambda"},
                        {"forkedTasks", "cancelled a task that held Untidy$$Lambda"},
                        {"delayedTask", "cancelled a task of a CompletableFuture"},
                        {"timeout", "cancelled a task that held Untidy"},
                        {"callback", "cancelled a task of a CompletableFuture"},
                        {"threadFactory", "reset a pool's thread factory"},
                        {"cleaner", "ran an action of a Cleaner"}});
}

TEST_CASE("leftovers: stop() takes a plug-in out of the JDK's registries") {
  checkBesideNeighbour({{"driver", "deregistered the JDBC driver"},
                        {"mbean", "unregistered the MBean acme:name=untidy"},
                        {"serverListener", "removed an MBean's notification listener"},
                        {"memoryListener", "removed an MBean's notification listener"},
                        {"provider", "removed the security provider \"untidy\""},
                        {"imageProvider", "deregistered the ImageIO provider Untidy$Images"},
                        {"property", "removed the system property \"untidy\""}});
}

TEST_CASE("leftovers: stop() takes a plug-in out of java.util.logging") {
  checkBesideNeighbour({{"logHandler", "removed the log handler Untidy$Sink from the logger \"\""},
                        {"jdkLogHandler", "removed the log handler java.util.logging.StreamHandler"},
                        {"logFilter", "from the logger \"untidy.filtered\""},
                        {"logLevel", "removed the log level Untidy$"},
                        {"logFormatter", "from a java.util.logging.ConsoleHandler"},
                        {"logger", "from the logger \"untidy.own.child\""},
                        {"logListener", "removed a listener of the LogManager"}});
}

TEST_CASE("leftovers: the JDK's caches do not keep a stopped plug-in") {
  checkBesideNeighbour({{"classValue", "removed an entry of a ClassValue"},
                        {"beanInfo", "removed a BeanInfo"},
                        {"resourceBundle", ""},
                        {"serialization", ""},
                        {"methodHandle", ""}});
}

TEST_CASE("leftovers: stop() resets the defaults that a plug-in has set, and not its neighbour's") {
  UntidyHost host(GENERATE(from_range(runnableJdks())));
  const LeftoverKind kinds[] = {{"defaultHandler", "java.lang.Thread.defaultUncaughtExceptionHandler"},
                                {"authenticator", "java.net.Authenticator"},
                                {"cookieHandler", "java.net.CookieHandler"},
                                {"proxySelector", "java.net.ProxySelector"},
                                {"hostnameVerifier", "javax.net.ssl.HttpsURLConnection"},
                                {"timeZone", "java.util.TimeZone"},
                                {"urlHandler", "removed the entry \"acme\" of java.net.URL.handlers"},
                                {"allProperties", "java.lang.System.props"}};
  // The second can set the URLStreamHandlerFactory again.
  for (const char* name : {"first", "second"}) {
    Plugin plugin = host.plugin(name);
    for (const LeftoverKind& kind : kinds) leaveBehind(plugin, kind.method);
    Plugin other = host.plugin("other");
    leaveBehind(other, "threadLocal");
    stopAndUnload(other);
    CHECK(untidyOf(plugin).callStatic<bool>("isAllThere"));
    const std::string report = stopAndUnload(plugin);
    for (const LeftoverKind& kind : kinds) CHECK_THAT(report, containsText(kind.named));
  }
  CHECK(untidyOf(host.plugin("last")).callStatic<bool>("haveDefaultsReturned"));
}

TEST_CASE("leftovers: a plug-in's own clean-up code runs, and cannot keep it loaded") {
  UntidyHost host;
  for (const char* manner : {"politely", "throwing", "spinning", "blocking", "untidily"}) {
    CAPTURE(manner);
    Plugin plugin = host.plugin("untidy");
    for (const char* kind : {"driver", "mbean", "logHandler", "cleaner"}) leaveBehind(plugin, kind);
    untidyOf(plugin).callStatic("cleanUp", manner);
    stopAndUnload(plugin);
    CHECK(host.shared().callStatic<std::string>("notes") == "deregistered unregistered closed cleaned");
  }
}

TEST_CASE("leftovers: a plug-in unloads while another thread is cleaning up after its neighbour") {
  UntidyHost host;
  Plugin quick = host.plugin("quick");
  Plugin slow = host.plugin("slow");
  leaveBehind(quick, "threadLocal");
  leaveBehind(slow, "logHandler");
  untidyOf(slow).callStatic("cleanUp", "blocking");
  auto slowReport = std::async(std::launch::async, [&] { return slow.stop(); });
  REQUIRE(eventually([&] { return host.shared().callStatic<std::string>("notes") == "closed"; }));
  stopAndUnload(quick);
  CHECK(slowReport.get().unloaded);
}

TEST_CASE("leftovers: a tidy plug-in has an empty report") {
  UntidyHost host(GENERATE(from_range(runnableJdks())));
  Plugin plugin = host.plugin("tidy");
  leaveBehind(plugin, "nothing");
  CHECK(stopAndUnload(plugin) == "");
}

TEST_CASE("leftovers: stopping a plug-in that has run no code loads no class") {
  UntidyHost host;
  Plugin plugin = host.plugin("idle");
  untidyOf(plugin);
  const std::size_t before = host.runtime.registry().size();
  CHECK(stopAndUnload(plugin) == "");
  CHECK(host.runtime.registry().size() < before);
}

TEST_CASE("leftovers: the handler that the LogManager makes in a plug-in's call stays") {
  UntidyHost host(GENERATE(from_range(runnableJdks())));
  Plugin plugin = host.plugin("first");
  leaveBehind(plugin, "logFormatter");
  stopAndUnload(plugin);
  CHECK(untidyOf(host.plugin("second")).callStatic<bool>("hasConsoleHandler"));
}

TEST_CASE("leftovers: a shared exception keeps its stack trace, but not the plug-in that was on the stack") {
  UntidyHost host(GENERATE(from_range(runnableJdks())));
  Plugin plugin = host.plugin("untidy");
  leaveBehind(plugin, "constantException");
  stopAndUnload(plugin);
  CHECK_THAT(host.shared().callStatic<std::string>("traceOfConstant"), containsText("Untidy.constantException"));
}

TEST_CASE("leftovers: the next version reads a jar: URL afresh") {
  UntidyHost host(GENERATE(from_range(runnableJdks())));
  const TempFolder folder;
  for (const std::string text : {"first", "second"}) {
    const std::string jar = folder.path("data.jar");
    std::rename(folder.write("next.jar", zipOf({{"text", text}})).c_str(), jar.c_str());
    Plugin plugin = host.plugin("reader", {.permissions = {.read = {folder.path()}}});
    CHECK(untidyOf(plugin).callStatic<std::string>("readJar", jar) == text);
    CHECK_THAT(stopAndUnload(plugin), containsText("data.jar from the cache of jar: URLs"));
  }
}

TEST_CASE("leftovers: the next version can open a zip file system that the last one left open") {
  UntidyHost host(GENERATE(from_range(runnableJdks())));
  const TempFolder folder;
  const Plugin::Options options{.permissions = {.read = {folder.path()}}};
  const Plugin neighbour = host.plugin("neighbour", options);
  const std::string other = folder.write("other.zip", zipOf({{"text", "other"}}));
  untidyOf(neighbour).callStatic("readZipFileSystem", other);
  for (const std::string text : {"first", "second"}) {
    const std::string zip = folder.write("data.zip", zipOf({{"text", text}}));
    Plugin plugin = host.plugin("reader", options);
    CHECK(untidyOf(plugin).callStatic<std::string>("readZipFileSystem", zip) == text);
    CHECK_THAT(stopAndUnload(plugin), containsText("closed the zip file system " + zip));
  }
  CHECK(untidyOf(neighbour).callStatic<std::string>("readOpenZipFileSystem", other) == "other");
}

TEST_CASE("leftovers: a thread that is reading a thread local gets the old value or the initial one") {
  UntidyHost host(GENERATE(from_range(runnableJdks())));
  for (int round = 0; round < 10; ++round) {
    Plugin plugin = host.plugin("untidy");
    host.shared().callStatic("keepReading", untidyOf(plugin).newInstance());
    stopAndUnload(plugin);
    CHECK(host.shared().callStatic<int>("wrongReads") == 0);
  }
}

TEST_CASE("leftovers: what serves a neighbour or the host stays, although it keeps the plug-in") {
  UntidyHost host;
  const Plugin neighbour = host.plugin("neighbour");
  Plugin plugin = host.plugin("untidy");
  untidyOf(neighbour).callStatic("keep", untidyOf(plugin).newInstance());
  untidyOf(plugin).callStatic("shareWith", untidyOf(neighbour).newInstance());
  const auto polling = host.shared().callStatic<Object>("poll", untidyOf(plugin).newInstance());
  const StopReport report = plugin.stop();
  CHECK_FALSE(report.unloaded);
  CHECK(report.cleanedUp.empty());
  CHECK(untidyOf(neighbour).callStatic<std::optional<Object>>("kept").has_value());
  CHECK(untidyOf(neighbour).callStatic<bool>("isShared"));
  CHECK_FALSE(polling.call<bool>("isDone"));
}

}  // namespace
}  // namespace classload::test
