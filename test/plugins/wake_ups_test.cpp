#include <future>

#include "plugins/knots.hpp"

namespace classload::test {
namespace {

/// A call of Knots on a thread of its own, which has reached `state` once this is made.
class WaitingCall {
 public:
  WaitingCall(Runtime& runtime, const Class& knots, const char* method, const std::string& state)
      : result_(std::async(std::launch::async, [&runtime, knots, method, token = stop_.get_token()] {
          // The time is only there to turn a hang into a failure.
          const CallScope scope(runtime, {.limits = {.callTime = std::chrono::minutes(1)}, .stopToken = token});
          knots.callStatic(method);
        })) {
    REQUIRE(eventually([&] { return knots.callStatic<bool>("hasArrived", state); }));
  }

  void stop() { stop_.request_stop(); }
  /// Waits for the call. Nullopt if it has returned.
  std::optional<Limit> end() {
    try {
      result_.get();
      return std::nullopt;
    } catch (const LimitExceeded& error) {
      return error.limit();
    }
  }

 private:
  std::stop_source stop_;
  std::future<void> result_;
};

TEST_CASE("a thread that is stopped as its turn at a monitor comes passes the turn on") {
  Runtime runtime;
  const Class knots = UrlClassLoader::create("knots", runtime.systemLoader(), {knotClasses()})->loadClass("Knots");
  std::optional<WaitingCall> first;
  std::optional<WaitingCall> second;
  knots.bindNative("callHost", [&] {
    first.emplace(runtime, knots, "pass", "BLOCKED");
    second.emplace(runtime, knots, "pass", "BLOCKED");
    first->stop();
  });
  for (int round = 0; round < 20; ++round) {
    knots.callStatic("holdAndCallHost");
    CHECK(second->end() == std::nullopt);
    CHECK(first->end() != Limit::CallTime);
  }
}

TEST_CASE("a thread that is stopped after it was notified passes the notification on") {
  Runtime runtime;
  const Class knots = UrlClassLoader::create("knots", runtime.systemLoader(), {knotClasses()})->loadClass("Knots");
  WaitingCall first(runtime, knots, "awaitOpening", "WAITING");
  WaitingCall second(runtime, knots, "awaitOpening", "WAITING");
  knots.bindNative("callHost", [&] {
    first.stop();
    CHECK(first.end() == Limit::Cancelled);
  });
  knots.callStatic("openForOneAndCallHost");
  CHECK(second.end() == std::nullopt);
}

}  // namespace
}  // namespace classload::test
