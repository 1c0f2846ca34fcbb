#include <classload/testing/recorder.hpp>

#include <atomic>
#include <barrier>
#include <filesystem>
#include <random>

#include "api/fixtures.hpp"
#include "support/command.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

/// A source with a class and a resource for each of `names`. The resources read `owner`.
std::shared_ptr<MemorySource> holding(const Texts& names, const std::string& owner) {
  auto source = std::make_shared<MemorySource>(MemorySource::Files(), owner + ".jar");
  for (const std::string& name : names) {
    source->put(classFilePath(name), ClassBuilder(name).build());
    source->put(classFilePath(name) + ".txt", Bytes::copyOf(owner));
  }
  return source;
}

std::string definerOf(ClassLoader& loader, const std::string& name) {
  const std::optional<Class> found = loader.tryLoadClass(name);
  return found ? found->loader()->name() : "none";
}

Texts ownersOfResource(ClassLoader& loader, const std::string& name) {
  Texts owners;
  for (const Bytes& content : loader.getResources(classFilePath(name) + ".txt")) owners.emplace_back(content.text());
  return owners;
}

TEST_CASE("the built-in loaders form a chain, with one object each") {
  const Runtime runtime{{.core = Core::Jdk, .classPath = {"a.jar", "b.jar"}}};
  CHECK(runtime.systemLoader()->getParent() == runtime.platformLoader());
  CHECK(runtime.platformLoader()->getParent() == runtime.bootstrapLoader());
  CHECK_FALSE(runtime.bootstrapLoader()->getParent());
  CHECK(runtime.systemLoader()->locations() == Texts{"a.jar", "b.jar"});
  CHECK_THAT(runtime.bootstrapLoader()->locations().at(0), containsText(runtime.javaHome()));
}

TEST_CASE("a child-first loader prefers its own copies, but for the packages that go to its parent") {
  const CoreRuntime runtime;
  const Texts names{"lib.A", "api.B", "api.deep.C", "apix.D"};
  const auto parent = UrlClassLoader::create("parent", runtime.systemLoader(), {holding(names, "parent")});
  const auto own = holding(names, "child");
  own->put("api/Own.class", ClassBuilder("api.Own").build());
  own->put("java/lang/String.class", ClassBuilder("java.lang.String").build());
  const auto child = UrlClassLoader::create("child", parent, {own}, Delegation::ChildFirst, {"api"});

  CHECK(definerOf(*child, "lib.A") == "child");
  CHECK(definerOf(*child, "api.B") == "parent");
  CHECK(definerOf(*child, "api.deep.C") == "parent");
  CHECK(definerOf(*child, "apix.D") == "child");
  CHECK(definerOf(*child, "api.Own") == "child");
  CHECK(definerOf(*child, "java.lang.String") == "bootstrap");
  CHECK(ownersOfResource(*child, "lib.A") == Texts{"child", "parent"});
  CHECK(ownersOfResource(*child, "api.B") == Texts{"parent", "child"});
  CHECK(child->getResource("lib/A.class.txt").value_or(Bytes()).text() == "child");
  CHECK_FALSE(child->getResource("absent.txt"));
}

TEST_CASE("a filter shows the JDK and the chosen packages of its parent, and nothing else") {
  const Runtime runtime{{.core = Core::Jdk, .classPath = {holding({"api.Shown", "impl.Hidden", "impl.Both"}, "app")}}};
  const auto filter = FilterClassLoader::create("filter", runtime.systemLoader(), {"api"});
  const auto plugin = UrlClassLoader::create("plugin", filter, {holding({"impl.Both"}, "plugin")});
  runtime.systemLoader()->loadClass("impl.Hidden");

  CHECK(definerOf(*plugin, "api.Shown") == "app");
  CHECK(definerOf(*plugin, "impl.Both") == "plugin");
  CHECK(definerOf(*plugin, "javax.sql.DataSource") == "platform");
  CHECK(definerOf(*plugin, "javax.crypto.Cipher") == "bootstrap");
  CHECK(ownersOfResource(*plugin, "api.Shown") == Texts{"app"});
  CHECK(ownersOfResource(*plugin, "impl.Both") == Texts{"plugin"});
  CHECK_THROWS_WITH(plugin->loadClass("impl.Hidden"), containsText("does not show this package"));
}

