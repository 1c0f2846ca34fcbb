#include <dlfcn.h>
#include <netdb.h>

#include <atomic>
#include <future>

#include "network/peers.hpp"

namespace classload::test {
namespace {

/// Stands between this program and the system's resolver, to count look-ups and to hold them up.
struct ResolverGate {
  static ResolverGate& instance() {
    static ResolverGate gate;
    return gate;
  }

  std::atomic<int> begun{0};
  std::atomic<int> ended{0};
  std::atomic<bool> isShut{false};
};

TEST_CASE_METHOD(WithServer, "with no permission, a look-up does not reach the resolver") {
  const int before = ResolverGate::instance().begun;
  CHECK(Peer(runtime, {}).call<std::string>("lookUpLocalhost") == "localhost/127.0.0.1");
  CHECK(ResolverGate::instance().begun == before);
  CHECK(Peer(runtime, {.connect = {at("*")}}).call<std::string>("lookUpLocalhost") == "localhost/127.0.0.1");
  CHECK(ResolverGate::instance().begun == before + 1);
}

TEST_CASE_METHOD(WithServer, "a slow resolver holds up neither a cancellation nor a stop") {
  ResolverGate& gate = ResolverGate::instance();
  const int before = gate.begun;
  gate.isShut = true;
  Peer asker(runtime, {.connect = {at("*")}});
  auto call = std::async(std::launch::async, [&] { asker.call("lookUpLocalhost"); });
  CHECK(comesToHold([&] { return gate.begun > before; }));
  asker.plugin.cancel();
  CHECK_THROWS_AS(call.get(), LimitExceeded);
  CHECK(asker.plugin.stop().unloaded);
  CHECK(gate.ended == before);
  gate.isShut = false;
  CHECK(comesToHold([&] { return gate.ended > before; }));
  CHECK(Peer(runtime, {.connect = {at("*")}}).call<std::string>("lookUpLocalhost") == "localhost/127.0.0.1");
}

TEST_CASE_METHOD(WithServer, "an interrupt ends a slow look-up, and leaves no failure in the JDK's cache") {
  ResolverGate& gate = ResolverGate::instance();
  const int before = gate.ended;
  gate.isShut = true;
  Peer asker(runtime, {.connect = {at("*")}});
  CHECK(asker.call<std::string>("lookUpUntilInterrupted") == "interrupted: true");
  gate.isShut = false;
  CHECK(comesToHold([&] { return gate.ended > before; }));
  CHECK(asker.call<std::string>("lookUpLocalhost") == "localhost/127.0.0.1");
}

}  // namespace
}  // namespace classload::test

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int getaddrinfo(const char* name, const char* service, const addrinfo* wanted, addrinfo** found) {
  auto& gate = classload::test::ResolverGate::instance();
  ++gate.begun;
  classload::test::comesToHold([&] { return !gate.isShut; });
  const int result =
      reinterpret_cast<decltype(&getaddrinfo)>(::dlsym(RTLD_NEXT, "getaddrinfo"))(name, service, wanted, found);
  ++gate.ended;
  return result;
}
