#include <future>

#include "plugins/lodging.hpp"

namespace classload::test {
namespace {

TEST_CASE("slot: an old version is closed and stopped once the host has let go of it") {
  const Lodging host;
  std::optional<PluginSlot> slot("Lodger");
  CHECK(slot->reload(host.plugin()).expired());
  slot->call("hashCode");
  slot->current().getClass().callStatic("addHook", "first");
  std::optional<Object> held = slot->current();
  std::optional<Object> copy = held;
  CHECK(*held == slot->current());

  const std::weak_ptr<ClassLoader> first = slot->reload(host.plugin());
  held.reset();
  CHECK(copy->call<int>("answer") == 42);
  CHECK(host.notes() == "");
  copy.reset();
  CHECK(host.notes() == "closed");
  CHECK(host.printed.text() == "first\n");
  CHECK(first.expired());

  CHECK(slot->reload(host.plugin()).expired());
  CHECK(host.notes() == "closed closed");
  slot.reset();
  CHECK(host.notes() == "closed closed closed");
}

TEST_CASE("slot: a failed reload stops the new plug-in, and the old version stays") {
  const Lodging host;
  bool fails = false;
  PluginSlot slot("Lodger", [&](const Class& type) {
    type.callStatic("addHook", fails ? "new" : "old");
    if (fails) throw std::runtime_error("rejected");
    return type.newInstance();
  });
  slot.reload(host.plugin());
  fails = true;
  Plugin next = host.plugin();
  const std::weak_ptr<ClassLoader> loader = next.loader();
  CHECK_THROWS_WITH(slot.reload(std::move(next)), "rejected");
  CHECK(loader.expired());
  CHECK(host.printed.text() == "new\n");
  CHECK(slot.call<int>("answer") == 42);
}

TEST_CASE("slot: what close() throws goes to onUncaught, and the version is stopped all the same") {
  const Lodging host;
  Transcript uncaught;
  PluginSlot slot("Lodger");
  const std::string closing = GENERATE("throws", "spins");
  slot.reload(host.plugin({.limits = {.callTime = std::chrono::seconds(closing == "spins" ? 1 : 0)},
                           .onUncaught = uncaught.errorWriter()}));
  slot.current().getClass().setStatic("closing", closing);
  CHECK(slot.reload(host.plugin()).expired());
  CHECK_THAT(uncaught.text(), containsText(closing == "spins" ? "over the limit of 1000 ms" : "cannot close"));
}

TEST_CASE("slot: a version that came as a loader is not closed, and a slot may outlive its Runtime") {
  Lodging host;
  PluginSlot slot("Lodger");
  slot.reload(host.loader());
  slot.reload(host.plugin());
  CHECK(host.notes() == "");
  host.runtime.reset();
  CHECK_THROWS_AS(slot.call("answer"), RuntimeClosed);
}

TEST_CASE("slot: no call is lost while versions are stopped") {
  const Lodging host;
  PluginSlot slot("Lodger");
  slot.reload(host.plugin());
  std::atomic<bool> isOver = false;
  std::vector<std::future<bool>> callers(3);
  for (auto& each : callers) {
    each = std::async(std::launch::async, [&] {
      bool isRight = true;
      while (!isOver) isRight &= slot.call<int>("answer") == 42;
      return isRight;
    });
  }
  std::vector<std::weak_ptr<ClassLoader>> old(30);
  for (auto& each : old) each = slot.reload(host.plugin());
  isOver = true;
  for (auto& each : callers) CHECK(each.get());
  host.runtime->collect();
  for (const auto& each : old) CHECK(each.expired());
}

}  // namespace
}  // namespace classload::test
