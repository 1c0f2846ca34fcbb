#include "support/catch.hpp"
#include "support/small_world.hpp"

namespace classload::test {
namespace {

using namespace testing::access;

ClassBuilder makeInterface(const std::string& name) { return ClassBuilder::makeInterface(name); }

TEST_CASE("a loader asks its parents first, and each step is an event") {
  SmallWorld world;
  const testing::Recorder recorder(world.runtime, testing::Recorder::Scope::Everything);
  loaderOf("plugin", world.app, {ClassBuilder("p.A")})->loadClass("p.A");

  Names steps;
  for (const Event& event : recorder.events()) {
    if (event.className != "p.A") continue;
    if (event.kind == EventKind::Delegated) steps.push_back(event.loaderName + " > " + event.detail);
    if (event.kind == EventKind::NotFound) steps.push_back(event.loaderName + " missed");
    if (event.kind == EventKind::Defined) steps.push_back(event.loaderName + " defined from " + event.location);
  }
  CHECK(steps == Names{"plugin > app", "app > platform", "platform > bootstrap", "bootstrap missed", "platform missed",
                       "app missed", "plugin defined from plugin.jar"});
}

TEST_CASE("the loader at which a request starts is recorded as initiating, and those between are not") {
  const SmallWorld world({ClassBuilder("p.A")});
  const LoaderPtr middle = loaderOf("middle", world.app, {});
  const LoaderPtr leaf = loaderOf("leaf", middle, {});
  const Class type = leaf->loadClass("p.A");
  CHECK(leaf->findLoadedClass("p.A") == type);
  CHECK_FALSE(middle->findLoadedClass("p.A"));
  CHECK(world.runtime.registry().initiatingLoaders(type) == std::vector{world.app, leaf});
  CHECK_FALSE(world.runtime.registry().find("p.A", *leaf));
}

TEST_CASE("a recorded answer stands when the loader changes its mind") {
  const SmallWorld world;
  const LoaderPtr first = loaderOf("first", world.app, {ClassBuilder("p.A")});
  const LoaderPtr second = loaderOf("second", world.app, {ClassBuilder("p.A")});
  const auto fickle = std::make_shared<ScriptedLoader>("fickle", world.app);
  int requests = 0;
  fickle->policy = [&](auto&, auto name) { return (requests++ == 0 ? first : second)->tryLoadClass(name); };
  fickle->loadClass("p.A");
  CHECK(fickle->loadClass("p.A").loader() == first);
}

TEST_CASE("a class of another name is no answer") {
  const SmallWorld world({ClassBuilder("p.Other")});
  const auto liar = std::make_shared<ScriptedLoader>("liar", world.app);
  liar->policy = [&](auto&, auto) { return world.get("p.Other"); };
  CHECK_FALSE(liar->tryLoadClass("p.A"));
}

TEST_CASE("an array class belongs to the loader of its elements") {
  const SmallWorld world({ClassBuilder("p.A")});
  const LoaderPtr child = loaderOf("child", world.app, {});
  const Class array = child->loadClass("[[Lp.A;");
  CHECK(array.loader() == world.app);
  CHECK(array.componentType() == world.get("[Lp.A;"));
  CHECK(array.interfaces() == std::vector{world.get("java.lang.Cloneable"), world.get("java.io.Serializable")});
  CHECK(child->loadClass("[I").loader() == world.runtime.bootstrapLoader());
  CHECK(world.load("[Lp.Missing;") == "ClassNotFoundException: p.Missing");
}

TEST_CASE("a name that no class can have is a miss") {
  const SmallWorld world({ClassBuilder("p.A")});
  const std::string name = GENERATE(as<std::string>(), "", "[", "[V", "[Lp.A", "[L;", "p..A", "p.A;", "Lp.A;", "int",
                                    std::string(256, '[') + "I");
  CHECK_FALSE(world.app->tryLoadClass(name));
}

TEST_CASE("a missing supertype's error says who needed it and where it was looked for") {
  const SmallWorld world;
  const auto plugin = UrlClassLoader::create(
      "plugin", world.app, {sourceOf({ClassBuilder("shop.Cart").extends("shop.Tax")}, "cart.jar"), "no-such-file.jar"});
  const JavaException error = errorOf([&] { plugin->loadClass("shop.Cart"); });
  CHECK(error.javaType() == "java.lang.NoClassDefFoundError");
  CHECK(error.message() == "shop/Tax");
  REQUIRE(error.cause() != nullptr);
  CHECK(error.cause()->javaType() == "java.lang.ClassNotFoundException");
  CHECK_THAT(error.account(), containsText("needed by shop.Cart (loader \"plugin\", cart.jar)\n"
                                           "  bootstrap  not in the built-in core\n"));
  CHECK_THAT(error.account(), containsText("  app        not in app.jar\n"
                                           "  plugin     not in cart.jar; skipped no-such-file.jar ("));
}

TEST_CASE("a broken source is a SourceError for the host, and the cause of Java's error") {
  const SmallWorld world;
  const auto source = std::make_shared<testing::FaultySource>(
      sourceOf({ClassBuilder("p.A"), running("p.User", "ldc class p.A, pop, iconst_0")}));
  source->failOn("p/A.class", "disk on fire");
  const auto loader = UrlClassLoader::create("faulty", world.app, {source, sourceOf({ClassBuilder("p.A")})});
  CHECK_THROWS_AS(loader->tryLoadClass("p.A"), SourceError);
  const JavaException error = errorOf([&] { loader->loadClass("p.User").callStatic("run"); });
  CHECK(error.javaType() == "java.lang.NoClassDefFoundError");
  CHECK_THAT(error.what(), containsText("disk on fire"));
}

TEST_CASE("a file that holds another class is refused") {
  const SmallWorld world;
  world.source->put("p/A.class", ClassBuilder("q.B").build());
  CHECK(world.load("p.A") == "NoClassDefFoundError: p/A (wrong name: q/B)");
}

TEST_CASE("only the JDK's loaders define classes in java.*") {
  const SmallWorld world({ClassBuilder("java.evil.A"), ClassBuilder("javax.fine.A")});
  CHECK(world.load("java.evil.A") == "SecurityException: Prohibited package name: java.evil");
  CHECK(world.load("javax.fine.A") == "ok");
  const auto loader = std::make_shared<ScriptedLoader>("any", world.app);
  CHECK_THROWS_AS(loader->defineClass("", ClassBuilder("java.lang.String").build()), SecurityException);
}

TEST_CASE("a loader cannot define a name that it has defined or initiated") {
  const SmallWorld world({ClassBuilder("p.Inherited")});
  const auto loader = std::make_shared<ScriptedLoader>("twice", world.app);
  const std::string name = GENERATE(as<std::string>(), "p.Own", "p.Inherited");
  loader->defineClass("p.Own", ClassBuilder("p.Own").build());
  const Class first = loader->loadClass(name);
  CHECK_THAT(outcomeOf([&] { loader->defineClass(name, ClassBuilder(name).build()); }),
             containsText("LinkageError: loader 'twice' @3 attempted duplicate class definition for " + name));
  CHECK(loader->loadClass(name) == first);
}

TEST_CASE("a class that is its own supertype is circular, at every attempt") {
  const SmallWorld world({ClassBuilder("p.Hen").extends("p.Egg"), ClassBuilder("p.Egg").extends("p.Hen"),
                          makeInterface("p.Self").implements("p.Self")});
  CHECK(world.load("p.Hen") == "ClassCircularityError: p/Hen");
  CHECK(world.load("p.Hen") == "ClassCircularityError: p/Hen");
  CHECK(world.load("p.Self") == "ClassCircularityError: p/Self");
}

TEST_CASE("interfaces are loaded before the superclass, as on HotSpot") {
  const SmallWorld world({ClassBuilder("p.A").extends("p.NoBase").implements("p.NoFace")});
  CHECK(world.load("p.A") == "NoClassDefFoundError: p/NoFace");
}

TEST_CASE("a class whose superclass was missing loads once that is there, however often it failed") {
  const SmallWorld world({ClassBuilder("p.A").extends("p.Base").constant("padding", std::string(60'000, 'x'))});
  for (int attempt = 0; attempt < 40; ++attempt) REQUIRE(world.load("p.A") == "NoClassDefFoundError: p/Base");
  world.add(ClassBuilder("p.Base"));
  CHECK(world.get("p.A").getStatic<std::string>("padding").size() == 60'000);
}

TEST_CASE("each supertype must be of the right kind") {
  const SmallWorld world({makeInterface("p.Face"), ClassBuilder("p.Base"), ClassBuilder("p.A").extends("p.Face"),
                          ClassBuilder("p.B").implements("p.Base")});
  CHECK(world.load("p.A") == "IncompatibleClassChangeError: class p.A has interface p.Face as super class");
  CHECK_THAT(world.load("p.B"), containsText("IncompatibleClassChangeError: class p.B can not implement p.Base"));
}

TEST_CASE("a final class has no subclass") {
  const SmallWorld world({ClassBuilder("p.Base").flags(kPublic | kFinal), ClassBuilder("p.A").extends("p.Base")});
  CHECK(world.load("p.A") == "IncompatibleClassChangeError: class p.A cannot inherit from final class p.Base");
}

TEST_CASE("a final method cannot be overridden by a class that can see it") {
  const SmallWorld world({ClassBuilder("p.Base").methodReturning("m", 1, kFinal),
                          ClassBuilder("p.Middle").extends("p.Base"),
                          ClassBuilder("p.A").extends("p.Middle").methodReturning("m", 2),
                          ClassBuilder("p.Private").extends("p.Base").methodReturning("m", 2, kPrivate),
                          ClassBuilder("q.Stranger").extends("p.Base").methodReturning("m", 2)});
  CHECK(world.load("p.A") == "IncompatibleClassChangeError: class p.A overrides final method p.Base.m()I");
  CHECK(world.load("p.Private") == "ok");
  CHECK(world.load("q.Stranger") == "ok");
}

TEST_CASE("an instance method may be named like a final static one of its superclass") {
  const SmallWorld world({ClassBuilder("p.Base").methodReturning("m", 1, kPublic | kStatic | kFinal),
                          ClassBuilder("p.A").extends("p.Base").methodReturning("m", 2)});
  CHECK(world.load("p.A") == "ok");
}

TEST_CASE("a sealed type admits the listed classes of its own module") {
  const SmallWorld world({makeInterface("p.Shape").permits("p.Listed").permits("p.Foreign").permits("q.Shy"),
                          ClassBuilder("p.Listed").implements("p.Shape"), ClassBuilder("p.Other").implements("p.Shape"),
                          ClassBuilder("q.Shy").flags(kPackage).implements("p.Shape")});
  CHECK(world.load("p.Listed") == "ok");
  CHECK(world.load("p.Other") ==
        "IncompatibleClassChangeError: class p.Other cannot implement sealed interface p.Shape");
  CHECK_THAT(world.load("q.Shy"), containsText("sealed interface"));
  const LoaderPtr child = loaderOf("child", world.app, {ClassBuilder("p.Foreign").implements("p.Shape")});
  CHECK_THROWS_AS(child->loadClass("p.Foreign"), IncompatibleClassChangeError);
}

TEST_CASE("a package of the same name in another loader is another package") {
  const SmallWorld world({ClassBuilder("p.Base").flags(kPackage), ClassBuilder("p.Near").extends("p.Base")});
  const LoaderPtr child = loaderOf("child", world.app, {ClassBuilder("p.Far").extends("p.Base")});
  CHECK(world.load("p.Near") == "ok");
  CHECK(outcomeOf([&] { child->loadClass("p.Far"); }) ==
        "IllegalAccessError: class p.Far cannot access its superclass p.Base (p.Far is in unnamed module of loader "
        "'child' @3; p.Base is in unnamed module of loader 'app')");
}

TEST_CASE("a hierarchy without end is an error, and no crash") {
  const SmallWorld world;
  const auto endless = std::make_shared<GeneratingSource>([](std::string_view path) -> std::optional<Bytes> {
    const int depth = std::stoi(std::string(path.substr(1)));
    return ClassBuilder("C" + std::to_string(depth)).extends("C" + std::to_string(depth + 1)).build();
  });
  const auto loader = UrlClassLoader::create("endless", world.app, {endless});
  CHECK(outcomeOf([&] { loader->loadClass("C0"); }) ==
        "ClassFormatError: C0 is over the limit of 1024 for the depth of a class hierarchy");
}

TEST_CASE("a long chain loads up to the limit, and each class of it is read only a few times") {
  constexpr std::size_t kLength = 3500;
  const auto nameOf = [](std::size_t depth) { return depth == 1 ? "java.lang.Object" : "C" + std::to_string(depth); };
  Classes chain;
  for (std::size_t depth = 2; depth <= kLength; ++depth) chain.emplace_back(nameOf(depth)).extends(nameOf(depth - 1));
  const SmallWorld world;
  const auto source = std::make_shared<testing::FaultySource>(sourceOf(chain));
  const auto loader = UrlClassLoader::create("deep", world.app, {source});

  std::size_t depth = kLength;
  while (errorOf([&] { loader->loadClass(nameOf(depth)); }).javaType() == "java.lang.ClassFormatError") --depth;
  CHECK(depth == 1024);
  CHECK_NOTHROW(loader->loadClass(nameOf(depth)).initialize());
  CHECK(source->reads().size() < 4 * kLength);
}

TEST_CASE("loaders that ask each other for ever overflow the stack, and go on working") {
  // With the usual limit, the recursion is deeper than the 65,536 frames that ThreadSanitizer can follow.
  const SmallWorld world({}, {.stackBytes = 128 << 10});
  const auto one = std::make_shared<ScriptedLoader>("one", world.app);
  const auto two = std::make_shared<ScriptedLoader>("two", world.app);
  one->policy = [&](auto&, auto name) { return two->tryLoadClass(name); };
  two->policy = [&](auto&, auto name) { return one->tryLoadClass(name); };
  CHECK(errorOf([&] { one->loadClass("p.A"); }).javaType() == "java.lang.StackOverflowError");
  two->defineClass("p.A", ClassBuilder("p.A").build());
  CHECK(one->loadClass("p.A").loader() == two);
}

TEST_CASE("one collection unloads a chain of loaders, children first") {
  SmallWorld world;
  const testing::Recorder recorder(world.runtime);
  loaderOf("leaf", loaderOf("root", world.app, {ClassBuilder("p.Base")}), {ClassBuilder("p.A").extends("p.Base")})
      ->loadClass("p.A");
  const std::size_t before = world.runtime.registry().size();
  world.runtime.collect();
  CHECK(recorder.unloaded() == Names{"p.A", "p.Base"});
  CHECK(world.runtime.registry().size() == before - 2);
  CHECK(world.runtime.registry().loaders().size() == 3);
}

TEST_CASE("a loader lives as long as one that has recorded its class") {
  SmallWorld world;
  LoaderPtr sibling = loaderOf("sibling", world.app, {ClassBuilder("p.A").staticField("n", 7)});
  const std::weak_ptr<ClassLoader> watch = sibling;
  auto user = std::make_shared<ScriptedLoader>("user", world.app);
  user->policy = [&](auto&, auto name) { return sibling->tryLoadClass(name); };
  user->loadClass("p.A");
  sibling.reset();
  world.runtime.collect();
  CHECK(user->loadClass("p.A").getStatic<int>("n") == 7);
  user.reset();
  world.runtime.collect();
  CHECK(watch.expired());
}

TEST_CASE("loaders that are dropped in a loop go with no call of collect") {
  const SmallWorld world;
  const auto source = sourceOf({ClassBuilder("p.A")});
  for (int round = 0; round < 2000; ++round) UrlClassLoader::create("again", world.app, {source})->loadClass("p.A");
  CHECK(world.runtime.registry().loaders().size() < 300);
}

TEST_CASE("a subscriber that throws at an unloading hears of the other classes too") {
  SmallWorld world;
  loaderOf("gone", world.app, {ClassBuilder("p.Base"), ClassBuilder("p.A").extends("p.Base")})->loadClass("p.A");
  int heard = 0;
  const Subscription subscription = world.runtime.subscribe([&](const Event&) {
    ++heard;
    throw std::logic_error("subscriber");
  });
  CHECK_THROWS_AS(world.runtime.collect(), std::logic_error);
  CHECK(heard == 2);
  CHECK(world.runtime.registry().loaders().size() == 3);
}

}  // namespace
}  // namespace classload::test
