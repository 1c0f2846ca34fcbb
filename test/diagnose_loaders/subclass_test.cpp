#include <classload/bundle.hpp>

#include "diagnose_loaders/reports.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

/// A subclass that reads from a source, and cannot say what it has.
class SilentLoader : public ClassLoader {
 public:
  SilentLoader(LoaderPtr parent, const Classes& classes)
      : ClassLoader("vault", std::move(parent)), source_(sourceOf(classes, "vault.jar")) {}
  std::vector<std::string> locations() const override { return {source_->location()}; }

 protected:
  std::optional<Bytes> findResource(std::string_view path) override { return source_->read(path); }
  std::optional<Class> findClass(std::string_view name) override {
    const std::optional<Bytes> bytes = source_->read(classFilePath(name));
    return bytes ? std::optional(defineClass(name, *bytes, source_->location())) : std::nullopt;
  }

  std::shared_ptr<MemorySource> source_;
};

class ListingLoader final : public SilentLoader {
 public:
  using SilentLoader::SilentLoader;

 private:
  std::optional<Names> classNames() const override { return listClasses(*source_); }
};

Classes shop() {
  return {running("a.Main", "invokestatic a.Used.run ()I"), running("a.Used", "getstatic x.One.n I"),
          running("a.Unused", "getstatic y.Two.n I")};
}

TEST_CASE("a subclass that lists its classes is checked and preloaded whole") {
  const SmallWorld world;
  const LoaderPtr vault = std::make_shared<ListingLoader>(world.app, shop());
  CHECK(namesOf(preload(*vault)) == Names{"a.Main", "a.Unused", "a.Used"});
  const CheckReport report = check({vault});
  REQUIRE(headingsOf(report) == Names{"NoClassDefFoundError x.One", "NoClassDefFoundError y.Two"});
  CHECK(report.findings[0].uses.at(0).place.location == "vault.jar");
  CHECK(notesOf(report.findings[0]) == "not found by: the loaders vault, app, platform, bootstrap\n");
  CHECK_THAT(explain(*vault, "b.Used").nearMisses.at(0), containsText("vault.jar (loader vault) has a.Used"));
}

TEST_CASE("a subclass's copy that its parent shadows is found") {
  const SmallWorld world({ClassBuilder("a.Lib")});
  const LoaderPtr vault = std::make_shared<ListingLoader>(
      world.app, Classes{ClassBuilder("a.Lib").staticField("n", 1), running("a.User", "getstatic a.Lib.n I")});
  const CheckReport report = check({vault});
  REQUIRE(headingsOf(report) == Names{"NoSuchFieldError a.Lib.n", "DuplicateClass a.Lib", "MixedPackage a"});
  CHECK_THAT(notesOf(report.findings[0]), containsText("present in: vault.jar (#1, loader vault), shadowed"));
  CHECK(explain(*vault, "a.Lib").shadowed.at(0).differs);
  CHECK(explain(*vault, "a.User").shadowed.empty());
}

TEST_CASE("a loader that cannot say what it has is taken from entry classes, and is an error without them") {
  const SmallWorld world;
  const auto reads = [source = sourceOf(shop())](std::string_view path) { return source->read(path); };
  const bool isSubclass = GENERATE(true, false);
  const LoaderPtr vault = isSubclass
                              ? LoaderPtr(std::make_shared<SilentLoader>(world.app, shop()))
                              : UrlClassLoader::create("vault", world.app, {std::make_shared<GeneratingSource>(reads)});
  CHECK_THROWS_WITH(check({world.app, vault}), containsText("\"vault\" names no class") && containsText("entry"));
  CHECK_THROWS_WITH(preload(*vault), containsText("\"vault\" names no class"));

  CHECK(namesOf(preload(*vault, {.entryClasses = {"a.Main", "a.Nope"}})) == Names{"a.Main", "a.Nope!", "a.Used"});
  const CheckReport report = check({vault}, {.entryClasses = {"a.Main"}});
  CHECK(headingsOf(report) == Names{"NoClassDefFoundError x.One"});
  CHECK(namesOf(report.verdicts) == Names{"a.Main", "a.Used!"});
}

