#include "support/catch.hpp"
#include "support/small_world.hpp"

namespace classload::test {
namespace {

using namespace testing::access;

/// What `code` gives in a class of the package p, beside `classes`.
std::string resultOf(Classes classes, const std::string& code) {
  classes.push_back(running("p.User", code));
  return SmallWorld(classes).run("p.User");
}

std::string callOn(const std::string& receiver, const std::string& call) { return create(receiver) + ", " + call; }

TEST_CASE("a class is resolved at its first use, and no sooner") {
  CHECK(resultOf({}, "iconst_1, ifne done, new p.Missing, pop, done: iconst_5") == "5");
  CHECK(resultOf({}, "new p.Missing, pop, iconst_5") == "NoClassDefFoundError: p/Missing");
}

TEST_CASE("a failed resolution fails again after the class has turned up") {
  const std::string code = "ldc class p.Late, pop, iconst_1";
  const SmallWorld world({running("p.Early", code), running("p.Patient", code)});
  CHECK(world.run("p.Early") == "NoClassDefFoundError: p/Late");
  world.add(ClassBuilder("p.Late"));
  CHECK(world.run("p.Patient") == "1");
  CHECK(world.run("p.Early") == "NoClassDefFoundError: p/Late");
}

TEST_CASE("a resolution that was cut short is tried again") {
  const SmallWorld world;
  const auto loader = std::make_shared<ScriptedLoader>("moody", world.app);
  const Class user = loader->defineClass("", running("p.User", "ldc class p.A, pop, iconst_1").build());
  loader->policy = [](auto&, auto) -> std::optional<Class> { throw std::logic_error("not now"); };
  CHECK_THROWS_AS(user.callStatic("run"), std::logic_error);
  loader->policy = [](auto&, auto) -> std::optional<Class> { throw JavaException("java.lang.OutOfMemoryError", ""); };
  CHECK(outcomeOf([&] { user.callStatic("run"); }) == "OutOfMemoryError");
  loader->defineClass("", ClassBuilder("p.A").build());
  CHECK(user.callStatic<int>("run") == 1);
}

TEST_CASE("a class that is not public is closed to other packages, and so are arrays of it") {
  const Classes shy{ClassBuilder("q.Shy").flags(kPackage)};
  const std::string refusal =
      "IllegalAccessError: failed to access class q.Shy from class p.User (q.Shy and p.User are in unnamed module of "
      "loader 'app')";
  CHECK(resultOf(shy, "ldc class q.Shy, pop, iconst_1") == refusal);
  CHECK(resultOf(shy, "ldc class [[Lq.Shy;, pop, iconst_1") == refusal);
}

TEST_CASE("a field is looked for in the interfaces before the superclass") {
  CHECK(resultOf({face("p.Top").constant("n", 1), face("p.Left").implements("p.Top"), face("p.Right").constant("n", 2),
                  ClassBuilder("p.Base").staticField("n", 3),
                  ClassBuilder("p.A").extends("p.Base").implements("p.Left").implements("p.Right")},
                 "getstatic p.A.n I") == "1");
}

TEST_CASE("a field must have the type and the kind that its user expects") {
  const Classes classes{ClassBuilder("p.A").staticField("wide", std::int64_t{1}).field("own", "I")};
  CHECK(resultOf(classes, "getstatic p.A.wide I") == "NoSuchFieldError: wide");
  CHECK(resultOf(classes, "getstatic p.A.own I") == "IncompatibleClassChangeError: Expected static field p.A.own");
}

TEST_CASE("a final field is written only by its own class, and from version 53 on only by its initializer") {
  const std::string write = "iconst_2, putstatic p.A.n I, iconst_0";
  CHECK_THAT(resultOf({ClassBuilder("p.A").constant("n", 1)}, write), containsText("from a different class (p.User)"));
  CHECK(SmallWorld({running("p.A", write).constant("n", 1).version(52)}).run("p.A") == "0");
  CHECK_THAT(
      SmallWorld({running("p.A", write).constant("n", 1).version(53)}).run("p.A"),
      containsText("IllegalAccessError: Update to static final field p.A.n attempted from a different method (run)"));
}

TEST_CASE("a missing method is named as in source, with where its class came from") {
  const SmallWorld world(
      {ClassBuilder("p.A"), running("p.User", "aconst_null, invokestatic p.A.f ([Ljava.lang.String;)I")});
  const JavaException error = errorOf([&] { world.get("p.User").callStatic("run"); });
  CHECK(error.message() == "'int p.A.f(java.lang.String[])'");
  CHECK_THAT(error.account(), containsText("looked up in  p.A (loader \"app\", app.jar)"));
}

TEST_CASE("a method reference must be of the kind of its class") {
  const Classes classes{face("p.Face").methodReturning("s", 1, kPublic | kStatic), ClassBuilder("p.A")};
  CHECK_THAT(resultOf(classes, "aconst_null, invokevirtual p.Face.m ()I"),
             containsText("Found interface p.Face, but class"));
  CHECK_THAT(resultOf(classes, "aconst_null, invokeinterface p.A.m ()I"),
             containsText("Found class p.A, but interface"));
  CHECK_THAT(resultOf(classes, "invokestatic p.Face.s ()I"), containsText("must be InterfaceMethodref constant"));
}

TEST_CASE("a call must be as static as its method") {
  const Classes classes{ClassBuilder("p.A").methodReturning("s", 1, kPublic | kStatic).methodReturning("m", 2)};
  CHECK(resultOf(classes, "invokestatic p.A.m ()I") ==
        "IncompatibleClassChangeError: Expected static method 'int p.A.m()'");
  CHECK(resultOf(classes, callOn("p.A", "invokevirtual p.A.s ()I")) ==
        "IncompatibleClassChangeError: Expecting non-static method 'int p.A.s()'");
}

TEST_CASE("neither a constructor nor an interface's static method is inherited") {
  const Classes classes{face("p.Face").methodReturning("s", 1, kPublic | kStatic),
                        ClassBuilder("p.Base")
                            .method("<init>", "()V", "aload_0, invokespecial java.lang.Object.<init> ()V, return")
                            .method("<init>", "(I)V", "aload_0, invokespecial java.lang.Object.<init> ()V, return"),
                        ClassBuilder("p.A").extends("p.Base").implements("p.Face")};
  CHECK(resultOf(classes, "invokestatic p.A.s ()I") == "NoSuchMethodError: 'int p.A.s()'");
  CHECK(resultOf(classes, "new p.A, iconst_1, invokespecial p.A.<init> (I)V, iconst_0") ==
        "NoSuchMethodError: p.A: method 'void <init>(int)' not found");
}

TEST_CASE("an interface has the public methods of Object, and no others") {
  const Classes classes{face("p.Face"), ClassBuilder("p.A").implements("p.Face").methodReturning("hashCode", 9)};
  CHECK(resultOf(classes, callOn("p.A", "invokeinterface p.Face.hashCode ()I")) == "9");
  CHECK_THAT(resultOf(classes, callOn("p.A", "invokeinterface p.Face.clone ()Ljava.lang.Object;, pop, iconst_0")),
             containsText("NoSuchMethodError"));
}

TEST_CASE("an array's clone is public") {
  CHECK(
      resultOf({}, "iconst_3, newarray int, invokevirtual [I.clone ()Ljava.lang.Object;, checkcast [I, arraylength") ==
      "3");
}

TEST_CASE("the most specific default method is selected") {
  const auto resultWith = [](const ClassBuilder& refined) {
    return resultOf({face("p.General").methodReturning("m", 1), refined,
                     ClassBuilder("p.A").implements("p.General").implements("p.Refined")},
                    callOn("p.A", "invokevirtual p.A.m ()I"));
  };
  CHECK(resultWith(face("p.Refined").implements("p.General").methodReturning("m", 2)) == "2");
  CHECK(resultWith(face("p.Refined").abstractMethod("m", "()I")) == "1");
  CHECK_THAT(resultWith(face("p.Refined").implements("p.General").abstractMethod("m", "()I")),
             containsText("AbstractMethodError"));
  CHECK(resultWith(face("p.Refined").methodReturning("m", 2)) ==
        "IncompatibleClassChangeError: Conflicting default methods: p/General.m p/Refined.m");
}

TEST_CASE("an interface's method needs a public implementation") {
  const ClassBuilder declared = face("p.Face").abstractMethod("m", "()I");
  const std::string call = callOn("p.A", "invokeinterface p.Face.m ()I");
  CHECK(resultOf({declared, ClassBuilder("p.A").implements("p.Face")}, call) ==
        "AbstractMethodError: Receiver class p.A does not define or inherit an implementation of the resolved method "
        "'abstract int m()' of interface p.Face.");
  const ClassBuilder shy = ClassBuilder("p.A").implements("p.Face").methodReturning("m", 1, kPackage);
  CHECK(resultOf({declared, shy}, call) == "IllegalAccessError: 'int p.A.m()'");
}

TEST_CASE("invokevirtual may select a method that is not public, though it resolves to an interface's") {
  const Classes classes{face("p.Face").abstractMethod("m", "()I"), ClassBuilder("p.Base").implements("p.Face"),
                        ClassBuilder("p.A").extends("p.Base").methodReturning("m", 1, kPackage)};
  const std::string allowed = callOn("p.A", "invokevirtual p.Base.m ()I");
  CHECK(resultOf(classes, allowed) == "1");
  CHECK(resultOf(classes, allowed + ", pop, " + callOn("p.A", "invokeinterface p.Face.m ()I")) ==
        "IllegalAccessError: 'int p.A.m()'");
}

TEST_CASE("an abstract method that is not public fails each kind of call in its own way") {
  const Classes classes{face("p.Face").methodReturning("m", 1), ClassBuilder("p.Base").implements("p.Face"),
                        ClassBuilder("p.A").extends("p.Base").method("m", "()I", "", kAbstract)};
  CHECK_THAT(resultOf(classes, callOn("p.A", "invokevirtual p.Base.m ()I")), containsText("AbstractMethodError"));
  CHECK_THAT(resultOf(classes, callOn("p.A", "invokeinterface p.Face.m ()I")), containsText("IllegalAccessError"));
}

TEST_CASE("invokespecial in an interface checks each receiver") {
  const Classes classes{face("p.Face").staticMethod("hash", "(Ljava/lang/Object;)I",
                                                    "aload_0, invokespecial java.lang.Object.hashCode ()I, ireturn"),
                        ClassBuilder("p.A").implements("p.Face"), ClassBuilder("p.Stranger")};
  const auto hashOf = [](const std::string& receiver) {
    return callOn(receiver, "invokestatic interface p.Face.hash (Ljava/lang/Object;)I, pop, ");
  };
  CHECK(resultOf(classes, hashOf("p.A") + "iconst_1") == "1");
  CHECK(resultOf(classes, hashOf("p.A") + hashOf("p.Stranger") + "iconst_1") ==
        "IllegalAccessError: Receiver class p.Stranger must be the current class or a subtype of interface p.Face");
}

TEST_CASE("an interface cannot call the protected methods of Object") {
  const ClassBuilder copier = face("p.Face").staticMethod(
      "copy", "()I", "aconst_null, invokevirtual java.lang.Object.clone ()Ljava/lang/Object;, pop, iconst_1, ireturn");
  CHECK_THAT(resultOf({copier}, "invokestatic interface p.Face.copy ()I"),
             containsText("IllegalAccessError: class p.Face tried to access protected method"));
}

TEST_CASE("a package-private method is overridden from elsewhere only by way of one that widens it") {
  const auto resultWith = [](unsigned middleAccess) {
    return resultOf({ClassBuilder("p.Root").methodReturning("m", 1, kPackage),
                     ClassBuilder("p.Middle").extends("p.Root").methodReturning("m", 2, middleAccess),
                     ClassBuilder("q.Leaf").extends("p.Middle").methodReturning("m", 3)},
                    callOn("q.Leaf", "invokevirtual p.Root.m ()I"));
  };
  CHECK(resultWith(kPrivate) == "1");
  CHECK(resultWith(kPackage) == "2");
  CHECK(resultWith(kProtected) == "3");
}

TEST_CASE("a super call starts at the direct superclass, whichever class it names") {
  CHECK(
      resultOf(
          {ClassBuilder("p.Root").methodReturning("m", 1),
           ClassBuilder("p.Middle").extends("p.Root").methodReturning("m", 2),
           ClassBuilder("p.A").extends("p.Middle").method("m", "()I", "aload_0, invokespecial p.Root.m ()I, ireturn")},
          callOn("p.A", "invokevirtual p.A.m ()I")) == "2");
}

TEST_CASE("a protected member is open to a subclass, but not through a sibling") {
  const auto resultThrough = [](const std::string& named) {
    return SmallWorld({ClassBuilder("q.Base").methodReturning("m", 1, kProtected),
                       ClassBuilder("q.Sibling").extends("q.Base"),
                       running("p.Heir", callOn(named, "invokevirtual " + named + ".m ()I")).extends("q.Base")})
        .run("p.Heir");
  };
  CHECK(resultThrough("p.Heir") == "1");
  CHECK_THAT(resultThrough("q.Sibling"),
             containsText("class p.Heir tried to access protected method 'int q.Base.m()'"));
}

TEST_CASE("a private member is open to the classes that its nest lists") {
  const std::string call = "invokestatic p.Host.secret ()I";
  const SmallWorld world({ClassBuilder("p.Host")
                              .nestMember("p.Member")
                              .nestMember("q.Far")
                              .methodReturning("secret", 7, kPrivate | kStatic),
                          running("p.Member", call).nestHost("p.Host"), running("p.Unlisted", call).nestHost("p.Host"),
                          running("q.Far", call).nestHost("p.Host"), running("p.Orphan", call).nestHost("p.Missing")});
  CHECK(world.run("p.Member") == "7");
  CHECK_THAT(world.run("p.Unlisted"), containsText("current type is not listed as a nest member"));
  CHECK_THAT(world.run("q.Far"), containsText("types are in different packages"));
  CHECK_THAT(world.run("p.Orphan"), containsText("IllegalAccessError: class p.Orphan tried to access private method"));
}

TEST_CASE("classes older than Java 5 from one jar of the class path may use each other's private members") {
  const Classes old{ClassBuilder("p.A").version(48).methodReturning("secret", 7, kPrivate | kStatic),
                    running("p.User", "invokestatic p.A.secret ()I").version(48)};
  CHECK(SmallWorld(old).run("p.User") == "7");
  const SmallWorld world;
  CHECK_THROWS_AS(loaderOf("plugin", world.app, old)->loadClass("p.User").callStatic("run"), IllegalAccessError);
}

TEST_CASE("new refuses an abstract class, an interface and Class") {
  CHECK(resultOf({ClassBuilder("p.A").flags(kPublic | kAbstract)}, "new p.A, pop, iconst_0") ==
        "InstantiationError: p.A");
  CHECK(resultOf({face("p.A")}, "new p.A, pop, iconst_0") == "InstantiationError: p.A");
  CHECK(resultOf({}, "new java.lang.Class, pop, iconst_0") == "IllegalAccessError: java.lang.Class");
}

/// A host with an API that mentions api.Price, and a plug-in that has its own copy of that class.
struct TwoPrices {
  explicit TwoPrices(const ClassBuilder& user)
      : plugin(loaderOf("plugin", world.app, {ClassBuilder("api.Price"), user}, Delegation::ChildFirst)) {}

