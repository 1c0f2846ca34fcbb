#include <classload/crypto.hpp>

#include <filesystem>

#include "jars.hpp"
#include "support/runnable_jdks.hpp"

namespace classload::test {
namespace {

std::string fileUrlOf(const std::string& path) { return "file:" + std::filesystem::canonical(path).string(); }

/// Reads its classes as resources, as a loader that instruments them does.
class ResourceDefiner final : public UrlClassLoader {
 public:
  using UrlClassLoader::UrlClassLoader;

 private:
  std::optional<Class> findClass(std::string_view name) override {
    if (name == "p.B") return UrlClassLoader::findClass(name);
    const std::optional<Bytes> file = findResource(classFilePath(name));
    if (!file) return std::nullopt;
    return name == "q.C" ? defineClass(name, rewritten(*file), CodeSource::of(*file)) : defineClass(name, *file);
  }
};

/// Defines each class with a function of the test's.
class DefiningLoader final : public UrlClassLoader {
 public:
  using Script = std::function<Class(DefiningLoader&, std::string_view name)>;

  DefiningLoader(LoaderPtr parent, const ClassPath& path, Script script)
      : UrlClassLoader("scripted", std::move(parent), path), script_(std::move(script)) {}
  using UrlClassLoader::defineClass;
  using UrlClassLoader::findResource;

 private:
  std::optional<Class> findClass(std::string_view name) override { return script_(*this, name); }

  Script script_;
};

/// An archive of the host's own.
class OwnArchive final : public ByteSource {
 public:
  std::optional<Bytes> read(std::string_view path) const override {
    if (path == "meta-inf/manifest.mf") return Bytes::copyOf("Implementation-Version: 7\n");
    return std::nullopt;
  }
  std::string location() const override { return "own"; }
  std::optional<Names> list() const override { return Names{"meta-inf/manifest.mf"}; }
  bool isArchive() const override { return true; }
};

constexpr const char* kOtherSigners =
    "'s signer information does not match signer information of other classes in the same package";

}  // namespace

TEST_CASE("a subclass that reads a jar gives its classes the jar's version, URL and signers") {
  Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks()))});
  std::size_t initialized = 0;
  const Subscription counting =
      runtime.subscribe([&](const Event& event) { initialized += event.kind == EventKind::Initialized; });
  LoaderPtr vault = vaultOf(runtime, {std::make_shared<JarSource>(signedJar())});
  vault->loadClass("p.A").link();
  CHECK(initialized == 0);
  CHECK(seenInJava(vault->loadClass("p.A")) == "1.2, " + fileUrlOf(signedJar()) + ", CN=Maker");
  CHECK(initialized > 0);

  const std::weak_ptr<ClassLoader> watched = std::exchange(vault, nullptr);
  runtime.collect();
  CHECK(watched.expired());
}

TEST_CASE("each of the library's sources tells where a class came from") {
  const TempFolder folder;
  const auto jar = std::make_shared<JarSource>(signedJar());
  const std::string whole = "1.2, " + fileUrlOf(signedJar()) + ", CN=Maker";
  Runtime runtime;
  const auto seenFrom = [&](std::shared_ptr<const ByteSource> source) {
    return seenInJava(vaultOf(runtime, {std::move(source)})->loadClass("p.A"));
  };
  const auto rewrite = [](std::string_view /*path*/, const Bytes& file) { return rewritten(file); };
  const auto transformed = std::make_shared<TransformingSource>(jar, rewrite);
  CHECK(seenFrom(transformed) == whole);
  CHECK(seenFrom(crypto::verify(jar)) == whole);
  CHECK(seenFrom(crypto::verify(transformed)) == whole);
  CHECK(seenFrom(std::make_shared<GeneratingSource>([&](std::string_view path) { return jar->read(path); })) == whole);
  CHECK(seenFrom(jarInMemory("a.jar", "Implementation-Version: 3\n", {"p.A"})) == "3, null, unsigned");
  CHECK(seenFrom(jarInMemory("a.jar", "not a manifest\n", {"p.A"})) == "null, null, unsigned");
  CHECK(seenFrom(jarInMemory("http://me:secret@127.0.0.1/a.jar", "", {"p.A"})) ==
        "null, http://127.0.0.1/a.jar, unsigned");
  CHECK(seenFrom(sourceOf({ClassBuilder("p.A")})) == "null, null, unsigned");

  folder.write("p/A.class", ClassBuilder("p.A").build().span());
  CHECK(seenFrom(std::make_shared<DirectorySource>(folder.path())) ==
        "null, " + fileUrlOf(folder.path()) + "/, unsigned");

  const crypto::Key key(std::array<std::uint8_t, crypto::Key::kSize>{1});
  const std::string secret = folder.path("secret.jar");
  crypto::encrypt(*jar, secret, key);
  CHECK(seenFrom(crypto::decrypt(std::make_shared<JarSource>(secret), key)) ==
        "1.2, " + fileUrlOf(secret) + ", CN=Maker");
}