TEST_CASE("random loader trees delegate as a simple model does") {
  std::mt19937 random(GENERATE(1U, 2U, 3U, 4U));
  struct Node {
    LoaderPtr loader;
    std::size_t parent = 0;
    Delegation delegation{};
    Texts names{};
  };
  const CoreRuntime runtime;
  const Texts names{"t.A", "t.B", "t.C", "t.D", "t.E", "t.F"};
  std::vector<Node> tree{{runtime.systemLoader()}};
  while (tree.size() < 30) {
    Node node{.parent = random() % tree.size(), .delegation = static_cast<Delegation>(random() % 3)};
    std::sample(names.begin(), names.end(), std::back_inserter(node.names), 2, random);
    const std::string name = std::to_string(tree.size());
    node.loader = UrlClassLoader::create(name, tree[node.parent].loader, {holding(node.names, name)}, node.delegation);
    tree.push_back(node);
  }
  const std::function<Texts(std::size_t, const std::string&)> copies = [&](std::size_t index, const std::string& name) {
    const Node& node = tree[index];
    Texts order = index == 0 || node.delegation == Delegation::Isolated ? Texts() : copies(node.parent, name);
    if (std::count(node.names.begin(), node.names.end(), name) != 0) {
      order.insert(node.delegation == Delegation::ChildFirst ? order.begin() : order.end(), node.loader->name());
    }
    return order;
  };
  for (int request = 0; request < 200; ++request) {
    const std::size_t asked = random() % tree.size();
    const std::string& name = names[random() % names.size()];
    const Texts expected = copies(asked, name);
    REQUIRE(definerOf(*tree[asked].loader, name) == (expected.empty() ? "none" : expected.front()));
    REQUIRE(ownersOfResource(*tree[asked].loader, name) == expected);
  }
}

/// Asks its peer before its parent.
class PeerLoader final : public UrlClassLoader {
 public:
  using UrlClassLoader::UrlClassLoader;
  std::weak_ptr<ClassLoader> peer;
  std::function<void(std::string_view)> onRequest = [](std::string_view /*name*/) {};

 private:
  std::optional<Class> lookupClass(std::string_view name) override {
    onRequest(name);
    if (!name.starts_with(peer.lock()->name() + ".")) return UrlClassLoader::lookupClass(name);
    return peer.lock()->loadClass(name);
  }
};

TEST_CASE("a loader's own delegation policy shows in events and in errors") {
  CoreRuntime runtime;
  const auto peer = UrlClassLoader::create("peer", runtime.systemLoader(), {holding({"peer.A"}, "peer")});
  const auto asker = std::make_shared<PeerLoader>("asker", runtime.systemLoader(), ClassPath());
  asker->peer = peer;
  const testing::Recorder recorder(runtime);
  const Class found = asker->loadClass("peer.A");
  CHECK(recorder.trace("peer.A").at(1) == "asker: delegated to peer");
  CHECK((asker->findLoadedClass("peer.A") == found));
  CHECK(runtime.registry().initiatingLoaders(found).size() == 2);
  CHECK_FALSE(runtime.registry().find("peer.A", *asker));
  CHECK_FALSE(asker->tryLoadClass("peer.Absent"));
  CHECK_THROWS_WITH(asker->loadClass("peer.Absent"), containsText("not in peer.jar"));
}

TEST_CASE("two loaders that need each other on two threads do not deadlock") {
  const CoreRuntime runtime;
  std::barrier bothHoldTheirLocks(2);
  std::vector<std::shared_ptr<PeerLoader>> pair;
  for (const auto& [own, other] : {std::pair<std::string, std::string>("a", "b"), {"b", "a"}}) {
    const auto source = sourceOf({ClassBuilder(own + ".Base"), ClassBuilder(own + ".Leaf").extends(other + ".Base")});
    pair.push_back(std::make_shared<PeerLoader>(own, runtime.systemLoader(), ClassPath{source}));
    pair.back()->onRequest = [&](std::string_view name) {
      if (name.ends_with("Leaf")) bothHoldTheirLocks.arrive_and_wait();
    };
  }
  pair[0]->peer = pair[1];
  pair[1]->peer = pair[0];
  inParallel(2, [&](std::size_t index) { pair[index]->loadClass(pair[index]->name() + ".Leaf"); });
  CHECK((pair[0]->loadClass("a.Leaf").superclass() == pair[1]->loadClass("b.Base")));
}

