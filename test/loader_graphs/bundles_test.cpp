#include <future>
#include <latch>

#include "support/catch.hpp"
#include "support/small_world.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

using BundlePtr = std::shared_ptr<BundleClassLoader>;

BundlePtr bundleOf(const std::string& name, const LoaderPtr& parent, const Classes& classes,
                   const Names& exports = {}) {
  return BundleClassLoader::create(name, parent, {sourceOf(classes, name + ".jar")}, exports);
}

std::string definerOf(const LoaderPtr& asked, const std::string& name) {
  const std::optional<Class> found = asked->tryLoadClass(name);
  return found ? found->loader()->name() : "none";
}

std::string missOf(const LoaderPtr& asked, const std::string& name) {
  return errorOf([&] { asked->loadClass(name); }).what();
}

}  // namespace

TEST_CASE("a bundle takes each package from one place") {
  const SmallWorld world({ClassBuilder("api.OnlyHost"), ClassBuilder("own.Copy"), ClassBuilder("host.Tool")});
  const BundlePtr lib = bundleOf("lib", world.app, {ClassBuilder("api.A"), ClassBuilder("api.inner.B")}, {"api"});
  const BundlePtr user =
      bundleOf("user", world.app, {ClassBuilder("api.A"), ClassBuilder("api.Own"), ClassBuilder("own.Copy")});
  user->importFrom(lib, {"api"});
  CHECK(definerOf(user, "api.A") == "lib");
  CHECK(definerOf(user, "api.Own") == "none");
  CHECK(definerOf(user, "api.OnlyHost") == "none");
  CHECK(definerOf(user, "api.inner.B") == "none");
  CHECK(definerOf(lib, "api.inner.B") == "lib");
  CHECK(definerOf(user, "own.Copy") == "user");
  CHECK(definerOf(user, "host.Tool") == "app");
  CHECK(definerOf(user, "java.lang.String") == "bootstrap");
  CHECK(user->dependencies() == std::vector<LoaderPtr>{lib});
  CHECK(listClasses(*lib) == Names{"api.A", "api.inner.B"});
}

TEST_CASE("a bundle can import from its parent, and pass an import on") {
  const SmallWorld world({ClassBuilder("api.A")});
  const BundlePtr facade = bundleOf("facade", world.app, {ClassBuilder("api.A")}, {"api"});
  const BundlePtr user = bundleOf("user", world.runtime.platformLoader(), {});
  facade->importFrom(world.app, {"api"});
  user->importFrom(facade, {"api"});
  CHECK(definerOf(user, "api.A") == "app");
}

TEST_CASE("two versions of a package run in one graph") {
  const SmallWorld world;
  const auto userOfVersion = [&](int version) {
    const std::string number = std::to_string(version);
    BundlePtr user = bundleOf("user" + number, world.app, {running("u" + number + ".U", "invokestatic lib.L.run ()I")},
                              {"u" + number});
    user->importFrom(bundleOf("lib" + number, world.app, {running("lib.L", "iconst_" + number)}, {"lib"}), {"lib"});
    return user;
  };
  const BundlePtr top =
      bundleOf("top", world.app, {running("t.T", "invokestatic u1.U.run ()I, invokestatic u4.U.run ()I, iadd")});
  top->importFrom(userOfVersion(1), {"u1"});
  top->importFrom(userOfVersion(4), {"u4"});
  CHECK(top->loadClass("t.T").callStatic<int>("run") == 5);
}

TEST_CASE("the resources of an imported package come from its exporter") {
  const TempFolder folder;
  const std::string libJar =
      folder.write("lib.jar", zipOf({{"api/"}, {"api/a.txt", "lib"}, {"impl/b.txt", "lib"}, {"c.txt", "lib"}}));
  const std::string userJar = folder.write("user.jar", zipOf({{"api/a.txt", "user"}, {"c.txt", "user"}}));
  Runtime runtime;
  const BundlePtr user = BundleClassLoader::create("user", runtime.systemLoader(), {userJar});
  user->importFrom(BundleClassLoader::create("lib", runtime.systemLoader(), {libJar}, {"api"}), {"api"});
  CHECK(user->getResources("api/a.txt") == std::vector{Bytes::copyOf("lib")});
  CHECK(user->getResources("c.txt") == std::vector{Bytes::copyOf("user")});
  CHECK_FALSE(user->getResource("impl/b.txt"));
  CHECK_FALSE(user->getResource("api/../impl/b.txt"));
  CHECK(user->getResource("api"));
  CHECK(user->getResource("api/"));

  // A plug-in may open the URL, though the jar is not on its own class path.
  Plugin plugin(user);
  const CallScope scope(runtime, {.loader = user});
  const auto context =
      user->loadClass("java.lang.Thread").callStatic<Object>("currentThread").call<Object>("getContextClassLoader");
  CHECK(context.call<Object>("getResourceAsStream", "api/a.txt").call<int>("read") == 'l');
  CHECK(context.call<Object>("getResource", "api/a.txt").call<Object>("openStream").call<int>("read") == 'l');
}