TEST_CASE("preloading from an entry reports a broken class that it names, and leaves the parent's alone") {
  const SmallWorld world({ClassBuilder("p.Shared")});
  const LoaderPtr vault = std::make_shared<SilentLoader>(
      world.app, Classes{running("a.Main", "ldc class p.Shared, ldc class [[La.Orphan;, iconst_0"),
                         ClassBuilder("a.Orphan").extends("a.Gone")});
  CHECK(namesOf(preload(*vault, {.entryClasses = {"a.Main"}})) == Names{"a.Main", "a.Orphan!"});
  CHECK(namesOf(check({vault}, {.entryClasses = {"a.Orphan"}}).verdicts) == Names{"a.Orphan!"});
}

TEST_CASE("a loader that is only a front is checked in the loader behind it") {
  const SmallWorld world;
  const auto front = std::make_shared<ScriptedLoader>("front", world.app);
  front->policy = [behind = loaderOf("behind", world.app, shop())](auto&, auto name) {
    return behind->tryLoadClass(name);
  };
  CHECK(namesOf(check({front}, {.entryClasses = {"a.Main"}}).verdicts) == Names{"a.Main", "a.Used!"});
}

TEST_CASE("a filter in a tree of loaders has no classes of its own") {
  const SmallWorld world({ClassBuilder("a.Hidden")});
  const LoaderPtr filter = FilterClassLoader::create("filter", world.app, {});
  const CheckReport report = check({filter, loaderOf("web", filter, {running("b.User", "getstatic a.Hidden.n I")})});
  REQUIRE(headingsOf(report) == Names{"NoClassDefFoundError a.Hidden"});
  CHECK_THAT(notesOf(report.findings[0]), containsText("not found by: the loaders web, filter, platform, bootstrap\n"));
}

TEST_CASE("a class is judged as it was defined, and its copies as they are stored") {
  SmallWorld world;
  const ClassBuilder stored = ClassBuilder("a.Lib").staticField("n", 1);
  const LoaderPtr web = UrlClassLoader::create(
      "web", world.app,
      {sourceOf({stored, running("a.User", "getstatic a.Lib.n I")}, "1.jar"), sourceOf({stored}, "2.jar")});
  web->addTransformer([](const ClassDefinition& definition) {
    return definition.name == "a.Lib" ? std::optional(ClassBuilder("a.Lib").build()) : std::nullopt;
  });
  const CheckReport report = check({web});
  REQUIRE(headingsOf(report) == Names{"NoSuchFieldError a.Lib.n"});
  CHECK_THAT(notesOf(report.findings[0]), containsText("1.jar (#1, loader web), before the class was transformed"));
  const Explanation explanation = explain(*web, "a.Lib");
  CHECK(explanation.isTransformed);
  CHECK_FALSE(explanation.shadowed.at(0).differs);
  CHECK_FALSE(explain(*web, "a.User").isTransformed);
}

TEST_CASE("bundles are checked by their imports, and their private copies do not conflict") {
  const SmallWorld world;
  const auto bundle = [&](const std::string& name, const Classes& classes, const Names& exports) {
    return BundleClassLoader::create(name, world.app, {sourceOf(classes, name + ".jar")}, exports);
  };
  const auto money = bundle("money",
                            {ClassBuilder("money.Price"), ClassBuilder("money.Tax").extends("rates.Table"),
                             ClassBuilder("util.Text"), ClassBuilder("hidden.Part").staticField("n", 1)},
                            {"money"});
  const auto cart =
      bundle("cart",
             {running("cart.Pays", "getstatic money.Price.n I"), running("cart.Taxes", "getstatic money.Tax.n I"),
              running("cart.Peeks", "getstatic hidden.Part.n I"), ClassBuilder("util.Text").staticField("n", 1),
              ClassBuilder("money.Price").staticField("n", 1)},
             {});
  cart->importFrom(money, {"money"});

  const CheckReport report = check({money, cart});
  REQUIRE(headingsOf(report) == Names{"NoClassDefFoundError hidden.Part", "NoClassDefFoundError rates.Table",
                                      "NoSuchFieldError money.Price.n", "DuplicateClass money.Price"});
  CHECK_THAT(notesOf(report.findings[0]), containsText("money.jar (loader money) has it"));
  CHECK_THAT(notesOf(report.findings[1]), containsText("not found by: the loaders money, app,"));
  CHECK(report.findings[1].uses.size() == 2);
  CHECK(notesOf(report.findings[3]) ==
        "used from: money.jar (#1, loader money)\ndiffers in: cart.jar (#1, loader cart), shadowed\n");
  const Explanation broken = explain(*cart, "money.Tax");
  CHECK(broken.winner.value().location == "money.jar");
  CHECK(broken.steps.at(1).detail == "money");
}

}  // namespace
}  // namespace classload::test