TEST_CASE("threads that race for a new loader's class get one class from one findClass") {
  CoreRuntime runtime;
  for (int round = 0; round < 50; ++round) {
    std::atomic<int> searches = 0;
    const auto loader = std::make_shared<ScriptedLoader>(
        "raced", runtime.loaderOf({}), [&](ScriptedLoader& self, std::string_view name) {
          ++searches;
          return self.defineClass(name, ClassBuilder("t.A").staticField("n", 1).build());
        });
    std::vector<Class> found(4);
    inParallel(found.size(), [&](std::size_t index) {
      if (index == 0) runtime.collect();
      found[index] = loader->loadClass("t.A");
      found[index].initialize();
    });
    REQUIRE(searches == 1);
    REQUIRE(std::count(found.begin(), found.end(), found[0]) == 4);
  }
}

TEST_CASE("defineClass refuses what Java's does") {
  const CoreRuntime runtime;
  const auto loader = std::make_shared<ScriptedLoader>("definer", runtime.systemLoader());
  const Class defined = loader->defineClass("", ClassBuilder("t.A").build(), "the vault");
  CHECK(defined.origin() == "the vault");
  loader->resolveClass(defined);
  CHECK(defined.state() == ClassState::Linked);
  CHECK(javaErrorOf([&] { loader->defineClass("t.A", ClassBuilder("t.A").build()); }) == "java.lang.LinkageError");
  CHECK_THROWS_AS(loader->defineClass("t.B", ClassBuilder("t.C").build()), NoClassDefFoundError);
  CHECK_THROWS_AS(loader->defineClass("t/B", ClassBuilder("t.B").build()), NoClassDefFoundError);
  CHECK_THROWS_AS(loader->defineClass("java.x.B", ClassBuilder("java.x.B").build()), SecurityException);
  CHECK_THROWS_AS(loader->defineClass("t.B", Bytes::copyOf("rubbish")), ClassFormatError);
}

TEST_CASE("a name that no class can have is a plain miss") {
  const CoreRuntime runtime;
  const auto loader = runtime.loaderOf({ClassBuilder("t.A")});
  loader->loadClass("t.A");
  const std::string name =
      GENERATE(as<std::string>(), "", "t/A", "t..A", ".", "[", "[V", "[Lt.A", "int", "\xFF", std::string(70000, 'x'));
  CHECK_FALSE(loader->tryLoadClass(name));
  CHECK_FALSE(loader->findLoadedClass(name));
  CHECK_THROWS_AS(loader->loadClass(name), ClassNotFoundException);
}

TEST_CASE("a loaded class is found again by its binary name alone, whatever its length and letters") {
  const CoreRuntime runtime;
  const std::string name = GENERATE(as<std::string>(), "a.b.c.Ab", "a.b.c.d.E", "com.example.deep.Plugin$1",
                                    "größe.über.Ä", "a-b.c0d.E-0", "p." + std::string(300, 'x'));
  const auto loader = runtime.loaderOf({ClassBuilder(name)});
  const Class first = loader->loadClass(name);
  CHECK((loader->loadClass(name) == first));
  std::string slashed = name;
  slashed[slashed.rfind('.')] = '/';
  CHECK_FALSE(loader->tryLoadClass(slashed));
}

TEST_CASE("a loader that answers wrongly harms nothing") {
  // With the usual limit, endless recursion is deeper than the 65,536 frames that ThreadSanitizer can follow.
  const Runtime runtime({.core = Core::BuiltIn, .limits = {.stackBytes = 128 << 10}});
  const CoreRuntime other;
  const auto loader = std::make_shared<ScriptedLoader>("wrong", runtime.systemLoader());
  SECTION("with a class of another name") {
    loader->find = [](ScriptedLoader& self, std::string_view /*name*/) { return self.loadClass("java.lang.String"); };
    CHECK_THROWS_AS(loader->loadClass("t.A"), ClassNotFoundException);
  }
  SECTION("with a class of another Runtime") {
    loader->find = [&](ScriptedLoader& /*self*/, std::string_view name) {
      return other.loaderOf({ClassBuilder("t.A")})->loadClass(name);
    };
    CHECK_THROWS_WITH(loader->loadClass("t.A"), containsText("another Runtime"));
  }
  SECTION("by asking itself for ever") {
    loader->find = [](ScriptedLoader& self, std::string_view name) { return self.loadClass(name); };
    CHECK(javaErrorOf([&] { loader->loadClass("t.A"); }) == "java.lang.StackOverflowError");
  }
  SECTION("with an exception of its own") {
    loader->find = [](ScriptedLoader& /*self*/, std::string_view /*name*/) -> Class {
      throw std::domain_error("mine");
    };
    CHECK_THROWS_AS(loader->tryLoadClass("t.A"), std::domain_error);
  }
  loader->find = [](ScriptedLoader& self, std::string_view name) {
    return self.defineClass(name, ClassBuilder("t.A").build());
  };
  CHECK(definerOf(*loader, "t.A") == "wrong");
}