TEST_CASE("a miss names the import or the export that is lacking") {
  const SmallWorld world;
  const BundlePtr lib = bundleOf("lib", world.app, {ClassBuilder("more.M"), ClassBuilder("impl.I")}, {"api", "more"});
  const BundlePtr user = bundleOf("user", world.app, {ClassBuilder("u.Sub").extends("more.M")});
  user->importFrom(lib, {"api"});
  CHECK_THAT(missOf(user, "api.Gone"), containsText("lib   not in lib.jar\n  user  imports api from loader \"lib\""));
  CHECK_THAT(missOf(user, "u.Sub"),
             containsText("not in user.jar; it does not import more; loader \"lib\" exports it"));
  CHECK_THAT(missOf(user, "impl.I"), containsText("loader \"lib\" has the class, but does not export its package"));
  CHECK_THAT(missOf(user, "impl.Gone"), !containsText("has the class"));

  user->importFrom(lib, {"more"});
  CHECK(definerOf(user, "u.Sub") == "user");
}

TEST_CASE("an import that cannot work is refused whole") {
  const SmallWorld world;
  const BundlePtr lib = bundleOf("lib", world.app, {ClassBuilder("a.A")}, {"a", "b", "u"});
  const BundlePtr user = bundleOf("user", world.app, {ClassBuilder("u.U")}, {"b"});
  CHECK_THROWS_WITH(
      user->importFrom(lib, {"a", "c"}),
      "loader \"user\" cannot import c from loader \"lib\": that loader does not export it; it exports a, b, u");
  CHECK(definerOf(user, "a.A") == "none");
  CHECK(user->dependencies().empty());

  user->importFrom(lib, {"b"});
  user->importFrom(lib, {"b"});
  CHECK_THROWS_WITH(user->importFrom(world.app, {"b"}), containsText("it imports that package from loader \"lib\""));
  CHECK_THROWS_WITH(lib->importFrom(user, {"b"}), containsText("would lead back"));
  CHECK_THROWS_WITH(lib->importFrom(lib, {"a"}), containsText("would lead back"));
  CHECK_THROWS_WITH(lib->importFrom(loaderOf("child", lib, {}), {"c"}), containsText("would lead back"));
  CHECK_THROWS_WITH(lib->importFrom(loaderOf("importer's child", user, {}), {"b"}), containsText("would lead back"));
  user->loadClass("u.U");
  CHECK_THROWS_WITH(user->importFrom(lib, {"u"}), containsText("it has defined classes of that package"));
  CHECK_THROWS_WITH(user->importFrom(nullptr, {"a"}), containsText("null loader"));
  CHECK_THROWS_WITH(user->importFrom(world.app, {"java.sql"}), containsText("always come from the JDK"));
  for (const char* name : {"", "a.*", "a/b", "a.", ".a", "a, b"}) {
    CHECK_THROWS_WITH(bundleOf("odd", world.app, {}, {name}), containsText("name one package in full"));
  }
}

TEST_CASE("two threads that load across a cycle from opposite ends both finish") {
  const SmallWorld world;
  // Each thread holds the loading lock of its own class when it asks the other bundle for a supertype.
  std::latch bothInside(2);
  const auto meeting = [&](const Classes& classes) {
    return std::make_shared<TransformingSource>(sourceOf(classes), [&](std::string_view path, Bytes content) {
      if (path.ends_with("/Sub.class") && !bothInside.try_wait()) bothInside.arrive_and_wait();
      return content;
    });
  };
  const bool isCircular = GENERATE(false, true);
  const auto half = [&](const std::string& own, const std::string& other) {
    const Classes classes{ClassBuilder(own + ".Sub").extends(other + (isCircular ? ".Sub" : ".Base")),
                          ClassBuilder(own + ".Base")};
    return BundleClassLoader::create(own, world.app, {meeting(classes)}, {own});
  };
  const BundlePtr left = half("left", "right");
  const BundlePtr right = half("right", "left");
  left->importFrom(right, {"right"});
  right->importFrom(left, {"left"});

  auto fromLeft = std::async(std::launch::async, [&] { return errorOf([&] { left->loadClass("left.Sub"); }); });
  const JavaException fromRight = errorOf([&] { right->loadClass("right.Sub"); });
  const std::string expected = isCircular ? "java.lang.ClassCircularityError" : "none";
  CHECK(fromLeft.get().javaType() == expected);
  CHECK(fromRight.javaType() == expected);
}

}  // namespace classload::test
