#include "api/access.hpp"
#include "loader/loader_delegate.hpp"
#include "support/catch.hpp"
#include "support/small_world.hpp"

namespace classload::test {
namespace {

/// The bytes of a loader's arena, and the count of all stored files.
std::pair<std::size_t, std::size_t> keptBy(const ClassLoader& loader) {
  return vm::enterWith(loader, [](vm::Thread& thread, vm::Loader& own) {
    return std::pair(own.space().arena().usedBytes(), thread.world().store.statistics().files);
  });
}

TEST_CASE("a class that is refused leaves nothing behind, whatever its names are") {
  namespace access = testing::access;
  const SmallWorld world({ClassBuilder("s.Final").flags(access::kPublic | access::kFinal),
                          ClassBuilder("s.Hidden").flags(0), ClassBuilder("s.Sealed").version(61).permits("s.Other"),
                          face("s.Face"),
                          ClassBuilder("s.Firm").method("firm", "()V", "return", access::kPublic | access::kFinal)});
  const auto scripted = std::make_shared<ScriptedLoader>("scripted", world.app);
  scripted->defineClass("s.Twice", ClassBuilder("s.Twice").build());

  const std::string fault =
      GENERATE("s.Final", "s.Hidden", "s.Sealed", "s.Face", "s.Firm", "s.Missing", "twice", "cut");
  CAPTURE(fault);
  const auto refuse = [&](int round) {
    const std::string fresh = "fresh" + std::to_string(round);
    ClassBuilder type(fault == "twice" ? "s.Twice" : fresh + ".A");
    type.field(fresh, "L" + fresh + ";").method("firm", "()V", "return");
    if (fault.starts_with("s.")) type.extends(fault);
    const Bytes whole = type.build();
    const Bytes bytes = Bytes::copyOf(whole.text().substr(0, whole.size() - (fault == "cut" ? 1 : 0)));
    CHECK_THROWS_AS(scripted->defineClass(type.name(), bytes, fresh), LinkageError);
    if (fault == "twice") return;
    world.source->put(classFilePath(type.name()), bytes);
    const std::size_t files = keptBy(*world.app).second;
    CHECK_THROWS_AS(world.get(type.name()), LinkageError);
    const auto afterFirst = keptBy(*world.app);
    CHECK_THROWS_AS(world.get(type.name()), LinkageError);
    CHECK(keptBy(*world.app) == afterFirst);
    if (round > 0) CHECK(afterFirst.second == files);
  };
  refuse(0);
  const auto before = keptBy(*scripted);
  for (int round = 1; round < 5; ++round) refuse(round);
  CHECK(keptBy(*scripted) == before);
}

TEST_CASE("a class that a loader constraint refuses leaves nothing behind") {
  const SmallWorld world(
      {ClassBuilder("p.Shared"), ClassBuilder("p.Api").staticMethod("take", "(Lp/Shared;)V", "return")});
  world.get("p.Shared");
  const auto child = std::make_shared<ScriptedLoader>("child", world.app);
  const ClassBuilder user = running("p.User", "aconst_null, invokestatic p.Api.take (Lp/Shared;)V, iconst_0");
  child->defineClass("p.User", user.build()).callStatic<int>("run");
  const auto before = keptBy(*child);
  CHECK_THROWS_WITH(child->defineClass("p.Shared", ClassBuilder("p.Shared").field("fresh", "I").build()),
                    containsText("loader constraint violation"));
  CHECK(keptBy(*child) == before);
}

TEST_CASE("a class that fails verification takes no more memory when it is asked for again") {
  const SmallWorld world({running("p.Bad", "aconst_null")});
  CHECK_THROWS_AS(world.get("p.Bad").initialize(), VerifyError);
  const auto before = keptBy(*world.app);
  CHECK_THROWS_AS(world.get("p.Bad").initialize(), VerifyError);
  CHECK(keptBy(*world.app) == before);
}

TEST_CASE("the last of many final methods may not be overridden either") {
  ClassBuilder base("p.Base");
  for (int index = 0; index < 300; ++index) {
    base.method("m" + std::to_string(index), "()V", "return", testing::access::kPublic | testing::access::kFinal);
  }
  const SmallWorld world({base, ClassBuilder("p.Bad").extends("p.Base").method("m299", "()V", "return"),
                          ClassBuilder("p.Good").extends("p.Base").method("m299", "(I)V", "return")});
  CHECK_THAT(world.load("p.Bad"), containsText("overrides final method p.Base.m299()V"));
  CHECK(world.load("p.Good") == "ok");
}

}  // namespace
}  // namespace classload::test
