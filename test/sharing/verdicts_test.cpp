// A verdict from another loader counts only where the verifier would come to it again.
#include "sharing/sharing.hpp"

namespace classload::test {
namespace {

using Catch::Matchers::StartsWith;

const void* verdictOf(const Class& type) {
  return vm::enterWith(type, [](vm::Thread& /*thread*/, vm::RuntimeClass& own) -> const void* {
    return own.file.shared().verdict().get();
  });
}

std::string linkOutcome(const LoaderPtr& loader, const std::string& name = "t.User") {
  return outcomeOf([&] { loader->loadClass(name).link(); });
}

/// Passes if a t.Sub is a t.Base, and then a t.Late is a t.Later.
ClassBuilder upcasting(std::uint16_t version = 61) {
  return ClassBuilder("t.User")
      .version(version)
      .staticMethod("first", "(Lt/Sub;)Lt/Base;", "aload_0, areturn")
      .staticMethod("second", "(Lt/Late;)Lt/Later;", "aload_0, areturn");
}

Classes hierarchyWith(const ClassBuilder& user, const ClassBuilder& middle) {
  return {user,
          middle,
          ClassBuilder("t.Base"),
          ClassBuilder("t.Sub").extends("t.Middle"),
          ClassBuilder("t.Later"),
          ClassBuilder("t.Late").extends("t.Later")};
}

/// Links the same t.User in two loaders, in both orders.
void checkPassesOnlyIn(const LoaderPtr& sound, const LoaderPtr& broken, const std::string& error = "VerifyError") {
  REQUIRE(serialOf(sound->loadClass("t.User")) == serialOf(broken->loadClass("t.User")));
  if (GENERATE(true, false)) CHECK_THAT(linkOutcome(broken), StartsWith(error));
  CHECK(linkOutcome(sound) == "ok");
  REQUIRE(verdictOf(broken->loadClass("t.User")) != nullptr);
  CHECK_THAT(linkOutcome(broken), StartsWith(error));
}

TEST_CASE_METHOD(Sharing, "a verdict is used again where the hierarchy is the same") {
  const Classes classes = hierarchyWith(upcasting(), ClassBuilder("t.Middle").extends("t.Base"));
  const SmallWorld first(classes);
  first.get("t.User").link();
  const void* verdict = verdictOf(first.get("t.User"));
  REQUIRE(verdict != nullptr);
  const Class again = open(sourceOf(classes))->loadClass("t.User");
  again.link();
  CHECK(verdictOf(again) == verdict);  // the verifier would have left a new one
}

TEST_CASE_METHOD(Sharing, "a class whose supertype differs between two loaders passes in only one") {
  const ClassBuilder user = upcasting(GENERATE(49, 50, 61));
  checkPassesOnlyIn(open(sourceOf(hierarchyWith(user, ClassBuilder("t.Middle").extends("t.Base")))),
                    open(sourceOf(hierarchyWith(user, ClassBuilder("t.Middle")))));
}

TEST_CASE_METHOD(Sharing, "a verdict that took a type for an interface fails where it is a class") {
  const ClassBuilder user = ClassBuilder("t.User").staticMethod("cast", "(Lt/Sub;)Lt/Base;", "aload_0, areturn");
  checkPassesOnlyIn(open(sourceOf({user, face("t.Base"), ClassBuilder("t.Sub")})),
                    open(sourceOf({user, ClassBuilder("t.Base"), ClassBuilder("t.Sub")})));
}

TEST_CASE_METHOD(Sharing, "a verdict does not stand in for a class that is missing") {
  Classes classes = hierarchyWith(upcasting(), ClassBuilder("t.Middle").extends("t.Base"));
  const LoaderPtr whole = open(sourceOf(classes));
  classes.pop_back();
  checkPassesOnlyIn(whole, open(sourceOf(classes)), "NoClassDefFoundError: t/Late");
}

TEST_CASE_METHOD(Sharing, "a verdict tells apart two classes of the same bytes") {
  const ClassBuilder user = ClassBuilder("t.User").staticMethod("cast", "(Lt/Sub;)Lt/Base;", "aload_0, areturn");
  const ClassBuilder base("t.Base");
  const ClassBuilder sub = ClassBuilder("t.Sub").extends("t.Base");
  checkPassesOnlyIn(open(sourceOf({user, base, sub})),
                    loaderOf("child", open(sourceOf({base, sub})), {user, base}, Delegation::ChildFirst));
}

TEST_CASE_METHOD(Sharing, "a protected member is judged by each loader's own packages and superclasses") {
  const ClassBuilder user = ClassBuilder("t.User").extends("t.Base").staticMethod(
      "peek", "(Lt/Base;)I", "aload_0, getfield t.Base.n I, ireturn");
  const ClassBuilder guarded = ClassBuilder("t.Base").field("n", "I", testing::access::kProtected);
  const LoaderPtr sound = GENERATE(true, false)
                              ? open(sourceOf({user, guarded}))
                              : loaderOf("child", open(sourceOf({ClassBuilder("t.Base").field("n", "I")})), {user});
  checkPassesOnlyIn(sound, loaderOf("child", open(sourceOf({guarded})), {user}));
}

/// The events of linking t.User in a new Runtime, and then the outcome.
Names storyOf(const std::string& path) {
  Runtime runtime({.core = Core::BuiltIn});
  Names story;
  const Subscription subscription = runtime.subscribe([&](const Event& event) {
    story.push_back(std::to_string(static_cast<int>(event.kind)) + ' ' + event.className + ' ' + event.loaderName +
                    ' ' + event.location + ' ' + event.detail);
  });
  const LoaderPtr loader = UrlClassLoader::create("plugin", runtime.systemLoader(), {path});
  const std::string outcome = errorOf([&] { loader->loadClass("t.User").initialize(); }).what();
  story.push_back(outcome);
  return {story};
}

TEST_CASE_METHOD(Sharing, "events and errors are the same with a verdict that holds, one that does not, and none") {
  const ClassBuilder user = upcasting(GENERATE(49, 61));
  const std::string sound = jar("sound.jar", hierarchyWith(user, ClassBuilder("t.Middle").extends("t.Base")));
  const std::string other =
      GENERATE(true, false)
          ? jar("broken.jar", hierarchyWith(user, ClassBuilder("t.Middle")))
          : jar("next.jar", hierarchyWith(user, ClassBuilder("t.Middle").extends("t.Base").field("n", "I")));
  const Names otherAlone = storyOf(other);
  store.dropUnused();
  const Names soundAlone = storyOf(sound);
  REQUIRE(soundAlone.size() > 20);
  CHECK(storyOf(sound) == soundAlone);
  CHECK(storyOf(other) == otherAlone);
}

}  // namespace
}  // namespace classload::test