TEST_CASE("a class that is read as a resource has the code source of the class path") {
  const bool hasHook = GENERATE(false, true);
  const ClassPath path = hasHook ? ClassPath{signedJar()}.with(crypto::signatures()) : ClassPath{signedJar()};
  Runtime runtime;
  const auto loader = std::make_shared<ResourceDefiner>("definer", runtime.platformLoader(), path);
  for (const char* name : {"p.A", "p.B", "q.C"}) {
    CHECK(seenInJava(loader->loadClass(name)) == "1.2, " + fileUrlOf(signedJar()) + ", CN=Maker");
    CHECK(loader->loadClass(name).origin() == signedJar());
  }
  const LoaderPtr stock = UrlClassLoader::create("stock", runtime.platformLoader(), path);
  CHECK(CodeSource::of(stock->getResource("p/A.class").value()).signers.size() == 1);
}

TEST_CASE("a class that a subclass has read and changed keeps its code source") {
  const auto jar = std::make_shared<JarSource>(signedJar());
  const auto verified = crypto::verify(jar);
  using Read = std::function<std::optional<Bytes>(DefiningLoader&, const std::string&)>;
  const std::vector<Read> ways{[&](auto& /*self*/, const auto& path) { return jar->read(path); },
                               [&](auto& /*self*/, const auto& path) { return verified->read(path); },
                               [](auto& self, const auto& path) { return self.findResource(path); },
                               [](auto& self, const auto& path) { return self.getResource(path); }};
  Runtime runtime;
  for (const Read& read : ways) {
    for (const std::string_view changed : {"p.A", "p.B"}) {
      const auto rewriteOne = [&](DefiningLoader& self, std::string_view name) {
        const Bytes file = read(self, classFilePath(name)).value();
        return self.defineClass(name == "p.A" ? name : "", name == changed ? rewritten(file) : file);
      };
      const auto loader =
          std::make_shared<DefiningLoader>(runtime.platformLoader(), ClassPath{signedJar()}, rewriteOne);
      for (const char* name : {"p.A", "p.B"}) {
        CHECK(seenInJava(loader->loadClass(name)) == "1.2, " + fileUrlOf(signedJar()) + ", CN=Maker");
      }
    }
  }
}

