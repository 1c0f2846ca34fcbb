#include <classload/testing/recorder.hpp>
#include <classload/tomcat.hpp>

#include <boost/filesystem/operations.hpp>

#include "api/access.hpp"
#include "api/fixtures.hpp"
#include "runtime/thread_registry.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

class PlainSubclass final : public UrlClassLoader {
 public:
  using UrlClassLoader::UrlClassLoader;
};

/// Passes each resource of its base class through `change`.
class ResourceChanger final : public UrlClassLoader {
 public:
  using UrlClassLoader::UrlClassLoader;
  std::function<Bytes(const Bytes&)> change;

 private:
  std::optional<Bytes> findResource(std::string_view path) override {
    const std::optional<Bytes> found = UrlClassLoader::findResource(path);
    return found ? std::optional(change(*found)) : std::nullopt;
  }
};

/// The most calls of the public API that were under way at once on this thread, over all events of `action`.
std::size_t deepestHostCall(Runtime& runtime, const std::function<void()>& action) {
  const auto registry = vm::threadRegistryOf(*runtime.systemLoader());
  std::size_t deepest = 0;
  const auto subscription = runtime.subscribe(
      [&](const Event& /*event*/) { deepest = std::max(deepest, registry->ownAttachment()->thread->callDepth()); });
  action();
  return deepest;
}

std::string urlFromJava(const Runtime& runtime, const LoaderPtr& loader, const std::string& path) {
  const Class type =
      UrlClassLoader::create("asker", loader, {sourceOf({ClassBuilder("t.Asker")})})->loadClass("t.Asker");
  const Class classes = runtime.bootstrapLoader()->loadClass("java.lang.Class");
  const auto mirror = classes.callStatic<Object>("forName", "t.Asker", false, type.loader());
  return mirror.call<Object>("getResource", '/' + path).call<std::string>("toString");
}

}  // namespace

TEST_CASE("stock loaders find a class without entering the public API again") {
  CoreRuntime runtime;
  const TempFolder folder;
  const auto shared = runtime.loaderOf({ClassBuilder("api.Base"), ClassBuilder("api.Other")}, "shared");
  const auto filter = FilterClassLoader::create("filter", shared, {"api"});
  const auto webapp = TomcatTree::webappLoader("webapp", filter, folder.path());
  const ClassPath path{sourceOf({ClassBuilder("t.Leaf").extends("api.Base")})};

  const auto stock = UrlClassLoader::create("stock", webapp, path, Delegation::ChildFirst);
  CHECK(deepestHostCall(runtime, [&] { stock->loadClass("t.Leaf"); }) == 1);
  CHECK(deepestHostCall(runtime, [&] { stock->tryLoadClass("t.Absent"); }) == 1);
  const auto subclass = std::make_shared<PlainSubclass>("subclass", webapp, path);
  CHECK(deepestHostCall(runtime, [&] { subclass->loadClass("t.Leaf"); }) > 1);
}

TEST_CASE("a subclass that overrides nothing has the events and errors of a stock loader") {
  const Delegation delegation = GENERATE(Delegation::ParentFirst, Delegation::ChildFirst, Delegation::Isolated);
  const std::string name = GENERATE("t.Own", "t.Shared", "t.Absent", "t.Orphan", "java.lang.Absent");
  const auto observe = [&](bool isSubclass) {
    CoreRuntime runtime;
    const auto parent = runtime.loaderOf({ClassBuilder("t.Shared")}, "parent");
    const ClassPath path{sourceOf({ClassBuilder("t.Own"), ClassBuilder("t.Orphan").extends("t.Gone")})};
    const LoaderPtr loader = isSubclass ? std::make_shared<PlainSubclass>("child", parent, path, delegation)
                                        : UrlClassLoader::create("child", parent, path, delegation);
    const testing::Recorder recorder(runtime);
    std::string outcome;
    try {
      outcome = loader->loadClass(name).loader()->name();
    } catch (const JavaException& error) {
      outcome = error.what();
    }
    return std::pair(outcome, recorder.trace(name));
  };
  CHECK(observe(true) == observe(false));
}

TEST_CASE("a resource keeps its URL only if a subclass passes it on unchanged") {
  const TempFolder folder;
  const Runtime runtime({.core = Core::Jdk});
  const auto loader = std::make_shared<ResourceChanger>("changer", runtime.systemLoader(),
                                                        ClassPath{folder.write("a.jar", zipOf({{"a.txt", "text"}}))});

  loader->change = [](const Bytes& content) { return content; };
  CHECK(urlFromJava(runtime, loader, "a.txt").starts_with("jar:file:"));
  loader->change = [](const Bytes& content) { return content.slice(0, 2); };
  CHECK(urlFromJava(runtime, loader, "a.txt").starts_with("classload:"));
  loader->change = [](const Bytes& content) { return Bytes::copyOf(content.text()); };
  CHECK(urlFromJava(runtime, loader, "a.txt").starts_with("classload:"));
}

TEST_CASE("a container's options choose the order for each path") {
  const CoreRuntime runtime;
  const std::vector<ClassBuilder> classes{ClassBuilder("api.A"), ClassBuilder("lib.B")};
  const UrlClassLoader::Options options{.delegationFor =
                                            [](std::string_view path) {
                                              return path == "api/A.class" ? Delegation::ParentFirst
                                                                           : Delegation::ChildFirst;
                                            },
                                        .jdkClassesFirst = true};
  const auto loader = std::make_shared<UrlClassLoader>("app", runtime.loaderOf(classes, "container"),
                                                       ClassPath{sourceOf(classes)}, options);
  CHECK(loader->loadClass("api.A").loader()->name() == "container");
  CHECK(loader->loadClass("lib.B").loader()->name() == "app");
}

TEST_CASE("Java code streams a web application's resource that is too large to read whole") {
  const TempFolder folder;
  boost::filesystem::resize_file(folder.write("WEB-INF/classes/huge", "text"), std::uintmax_t{3} << 30U);
  const Runtime runtime({.core = Core::Jdk});
  const auto webapp = TomcatTree::webappLoader("webapp", runtime.systemLoader(), folder.path());
  const Class resources = UrlClassLoader::create("guests", webapp, {guests()})->loadClass("guest.Resources");
  CHECK(resources.callStatic<std::string>("head", "huge", false) == "text");
}

}  // namespace classload::test