TEST_CASE("a misused loader throws Error") {
  std::optional<CoreRuntime> runtime(std::in_place);
  CHECK_THROWS_WITH(UrlClassLoader::create("orphan", nullptr, {}), containsText("null parent"));
  {
    UrlClassLoader onStack("stack", runtime->systemLoader(), {});
    CHECK(onStack.getParent() == runtime->systemLoader());
    CHECK_THROWS_WITH(onStack.loadClass("java.lang.Object"), containsText("shared_ptr"));
  }
  const auto used = runtime->loaderOf({}, "used");
  const auto unused = runtime->loaderOf({}, "unused");
  used->loadClass("java.lang.Object");
  const ClassRegistry registry = runtime->registry();
  runtime.reset();
  for (const auto& loader : {used, unused}) {
    CHECK_THROWS_AS(loader->loadClass("java.lang.Object"), RuntimeClosed);
    CHECK_THROWS_AS(loader->getParent(), RuntimeClosed);
    CHECK_NOTHROW(loader->close());
  }
  CHECK(used->name() == "used");
  CHECK_THROWS_AS(registry.size(), RuntimeClosed);
}

TEST_CASE("a closed loader lets go of its sources, and its classes go on working") {
  const CoreRuntime runtime;
  auto source = sourceOf({ClassBuilder("t.A").staticField("n", 1), ClassBuilder("t.B")});
  const std::weak_ptr<ByteSource> watch = source;
  const auto loader = UrlClassLoader::create("closing", runtime.systemLoader(), {std::move(source)});
  const bool isUsed = GENERATE(false, true);
  if (isUsed) loader->loadClass("t.A").link();
  loader->close();
  CHECK(watch.expired());
  CHECK_FALSE(loader->tryLoadClass("t.B"));
  if (isUsed) CHECK(loader->loadClass("t.A").getStatic<int>("n") == 1);
}

TEST_CASE("loaders in Java and in C++ may be each other's parents") {
  GuestRuntime runtime;
  const Class loaders = runtime.guest("Loaders");
  std::weak_ptr<ClassLoader> watch;
  {
    const Object object = loaders.newInstance(runtime.loader, ClassBuilder("t.FromJava").build());
    const auto inJava = object.as<LoaderPtr>();
    const auto child =
        UrlClassLoader::create("child", inJava, {sourceOf({ClassBuilder("t.Leaf").extends("t.FromJava")})});
    CHECK(child->loadClass("t.Leaf").superclass().value_or(Class()).loader() == inJava);
    CHECK(inJava->getParent() == runtime.loader);
    CHECK(definerOf(*child, "guest.Values") == "guests");
    CHECK(loaders.callStatic<std::string>("tryToLoad", child, "t.FromJava") == "in-java");
    CHECK((runtime.guest("Values").callStatic<Object>("same", inJava) == object));
    CHECK_THROWS_WITH(inJava->loadClass("t.Absent"), containsText("no t.Absent here"));
    watch = inJava;
  }
  runtime.collect();
  CHECK(runtime.whyAlive(watch).empty());
  CHECK(watch.expired());
}

TEST_CASE("Java code reads the resources of the host's loaders through their URLs") {
  const GuestRuntime runtime;
  const TempFolder folder;
  folder.write("on-disk.txt", "disk");
  const auto loader =
      UrlClassLoader::create("files", runtime.systemLoader(), {folder.path(), holding({"A"}, "memory")});
  const Class loaders = runtime.guest("Loaders");
  CHECK(loaders.callStatic<std::string>("resource", loader, "on-disk.txt") == "file disk");
  CHECK(loaders.callStatic<std::string>("resource", loader, "A.class.txt").ends_with(" memory"));
}

