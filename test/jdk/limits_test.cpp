#include "jdk/guest.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

struct AfterALimit {
  /// The time is only there to turn a hang into a failure.
  Limits limits{.instructions = 5'000'000, .callTime = std::chrono::seconds(30)};
  std::map<std::string, std::string> oneWorker{{"java.util.concurrent.ForkJoinPool.common.parallelism", "1"}};
  std::string jdk = GENERATE(from_range(runnableJdks()));
};

TEST_CASE_METHOD(AfterALimit, "a limit that strikes inside System.out leaves it open to other threads") {
  std::string printed;
  const Guest guest(jdk, {.limits = limits, .out = [&](std::string_view text) { printed += text; }});
  CHECK_THROWS_AS(guest.call("spinWhilePrinting"), LimitExceeded);
  guest.call("printFromAnotherThread");
  CHECK(printed == "printed");
}

TEST_CASE_METHOD(AfterALimit, "a ConcurrentHashMap computes a value again that a limit has cut short") {
  const Guest guest(jdk, {.limits = limits});
  for (const char* how : {"computeIfAbsent", "compute"}) {
    CHECK_THROWS_AS(guest.call("computeInCache", how, true), LimitExceeded);
    CHECK(guest.call<std::string>("computeInCache", how, false) == "computed");
  }
}

TEST_CASE_METHOD(AfterALimit, "a proxy class can be made after a limit has cut its making short") {
  const Guest guest(jdk, {.limits = limits});
  CHECK_THROWS_AS(guest.call("makeProxy", true), LimitExceeded);
  CHECK(guest.failure("makeProxy", false).empty());
}

TEST_CASE_METHOD(AfterALimit, "the common pool goes on after a limit has ended its task") {
  const Guest guest(jdk, {.properties = oneWorker, .limits = limits});
  for (const bool spins : {true, true, false}) CHECK_NOTHROW(guest.call("giveToCommonPool", spins));
}

TEST_CASE_METHOD(AfterALimit, "joining a task that a limit has ended fails") {
  CHECK_THAT(Guest(jdk, {.limits = limits}).failure("joinTaskThatSpins"), containsText("over the limit"));
}

TEST_CASE("only a program's thread gets the larger stack that it asks for, and only if the host set no limit") {
  const std::string jdk = GENERATE(from_range(runnableJdks()));
  CHECK_FALSE(Guest(jdk).call<bool>("recursesOnALargeStack"));
  CHECK(Guest(jdk).runtime().runMain("Guest") == 0);
  CHECK(Guest(jdk, {.limits = {.stackBytes = 1 << 20}}).runtime().runMain("Guest") == 1);
}

}  // namespace
}  // namespace classload::test
