#include <classload/testing/sources.hpp>

#include <future>

#include "jdk/guest.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

constexpr const char* kCleanedSource = R"(
import java.lang.ref.*;

public class Cleaned {
  static final ReferenceQueue<Object> queue = new ReferenceQueue<>();
  static Reference<Object> reference;

  // The JDK's common cleaner runs its actions on the reference daemon.
  public static void dropWithAction(boolean spins) throws Exception {
    Cleaner common = (Cleaner) Class.forName("jdk.internal.ref.CleanerFactory").getMethod("cleaner").invoke(null);
    common.register(new Object(), () -> {
      while (spins) {}
      System.err.println("to the host");
    });
  }

  public static void dropWithQueue() { reference = new WeakReference<>(new Object(), queue); }

  // The time is only there to turn a hang into a failure.
  public static boolean isEnqueued() throws Exception { return queue.remove(30_000) == reference; }
})";

template <class Failure>
void checkDaemonSurvives(const std::string& jdk, bool spins, const Failure& failure) {
  static const auto kClasses = testing::compileJava({{"Cleaned", kCleanedSource}});
  std::promise<void> uncaught;
  std::future<void> heard = uncaught.get_future();
  Runtime runtime({.javaHome = jdk,
                   .classPath = {kClasses},
                   .limits = {.instructions = 5'000'000},
                   .err = [&](std::string_view /*text*/) { throw failure; },
                   .onUncaught = [&](const std::exception_ptr& error) { uncaught.set_exception(error); },
                   .addExports = {"java.base/jdk.internal.ref"}});
  const Class cleaned = runtime.systemLoader()->loadClass("Cleaned");
  cleaned.callStatic("dropWithAction", spins);
  runtime.collect();
  REQUIRE(heard.wait_for(std::chrono::seconds(30)) == std::future_status::ready);
  CHECK_THROWS_AS(heard.get(), Failure);

  cleaned.callStatic("dropWithQueue");
  runtime.collect();
  CHECK(cleaned.callStatic<bool>("isEnqueued"));
}

TEST_CASE("references are still enqueued after a cleaning action has failed outside Java") {
  const std::string jdk = GENERATE(from_range(runnableJdks()));
  SECTION("on a limit") { checkDaemonSurvives(jdk, true, LimitExceeded(Limit::Instructions, "")); }
  SECTION("on an exception of the host's") { checkDaemonSurvives(jdk, false, std::logic_error("the log is closed")); }
  SECTION("for lack of memory") { checkDaemonSurvives(jdk, false, std::bad_alloc()); }
}

}  // namespace
}  // namespace classload::test
