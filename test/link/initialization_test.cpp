#include <future>
#include <latch>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/small_world.hpp"

namespace classload::test {
namespace {

using namespace testing::access;
using testing::Recorder;

const char* const kDivideByZero = "iconst_1, iconst_0, idiv, pop";

/// Its initializer calls the native method `hook`.
ClassBuilder hooked(const std::string& name) {
  return ClassBuilder(name)
      .method("hook", "()V", "", kStatic | kNative)
      .initializer("invokestatic " + name + ".hook ()V");
}

TEST_CASE("linking takes the supertypes first, and initializes nothing") {
  SmallWorld world(
      {face("p.Face"), ClassBuilder("p.Base"), ClassBuilder("p.A").extends("p.Base").implements("p.Face")});
  const Recorder recorder(world.runtime);
  world.get("p.A").link();
  CHECK(recorder.classes(EventKind::Linked) == Names{"p.Base", "p.Face", "p.A"});
  CHECK(recorder.initialized().empty());
}

TEST_CASE("a class that does not verify stays loaded, and fails again with its subclasses") {
  const SmallWorld world({running("p.Bad", "aconst_null"), ClassBuilder("p.Heir").extends("p.Bad")});
  CHECK_THROWS_AS(world.get("p.Bad").initialize(), VerifyError);
  CHECK_THROWS_AS(world.get("p.Heir").link(), VerifyError);
  CHECK(world.get("p.Bad").state() == ClassState::Loaded);
}

TEST_CASE("a class on the appended boot path is verified") {
  const Runtime runtime({.core = Core::BuiltIn, .bootAppend = {sourceOf({running("p.Bad", "aconst_null")})}});
  CHECK_THROWS_AS(runtime.bootstrapLoader()->loadClass("p.Bad").link(), VerifyError);
}

TEST_CASE("preparation leaves the constants and zeroes") {
  const SmallWorld world({ClassBuilder("p.A")
                              .constant("wide", std::int64_t{1} << 40)
                              .constant("half", 0.5F)
                              .constant("flag", true)
                              .constant("text", std::string("é"))
                              .staticField("later", 5)});
  const Class type = world.get("p.A");
  CHECK(type.peekStatic<std::int64_t>("wide") == std::int64_t{1} << 40);
  CHECK(type.peekStatic<float>("half") == 0.5F);
  CHECK(type.peekStatic<bool>("flag"));
  CHECK(type.peekStatic<std::string>("text") == "é");
  CHECK(type.peekStatic<int>("later") == 0);
}

TEST_CASE("the superclass is initialized first, then the interfaces with default methods, each after its own") {
  SmallWorld world({face("p.Root").methodReturning("r", 1),
                    face("p.Plain").implements("p.Root").abstractMethod("m", "()V"),
                    face("p.Left").implements("p.Plain").methodReturning("l", 1),
                    face("p.Right").implements("p.Root").methodReturning("p", 1, kPrivate), ClassBuilder("p.Base"),
                    ClassBuilder("p.A").extends("p.Base").implements("p.Left").implements("p.Right")});
  const Recorder recorder(world.runtime);
  world.get("p.A").initialize();
  CHECK(recorder.initialized() == Names{"p.Base", "p.Root", "p.Left", "p.Right", "p.A"});
  CHECK_THAT(recorder.causeOfInitialization("p.Base"), containsText("its subclass p.A"));
}

TEST_CASE("an interface initializes none of its superinterfaces") {
  const SmallWorld world({face("p.Root").methodReturning("r", 1), face("p.Leaf").implements("p.Root")});
  world.get("p.Leaf").initialize();
  CHECK(world.get("p.Root").state() == ClassState::Linked);
}

TEST_CASE("a lattice of interfaces is not walked path by path") {
  Classes classes{face("p.L0").methodReturning("m", 1), face("p.R0")};
  for (int level = 1; level <= 60; ++level) {
    const std::string below = std::to_string(level - 1);
    for (const std::string side : {"p.L", "p.R"}) {
      classes.push_back(face(side + std::to_string(level)).implements("p.L" + below).implements("p.R" + below));
    }
  }
  classes.push_back(running("p.A", "getstatic p.A.missing I").implements("p.L60"));
  CHECK(SmallWorld(classes).run("p.A") == "NoSuchFieldError: missing");
}

TEST_CASE("a static member initializes the class that declares it, not the one that was named") {
  SmallWorld world({ClassBuilder("p.Base").staticField("n", 4), ClassBuilder("p.A").extends("p.Base"),
                    running("p.User", "getstatic p.A.n I")});
  const Recorder recorder(world.runtime);
  CHECK(world.run("p.User") == "4");
  CHECK(recorder.initialized() == Names{"p.User", "p.Base"});
  CHECK_THAT(recorder.causeOfInitialization("p.Base"), containsText("getstatic in p.User.run"));
}

TEST_CASE("a cycle of initializers on one thread sees the default value") {
  const SmallWorld world({ClassBuilder("p.A").initializer("getstatic p.B.seen I, pop").staticField("n", 5),
                          ClassBuilder("p.B")
                              .field("seen", "I", kPublic | kStatic)
                              .initializer("getstatic p.A.n I, iconst_1, iadd, putstatic p.B.seen I")});
  CHECK(world.get("p.A").getStatic<int>("n") == 5);
  CHECK(world.get("p.B").getStatic<int>("seen") == 1);
}

TEST_CASE("an initializer's exception is wrapped once, and retold at every later use") {
  const SmallWorld world({ClassBuilder("p.A").initializer(kDivideByZero)});
  const JavaException first = errorOf([&] { world.get("p.A").initialize(); });
  CHECK(first.javaType() == "java.lang.ExceptionInInitializerError");
  REQUIRE(first.cause() != nullptr);
  CHECK(first.cause()->javaType() == "java.lang.ArithmeticException");

  const JavaException second = errorOf([&] { world.get("p.A").initialize(); });
  CHECK(second.javaType() == "java.lang.NoClassDefFoundError");
  CHECK(second.message() == "Could not initialize class p.A");
  REQUIRE(second.cause() != nullptr);
  CHECK_THAT(second.cause()->message(), containsText("Exception java.lang.ArithmeticException: / by zero [in thread"));
}

TEST_CASE("an initializer's Error is not wrapped") {
  const SmallWorld world({ClassBuilder("p.A").initializer("new p.Missing, pop")});
  CHECK(world.initialize("p.A") == "NoClassDefFoundError: p/Missing");
  CHECK(world.get("p.A").state() == ClassState::Failed);
}

TEST_CASE("a superclass's failure fails the subclass") {
  const SmallWorld world({ClassBuilder("p.Base").initializer(kDivideByZero), ClassBuilder("p.A").extends("p.Base"),
                          ClassBuilder("p.B").extends("p.Base")});
  CHECK(world.initialize("p.A") == "ExceptionInInitializerError");
  CHECK(world.initialize("p.A") == "NoClassDefFoundError: Could not initialize class p.A");
  CHECK(world.initialize("p.B") == "NoClassDefFoundError: Could not initialize class p.Base");
}

TEST_CASE("a failure keeps no loader alive") {
  SmallWorld world({hooked("p.Shared")});
  LoaderPtr plugin = loaderOf("plugin", world.app,
                              {ClassBuilder("q.Oops").extends("java.lang.RuntimeException"),
                               ClassBuilder("q.Thrower").staticMethod("run", "()V", create("q.Oops") + ", athrow")});
  const std::weak_ptr<ClassLoader> watch = plugin;
  world.get("p.Shared").bindNative("hook", [&] { plugin->loadClass("q.Thrower").callStatic("run"); });
  CHECK(world.initialize("p.Shared") == "ExceptionInInitializerError");
  plugin.reset();
  world.runtime.collect();
  CHECK(watch.expired());
}

TEST_CASE("an initializer that a limit cuts short fails its class") {
  const SmallWorld world({ClassBuilder("p.A").initializer("again: iconst_1, ifne again")}, {.instructions = 10'000});
  CHECK_THROWS_AS(world.get("p.A").initialize(), LimitExceeded);
  CHECK_THAT(errorOf([&] { world.get("p.A").initialize(); }).what(), containsText("cut short"));
  CHECK(world.get("p.A").state() == ClassState::Failed);
}

TEST_CASE("a class whose initializer has not begun survives the host's exception") {
  SmallWorld world({ClassBuilder("p.A").staticField("n", 1)});
  Subscription veto = world.runtime.subscribe([](const Event& event) {
    if (event.kind == EventKind::Initializing && event.className == "p.A") throw std::logic_error("not now");
  });
  CHECK_THROWS_AS(world.get("p.A").initialize(), std::logic_error);
  veto.reset();
  CHECK(world.get("p.A").getStatic<int>("n") == 1);
}

TEST_CASE("a class of the JDK is not left failed by what cut its initializer short") {
  Runtime runtime({.javaHome = defaultJdk()});
  const Class type = runtime.systemLoader()->loadClass("java.util.concurrent.TimeUnit");
  Subscription veto = runtime.subscribe([&](const Event& event) {
    if (event.className == "java.util.concurrent.TimeUnit" && event.kind == EventKind::Initializing) {
      throw JavaException("java.lang.StackOverflowError", "");
    }
  });
  CHECK(outcomeOf([&] { type.initialize(); }) == "StackOverflowError");
  veto.reset();
  CHECK(type.getStatic<Object>("DAYS").toString() == "DAYS");
}

TEST_CASE("other threads wait for the one that initializes, and share its outcome") {
  const bool fails = GENERATE(false, true);
  const SmallWorld world({hooked("p.A").initializer(fails ? kDivideByZero : "nop").staticField("n", 3)});
  std::latch hasBegun(1);
  std::latch areComing(4);
  int runs = 0;
  world.get("p.A").bindNative("hook", [&] {
    ++runs;
    hasBegun.count_down();
    areComing.wait();
  });
  auto owner = std::async(std::launch::async, [&] { return world.initialize("p.A"); });
  hasBegun.wait();
  std::array<std::future<std::string>, 4> waiters;
  for (auto& waiter : waiters) {
    waiter = std::async(std::launch::async, [&] {
      areComing.count_down();
      int seen = 0;
      const std::string outcome = outcomeOf([&] { seen = world.get("p.A").getStatic<int>("n"); });
      return outcome + ' ' + std::to_string(seen);
    });
  }
  CHECK(owner.get() == (fails ? "ExceptionInInitializerError" : "ok"));
  for (auto& waiter : waiters)
    CHECK(waiter.get() == (fails ? "NoClassDefFoundError: Could not initialize class p.A 0" : "ok 3"));
  CHECK(runs == 1);
}

TEST_CASE("a hidden class cannot pass for the ordinary class whose name its file has") {
  const auto definer = testing::compileJava({{"p.Definer", R"(package p;
      public class Definer {
        static void define(byte[] file) throws Exception {
          java.lang.invoke.MethodHandles.lookup().defineHiddenClass(file, true);
        }
      })"}});
  const Runtime runtime({.javaHome = defaultJdk(), .classPath = {definer, sourceOf({ClassBuilder("p.Twin")})}});
  const auto define = [&](const std::string& result) {
    const Bytes file = ClassBuilder("p.Twin").field("n", "I").method("self", "()" + result, "aload_0, areturn").build();
    return errorOf([&] { runtime.systemLoader()->loadClass("p.Definer").callStatic("define", file); }).javaType();
  };
  CHECK(define("Ljava.lang.Object;") == "none");
  CHECK(define("Lp.Twin;") == "java.lang.VerifyError");
}

}  // namespace
}  // namespace classload::test