  void loadBoth() const {
    world.get("api.Price");
    plugin->loadClass("api.Price");
  }
  JavaException useIt() const {
    return errorOf([&] { plugin->loadClass("p.User").callStatic("run"); });
  }

  SmallWorld world{{ClassBuilder("api.Price"), face("api.Face").abstractMethod("get", "()Lapi.Price;"),
                    ClassBuilder("api.Shop")
                        .field("prices", "[Lapi.Price;", kPublic | kStatic)
                        .staticMethod("pay", "(Lapi.Price;)I", "iconst_1, ireturn")
                        .method("get", "()Lapi.Price;", "aconst_null, areturn")}};
  LoaderPtr plugin;
};

std::pair<ClassBuilder, std::string> tieNumber(int number) {
  const ClassBuilder getter = running("p.User", "iconst_1").method("get", "()Lapi.Price;", "aconst_null, areturn");
  switch (number) {
    case 0:
      return {running("p.User", "aconst_null, invokestatic api.Shop.pay (Lapi.Price;)I"),
              "int api.Shop.pay(api.Price), called by p.User"};
    case 1:
      return {running("p.User", "getstatic api.Shop.prices [Lapi.Price;, pop, iconst_1"), "the field api.Shop.prices"};
    case 2: return {ClassBuilder(getter).extends("api.Shop"), "p.User.get(), which overrides that of api.Shop"};
    default: return {ClassBuilder(getter).implements("api.Face"), "p.User.get(), which implements that of api.Face"};
  }
}

TEST_CASE("a loader constraint's violation names the type, both copies and the member, whichever comes last") {
  const auto [user, member] = tieNumber(GENERATE(0, 1, 2, 3));
  const TwoPrices prices(user);
  const bool loadsFirst = GENERATE(true, false);
  if (loadsFirst) {
    prices.loadBoth();
  } else {
    REQUIRE(prices.useIt().javaType() == "none");
  }
  const JavaException error = loadsFirst ? prices.useIt() : errorOf([&] { prices.loadBoth(); });
  CHECK(error.javaType() == "java.lang.LinkageError");
  CHECK_THAT(error.message(), containsText("loader constraint violation"));
  CHECK_THAT(error.account(), containsText("api.Price (loader \"app\", app.jar)"));
  CHECK_THAT(error.account(), containsText("api.Price (loader \"plugin\", plugin.jar)"));
  CHECK_THAT(error.account(), containsText(member));
}

TEST_CASE("an inherited method that implements a new interface ties their loaders") {
  const SmallWorld world(
      {ClassBuilder("api.Price"), ClassBuilder("api.Shop").method("get", "()Lapi.Price;", "aconst_null, areturn")});
  const LoaderPtr plugin = loaderOf("plugin", world.app,
                                    {ClassBuilder("api.Price"), face("p.Face").abstractMethod("get", "()Lapi.Price;"),
                                     ClassBuilder("p.A").extends("api.Shop").implements("p.Face")},
                                    Delegation::ChildFirst);
  plugin->loadClass("p.A").link();
  plugin->loadClass("api.Price");
  CHECK_THAT(world.load("api.Price"), containsText("loader constraint violation"));
}

TEST_CASE("a constraint goes with the loader that brought it") {
  TwoPrices prices(tieNumber(0).first);
  REQUIRE(prices.useIt().javaType() == "none");
  prices.plugin->loadClass("api.Price");
  CHECK_THAT(prices.world.load("api.Price"), containsText("loader constraint violation"));
  prices.plugin.reset();
  prices.world.runtime.collect();
  CHECK(prices.world.load("api.Price") == "ok");
}

}  // namespace
}  // namespace classload::test