TEST_CASE("Java code lists a resource without its being read") {
  const GuestRuntime runtime;
  const TempFolder folder;
  // It is too large to read, and takes no room on the disk.
  std::filesystem::resize_file(folder.write("huge.bin", ""), std::uintmax_t{2} << 30U);
  const auto loader = UrlClassLoader::create("files", runtime.systemLoader(), {folder.path()});
  CHECK(runtime.guest("Loaders").callStatic<int>("count", loader, "huge.bin") == 1);
  CHECK_THROWS_WITH(loader->getResource("huge.bin"), containsText("over the limit"));
}

TEST_CASE("a broken source is a SourceError to the host, and the cause of a miss to Java code") {
  const GuestRuntime runtime;
  const auto source = std::make_shared<testing::FaultySource>(holding({"t.A"}, "broken"));
  source->failOn("t/A.class", "the disk is on fire");
  const auto broken = UrlClassLoader::create("broken", runtime.systemLoader(), {source});
  const auto child = UrlClassLoader::create("child", broken, {holding({"t.A"}, "child")});
  CHECK_THROWS_AS(child->tryLoadClass("t.A"), SourceError);
  CHECK_THAT(runtime.guest("Loaders").callStatic<std::string>("tryToLoad", child, "t.A"),
             containsText("ClassNotFoundException: t.A because") && containsText("the disk is on fire"));
  source->repair();
  CHECK(definerOf(*child, "t.A") == "broken");
}

TEST_CASE("the classes of a Spring Boot jar and of a multi-release jar are listed under their own names") {
  const TempFolder folder;
  folder.write("jar/META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMulti-Release: true\n");
  for (const char* path : {"t/Launcher.class", "BOOT-INF/classes/t/App.class", "META-INF/versions/9/t/Later.class"}) {
    folder.write(std::string("jar/") + path, "");
  }
  REQUIRE(runCommand({{"zip", "-qr", "../boot.jar", "."}, folder.path("jar")}).status == 0);
  const Runtime runtime{{.core = Core::Jdk, .classPath = {folder.path("boot.jar")}}};
  CHECK(listClasses(*runtime.systemLoader()) == Texts{"t.Launcher", "t.App"});
}

TEST_CASE("preload gives each class of a path its verdict") {
  const CoreRuntime runtime;
  const auto first = sourceOf({ClassBuilder("t.Good").staticField("n", 1), ClassBuilder("t.Orphan").extends("t.Absent"),
                               ClassBuilder("t.Unsound").staticMethod("f", "()I", "aconst_null, ireturn"),
                               ClassBuilder("t.Unreadable")});
  for (const char* ignored : {"META-INF/versions/9/t/X.class", "module-info.class", "t/notes.txt"})
    first->put(ignored, Bytes());
  const auto faulty = std::make_shared<testing::FaultySource>(first);
  faulty->failOn("t/Unreadable.class");
  const auto loader =
      UrlClassLoader::create("checked", runtime.systemLoader(), {faulty, sourceOf({ClassBuilder("t.Good")})});

  std::size_t progress = 0;
  Texts lines;
  const unsigned jobs = GENERATE(1U, 3U);
  for (const Verdict& verdict : preload(
           *loader, {.jobs = jobs, .onProgress = [&](std::size_t done, std::size_t /*total*/) { progress = done; }})) {
    lines.push_back(verdict.className + " " + (verdict.error ? verdict.error->javaType() : "ok"));
  }
  CHECK(lines == Texts{"t.Good ok", "t.Orphan java.lang.NoClassDefFoundError", "t.Unreadable java.io.IOException",
                       "t.Unsound java.lang.VerifyError"});
  CHECK(progress == 4);
  CHECK(loader->loadClass("t.Good").state() == ClassState::Linked);
  CHECK_FALSE(preload(*loader, {"t.Unsound"}, {.upTo = ClassState::Loaded}).at(0).error);
  CHECK_THROWS_AS(
      preload(*loader, {.jobs = jobs, .onProgress = [](std::size_t, std::size_t) { throw std::domain_error("stop"); }}),
      std::domain_error);
  CHECK_THROWS_AS(listClasses(*runtime.platformLoader()), Error);
}

}  // namespace
}  // namespace classload::test
