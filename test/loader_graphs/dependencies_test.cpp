#include "support/catch.hpp"
#include "support/runnable_jdks.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// Asks one other loader, which it names in its constructor, for the classes of "lib".
class LibraryUser final : public ClassLoader {
 public:
  LibraryUser(LoaderPtr parent, const LoaderPtr& library) : ClassLoader("user", std::move(parent)), library_(library) {
    dependOn(library);
    dependOn(library);
    declaredEarly = dependencies().size();
  }

  std::size_t declaredEarly = 0;

 private:
  std::optional<Class> lookupClass(std::string_view name) override {
    return (name.starts_with("lib.") ? library_.lock() : getParent())->tryLoadClass(name);
  }

  std::weak_ptr<ClassLoader> library_;
};

}  // namespace

TEST_CASE("loaders that depend on each other stay while either is used, and go together") {
  SmallWorld world;
  LoaderPtr one = loaderOf("one", world.app, {ClassBuilder("a.A")});
  LoaderPtr other = loaderOf("other", world.app, {ClassBuilder("b.B")});
  one->dependOn(other);
  other->dependOn(one);
  const std::weak_ptr<ClassLoader> watchedOne = one;
  const std::weak_ptr<ClassLoader> watchedOther = other;

  std::optional<Object> instance = one->loadClass("a.A").newInstance();
  one.reset();
  other.reset();
  world.runtime.collect();
  CHECK(world.runtime.whyAlive(watchedOther) ==
        R"(an Object handle held by the host -> a.A -> a dependency of loader "one" -> loader "other")");

  std::optional<Class> type = watchedOther.lock()->loadClass("b.B");
  instance.reset();
  world.runtime.collect();
  CHECK_FALSE(watchedOne.expired());

  type.reset();
  world.runtime.collect();
  CHECK(watchedOne.expired());
  CHECK(watchedOther.expired());
}

TEST_CASE("a dependency does not keep the loader that depends on it") {
  SmallWorld world;
  const LoaderPtr library = loaderOf("library", world.app, {});
  LoaderPtr user = loaderOf("user", world.app, {});
  user->dependOn(library);
  const std::weak_ptr<ClassLoader> watched = std::exchange(user, nullptr);
  world.runtime.collect();
  CHECK(watched.expired());
}

TEST_CASE("a constructor may declare a dependency") {
  SmallWorld world;
  LoaderPtr library = loaderOf("library", world.app, {ClassBuilder("lib.A"), ClassBuilder("lib.B")});
  auto user = std::make_shared<LibraryUser>(world.app, library);
  CHECK(user->declaredEarly == 1);
  const std::weak_ptr<ClassLoader> watched = std::exchange(library, nullptr);
  world.runtime.collect();

  SECTION("which the collector traces from the loader's first use") {
    user->dependencies().at(0)->dependOn(user);
    world.runtime.collect();
    CHECK(user->loadClass("lib.A").loader()->name() == "library");
  }
  SECTION("which ends with a loader that was never used") { CHECK_FALSE(watched.expired()); }
  user.reset();
  world.runtime.collect();
  CHECK(watched.expired());
}

TEST_CASE("dependencies are listed once each, in order") {
  SmallWorld world;
  const LoaderPtr user = loaderOf("user", world.app, {});
  const LoaderPtr library = loaderOf("library", world.app, {});
  for (const LoaderPtr& each : {library, user, world.app, library}) user->dependOn(each);
  CHECK(user->dependencies() == std::vector{library, world.app});
  CHECK(library->dependencies().empty());
}

TEST_CASE("a dependency must be a loader of the same Runtime") {
  SmallWorld world;
  SmallWorld otherWorld;
  const LoaderPtr user = loaderOf("user", world.app, {});
  CHECK_THROWS_WITH(user->dependOn(nullptr), "loader \"user\" cannot depend on a null loader");
  CHECK_THROWS_WITH(user->dependOn(otherWorld.app), "a loader of another Runtime cannot be used in this one");
  CHECK(user->dependencies().empty());
}

TEST_CASE("a loader written in Java can be at either end of a dependency") {
  const TempFolder folder;
  folder.write("lib/A.class", ClassBuilder("lib.A").build().span());
  Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks())), .permissions = Permissions::all()});
  const LoaderPtr app = runtime.systemLoader();
  const auto makeLoaderInJava = [&] {
    const Object url = app->loadClass("java.net.URL").newInstance("file:" + folder.path() + '/');
    return app->loadClass("java.net.URLClassLoader").callStatic<LoaderPtr>("newInstance", std::vector{url});
  };
  LoaderPtr library = makeLoaderInJava();
  auto bundle = BundleClassLoader::create("bundle", app, {});
  bundle->importFrom(library, {"lib"});
  library->dependOn(bundle);
  const std::weak_ptr<ClassLoader> watchedLibrary = std::exchange(library, nullptr);
  runtime.collect();
  CHECK_THAT(runtime.whyAlive(watchedLibrary), containsText("a dependency of loader \"bundle\""));

  library = bundle->loadClass("lib.A").loader();
  CHECK(library == watchedLibrary.lock());
  const std::weak_ptr<ClassLoader> watchedBundle = std::exchange(bundle, nullptr);
  runtime.collect();
  CHECK_FALSE(watchedBundle.expired());

  library.reset();
  runtime.collect();
  CHECK(watchedLibrary.expired());
  CHECK(watchedBundle.expired());
}

TEST_CASE("plug-ins that depend on each other unload when the last one stops") {
  Runtime runtime;
  Plugin one(loaderOf("one", runtime.systemLoader(), {ClassBuilder("a.A")}));
  Plugin other(loaderOf("other", runtime.systemLoader(), {ClassBuilder("b.B")}));
  one.loader()->dependOn(other.loader());
  other.loader()->dependOn(one.loader());
  one.loader()->loadClass("a.A").newInstance();
  other.loader()->loadClass("b.B").newInstance();

  const StopReport first = one.stop();
  CHECK_FALSE(first.unloaded);
  CHECK_THAT(first.whyAlive, containsText(R"(a dependency of loader "other" -> loader "one")"));
  CHECK(other.stop().unloaded);
  CHECK(one.stop().unloaded);
}

TEST_CASE("a graph below one plug-in's loader stops as a whole") {
  Runtime runtime;
  Plugin plugin(loaderOf("root", runtime.systemLoader(), {}));
  std::weak_ptr<ClassLoader> watched;
  {
    const LoaderPtr one = loaderOf("one", plugin.loader(), {});
    const LoaderPtr other = loaderOf("other", plugin.loader(), {});
    one->dependOn(other);
    other->dependOn(one);
    plugin.loader()->dependOn(one);
    watched = other;
  }
  runtime.collect();
  CHECK_FALSE(watched.expired());
  CHECK(plugin.stop().unloaded);
  CHECK(watched.expired());
}

}  // namespace classload::test