TEST_CASE("new bytes get no code source from a file that is not their one original") {
  const JarSource jar(signedJar());
  const auto other = jarInMemory("other.jar", "", {"p.A"});
  const Bytes made = ClassBuilder("p.A").build();
  Runtime runtime;
  const auto seenAfter = [&](DefiningLoader::Script script) {
    return seenInJava(
        std::make_shared<DefiningLoader>(runtime.platformLoader(), ClassPath(), std::move(script))->loadClass("p.A"));
  };
  const std::string nothing = "null, null, unsigned";
  CHECK(seenAfter([&](DefiningLoader& self, std::string_view name) {
          REQUIRE(jar.read("p/B.class"));
          return self.defineClass(name, made);
        }) == nothing);
  CHECK(seenAfter([&](DefiningLoader& self, std::string_view name) {
          REQUIRE((other->read("p/A.class") && jar.read("p/A.class")));
          return self.defineClass(name, made);
        }) == nothing);
  CHECK(seenAfter([&](DefiningLoader& self, std::string_view name) {
          REQUIRE(jar.read("p/A.class"));
          return self.defineClass(name, made, CodeSource());
        }) == nothing);
  CHECK(seenAfter([&](DefiningLoader& self, std::string_view name) {
          REQUIRE(jar.read("p/A.class"));
          CHECK(seenInJava(self.defineClass("", ClassBuilder("q.Helper").build())) == nothing);
          return self.defineClass(name, made, CodeSource());
        }) == nothing);
}

TEST_CASE("only the very bytes that a source gave have its code source") {
  const Bytes file = JarSource(signedJar()).read("p/A.class").value();
  const CodeSource source = CodeSource::of(file);
  CHECK(source.location == signedJar());
  CHECK(source.manifest == JarSource(signedJar()).read("META-INF/MANIFEST.MF"));
  CHECK(source.signers.at(0).certificates.size() == 1);
  CHECK(CodeSource::of(file.slice(0, file.size())).signers == source.signers);
  for (const Bytes& other : {rewritten(file), file.slice(0, file.size() - 1), Bytes()}) {
    CHECK(CodeSource::of(other).location.empty());
    CHECK(CodeSource::of(other).signers.empty());
  }
}

TEST_CASE("a host can state a code source") {
  Runtime runtime;
  const auto loader = vaultOf(runtime, {});
  CodeSource source = CodeSource::of(OwnArchive());
  source.url = "file:/opt/own.jar";
  source.signers = CodeSource::of(JarSource(signedJar()).read("p/A.class").value()).signers;
  using std::chrono::milliseconds;
  source.signers[0].timestamp = {std::chrono::sys_time<milliseconds>(milliseconds(1'700'000'000'123)),
                                 source.signers[0].certificates};
  const Class type = loader->defineClass("p.A", ClassBuilder("p.A").build(), source);
  CHECK(type.origin() == "own");
  CHECK(seenInJava(type) == "7, file:/opt/own.jar, CN=Maker");
  const auto domain = type.newInstance().call<Object>("getClass").call<Object>("getProtectionDomain");
  const auto signer = domain.call<Object>("getCodeSource").call<std::vector<Object>>("getCodeSigners").at(0);
  CHECK(signer.call<Object>("getTimestamp").call<Object>("getTimestamp").call<std::int64_t>("getTime") ==
        1'700'000'000'123);
}

TEST_CASE("braces that could be an origin or a code source are an origin") {
  const SmallWorld world;
  const auto loader = vaultOf(world.runtime, {});
  CHECK(loader->defineClass("p.A", JarSource(signedJar()).read("p/A.class").value(), {}).origin() == signedJar());
  CHECK(loader->defineClass("q.A", ClassBuilder("q.A").build(), {"a.jar"}).origin() == "a.jar");
  CHECK(loader->defineClass("q.B", ClassBuilder("q.B").build(), {.location = "b.jar"}).origin() == "b.jar");
}

TEST_CASE("a malformed code source is refused, and settles nothing") {
  const SmallWorld world;
  const auto loader = vaultOf(world.runtime, {});
  const auto define = [&](const CodeSource& source) {
    loader->defineClass("p.A", ClassBuilder("p.A").build(), source);
  };
  CodeSigner signer = CodeSource::of(JarSource(signedJar()).read("p/A.class").value()).signers.at(0);
  CHECK_THROWS_WITH(define({.url = "/opt/a.jar"}), containsText("must start with a scheme"));
  CHECK_THROWS_WITH(define({.location = "a.jar", .manifest = Bytes::copyOf("odd\n")}),
                    containsText("the manifest of a.jar is malformed at line 1"));
  CHECK_THROWS_WITH(define({.signers = {CodeSigner()}}), "a signer of a CodeSource has no certificate");
  signer.timestamp = {.certificates = {Bytes::copyOf("-----BEGIN CERTIFICATE-----")}};
  CHECK_THROWS_WITH(define({.signers = {signer}}),
                    containsText("a timestamp of a CodeSource has a certificate that is not X.509"));
  CHECK_NOTHROW(define({}));
}

