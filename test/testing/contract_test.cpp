#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

#include <atomic>
#include <thread>

#include "support/catch.hpp"

namespace classload::testing {
namespace {

using test::containsText;
using Sentences = std::vector<std::string>;
using Source = std::shared_ptr<const ByteSource>;

class SoundLoader : public ClassLoader {
 public:
  SoundLoader(std::shared_ptr<ClassLoader> parent, Source classes)
      : ClassLoader("tried", std::move(parent)), classes_(std::move(classes)) {}

 protected:
  std::optional<Class> findClass(std::string_view name) override {
    const std::optional<Bytes> bytes = classes_->read(classFilePath(name));
    return bytes ? std::optional(defineClass(name, *bytes)) : std::nullopt;
  }

  Source classes_;
};

struct FindsNothing : SoundLoader {
  using SoundLoader::SoundLoader;
  std::optional<Class> findClass(std::string_view /*name*/) override { return std::nullopt; }
};

struct MakesALoaderForEachRequest : SoundLoader {
  using SoundLoader::SoundLoader;
  std::optional<Class> findClass(std::string_view name) override {
    return std::make_shared<SoundLoader>(getParent(), classes_)->tryLoadClass(name);
  }
};

struct SharesStateBetweenRequests : SoundLoader {
  using SoundLoader::SoundLoader;
  std::optional<Class> findClass(std::string_view name) override {
    const int mine = ++request;
    const std::optional<Bytes> bytes = classes_->read(classFilePath(name));
    if (!bytes || request != mine) return std::nullopt;
    return defineClass(name, *bytes);
  }
  std::atomic<int> request{0};
};

struct ShadowsJava : SoundLoader {
  using SoundLoader::SoundLoader;
  std::optional<Class> lookupClass(std::string_view name) override {
    const std::optional<Class> own = findClass(name);
    return own ? own : getParent()->tryLoadClass(name);
  }
};

struct ThrowsOnAMiss : SoundLoader {
  using SoundLoader::SoundLoader;
  std::optional<Class> findClass(std::string_view name) override {
    return defineClass(name, classes_->read(classFilePath(name)).value());
  }
};

struct HasEveryResource : SoundLoader {
  using SoundLoader::SoundLoader;
  std::optional<Bytes> findResource(std::string_view path) override { return classes_->read(path).value_or(Bytes()); }
};

struct KeepsAHandle : SoundLoader {
  using SoundLoader::SoundLoader;
  std::optional<Class> findClass(std::string_view name) override {
    std::optional<Class> found = SoundLoader::findClass(name);
    if (name == "InNoPackage") kept = found;
    return found;
  }
  std::optional<Class> kept;
};

template <class Loader>
Sentences brokenBy() {
  return checkLoaderContract(
      {.make = [](auto parent, auto classes) { return std::make_shared<Loader>(parent, classes); }});
}

std::string theOnly(const Sentences& sentences) {
  CAPTURE(sentences);
  REQUIRE(sentences.size() == 1);
  return sentences[0];
}

TEST_CASE("sound loaders keep the contract") {
  CHECK(brokenBy<SoundLoader>() == Sentences{});
  for (const Delegation delegation : {Delegation::ParentFirst, Delegation::ChildFirst, Delegation::Isolated}) {
    const auto make = [&](auto parent, auto classes) {
      return UrlClassLoader::create("url", parent, {classes}, delegation);
    };
    CHECK(checkLoaderContract({.make = make}) == Sentences{});
  }
}

TEST_CASE("the contract takes a loader that has classes of its own") {
  const auto make = [](auto parent, auto) {
    return std::make_shared<SoundLoader>(parent, sourceOf({ClassBuilder("a.B")}));
  };
  CHECK(checkLoaderContract({.make = make, .classNames = {"a.B"}}) == Sentences{});
}

TEST_CASE("the contract names the rule that each faulty loader breaks") {
  CHECK_THAT(theOnly(brokenBy<FindsNothing>()), containsText("must find its classes"));
  CHECK_THAT(brokenBy<MakesALoaderForEachRequest>().at(0), containsText("asked twice: it gave two classes for"));
  CHECK_THAT(theOnly(brokenBy<SharesStateBetweenRequests>()), containsText("many threads"));
  CHECK_THAT(theOnly(brokenBy<ShadowsJava>()), containsText("leave java.* to the JDK"));
  CHECK_THAT(theOnly(brokenBy<ThrowsOnAMiss>()), containsText("miss cleanly") && containsText("no.such.Class"));
  CHECK_THAT(theOnly(brokenBy<HasEveryResource>()), containsText("miss cleanly") && containsText("resource"));
  CHECK_THAT(theOnly(brokenBy<KeepsAHandle>()), containsText("must unload") && containsText("handle held by the host"));
}

std::optional<Bytes> twoFiles(std::string_view path) {
  return path == "a/1" || path == "a/2" ? std::optional(Bytes::copyOf(path)) : std::nullopt;
}

Sentences brokenByReading(GeneratingSource::Generate read, std::string location = "tried") {
  return checkSourceContract(GeneratingSource(std::move(read), std::move(location)), {"a/1", "a/2"});
}

TEST_CASE("sound sources keep the contract") {
  CHECK(brokenByReading(twoFiles) == Sentences{});
  CHECK(checkSourceContract(*sourceOf({ClassBuilder("a.B")})) == Sentences{});
  CHECK(checkSourceContract(JarSource("/usr/share/java/commons-codec.jar")) == Sentences{});
}

TEST_CASE("the contract names the rule that each faulty source breaks") {
  CHECK_THAT(theOnly(brokenByReading(twoFiles, "")), containsText("say where it is"));
  CHECK_THAT(theOnly(checkSourceContract(MemorySource())), containsText("it lists none"));

  const auto throwsOnAMiss = [](std::string_view path) { return twoFiles(path).value(); };
  CHECK_THAT(theOnly(brokenByReading(throwsOnAMiss)), containsText("miss cleanly"));

  const auto stopsAtNul = [](std::string_view path) { return twoFiles(path.substr(0, path.find('\0'))); };
  CHECK_THAT(theOnly(brokenByReading(stopsAtNul)), containsText("it has a file at \"a/1"));

  std::atomic<int> reads{0};
  const auto changes = [&](std::string_view path) { return ++reads > 2 ? std::nullopt : twoFiles(path); };
  CHECK_THAT(brokenByReading(changes).at(0), containsText("asked twice"));

  const auto needsItsOwnThread = [home = std::this_thread::get_id()](std::string_view path) {
    if (std::this_thread::get_id() != home) throw SourceError("wrong thread");
    return twoFiles(path);
  };
  CHECK_THAT(theOnly(brokenByReading(needsItsOwnThread)), containsText("many threads") && containsText("wrong thread"));

  const auto reusesItsBuffer = [](std::string_view path) -> std::optional<Bytes> {
    thread_local std::uint8_t buffer = 0;
    if (!twoFiles(path)) return std::nullopt;
    buffer = path.back();
    return Bytes(nullptr, {&buffer, 1});
  };
  CHECK_THAT(theOnly(brokenByReading(reusesItsBuffer)), containsText("must not change bytes"));
}

}  // namespace
}  // namespace classload::testing