TEST_CASE("signed and unsigned classes do not share a package of a subclass") {
  const SmallWorld world;
  const auto loader = vaultOf(world.runtime, {std::make_shared<JarSource>(signedJar())});
  const auto define = [&](const std::string& given, const std::string& name) {
    return outcomeOf([&] { loader->defineClass(given, ClassBuilder(name).build()); });
  };
  loader->loadClass("p.A");
  CHECK(define("p.X", "p.X") == std::string("SecurityException: class \"p.X\"") + kOtherSigners);
  CHECK(define("", "p.X") == std::string("SecurityException: class \"p.X\"") + kOtherSigners);
  CHECK_FALSE(loader->findLoadedClass("p.X"));
  CHECK(loader->tryLoadClass("p.B"));

  CHECK(define("q.X", "q.X") == "ok");
  CHECK(outcomeOf([&] { loader->loadClass("q.C"); }) ==
        std::string("SecurityException: class \"q.C\"") + kOtherSigners);
}

TEST_CASE("an unsigned class cannot enter a package by extending its first signed class") {
  const SmallWorld world;
  const auto loader = vaultOf(world.runtime, {std::make_shared<JarSource>(signedJar())});
  CHECK_THROWS_AS(loader->defineClass("p.X", ClassBuilder("p.X").extends("p.A").build()), SecurityException);
  CHECK_FALSE(loader->findLoadedClass("p.X"));
}

TEST_CASE("a subclass is held to seals as a class path is") {
  const SmallWorld world;
  const auto sealed =
      jarInMemory("sealed.jar", "Sealed: true\n\nName: open/\nSealed: false\n", {"p.A", "p.B", "q.A", "open.A"});
  const auto other = jarInMemory("other.jar", "", {"p.X", "q.X", "open.X"});
  const LoaderPtr loader = GENERATE(false, true) ? LoaderPtr(vaultOf(world.runtime, {sealed, other}))
                                                 : UrlClassLoader::create("stock", world.app, {sealed, other});
  const auto load = [&](const char* name) { return outcomeOf([&] { loader->loadClass(name); }); };
  for (const char* name : {"p.A", "p.B", "q.X", "open.A", "open.X"}) CHECK(load(name) == "ok");
  CHECK(load("p.X") == "SecurityException: sealing violation: package p is sealed");
  CHECK(load("q.A") == "SecurityException: sealing violation: can't seal package q: already loaded");
}

TEST_CASE("a seal goes by a class's source, whatever its origin is called") {
  const SmallWorld world;
  const auto sealed = jarInMemory("sealed.jar", "Sealed: true\n", {"p.A", "p.B", "p.C"});
  const auto loader = vaultOf(world.runtime, {});
  const auto define = [&](const Bytes& file, const char* origin) {
    return outcomeOf([&] { loader->defineClass("", file, origin); });
  };
  const std::string violation = "SecurityException: sealing violation: package p is sealed";
  CHECK(define(sealed->read("p/A.class").value(), "first") == "ok");
  CHECK(define(sealed->read("p/B.class").value(), "second") == "ok");
  CHECK(define(rewritten(sealed->read("p/C.class").value()), "sealed.jar") == "ok");
  CHECK(define(ClassBuilder("p.Generated").build(), "") == "ok");
  CHECK(define(ClassBuilder("p.X").build(), "elsewhere") == violation);
  CHECK(define(jarInMemory("other.jar", "", {"p.X"})->read("p/X.class").value(), "first") == violation);
}

}  // namespace classload::test
