// A class that is linked ahead of use keeps only its deflated file. Nothing but memory may show it.
#include <classload/preload.hpp>

#include <random>

#include "fixtures.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

namespace access = testing::access;

/// A jar in which each class has `padding` bytes more that deflate well, as a real one has.
std::string paddedJarOf(std::vector<ClassBuilder> classes, std::size_t padding = 1000) {
  std::vector<ZipEntry> entries;
  entries.reserve(classes.size());
  for (ClassBuilder& type : classes) {
    type.attribute("Padding", std::vector<std::uint8_t>(padding));
    entries.push_back({classFilePath(type.name()), std::string(type.build().text())});
  }
  return zipOf(entries);
}

std::shared_ptr<UrlClassLoader> loaderOfJar(const Runtime& runtime, const std::string& jar) {
  return UrlClassLoader::create("plugin", runtime.systemLoader(),
                                {std::make_shared<JarSource>(Bytes::copyOf(jar), "plugin.jar")});
}

/// p.C0, p.C1 and so on, whose static `number` returns theirs.
std::vector<ClassBuilder> numberedClasses(int count) {
  std::vector<ClassBuilder> classes;
  classes.reserve(count);
  for (int number = 0; number < count; ++number) {
    classes.push_back(ClassBuilder("p.C" + std::to_string(number)).methodReturning("number", number, access::kStatic));
  }
  return classes;
}

}  // namespace

TEST_CASE("a preloaded class runs after its jar has been overwritten and closed") {
  const auto versionOf = [](int number) {
    return paddedJarOf({ClassBuilder("p.A")
                            .constant("LONG", std::int64_t{number})
                            .constant("TEXT", std::string("text"))
                            .methodReturning("run", number, access::kStatic)});
  };
  const TempFolder folder;
  const CoreRuntime runtime;
  const auto loader = UrlClassLoader::create("plugin", runtime.systemLoader(), {folder.write("a.jar", versionOf(1))});
  const ClassState upTo = GENERATE(ClassState::Loaded, ClassState::Linked);
  REQUIRE_FALSE(preload(*loader, {.upTo = upTo}).at(0).error);
  folder.write("a.jar", versionOf(2));
  loader->close();

  const Class type = loader->loadClass("p.A");
  CHECK(type.state() == upTo);
  CHECK(type.callStatic<int>("run") == 1);
  CHECK(type.getStatic<std::int64_t>("LONG") == 1);
  CHECK(type.getStatic<std::string>("TEXT") == "text");
}

TEST_CASE("a superclass that was linked ahead still binds its subclasses") {
  const CoreRuntime runtime;
  const auto loader = loaderOfJar(runtime, paddedJarOf({
                                               ClassBuilder("p.Base")
                                                   .field("kept", "I", access::kProtected)
                                                   .methodReturning("last", 1, access::kPublic | access::kFinal),
                                               ClassBuilder("p.Sealed").version(61).permits("p.Invited"),
                                               ClassBuilder("p.Invited").extends("p.Sealed"),
                                               ClassBuilder("p.Uninvited").extends("p.Sealed"),
                                               ClassBuilder("q.Overrider").extends("p.Base").methodReturning("last", 2),
                                               ClassBuilder("q.Prier").extends("p.Base").staticMethod(
                                                   "pry", "(Lp/Base;)I", "aload_0, getfield p.Base.kept I, ireturn"),
                                           }));
  const auto errorInLinking = [&](const char* name) { return javaErrorOf([&] { loader->loadClass(name).link(); }); };
  for (const char* name : {"p.Base", "p.Sealed", "p.Invited"}) CHECK(errorInLinking(name) == "nothing");
  CHECK(errorInLinking("p.Uninvited") == "java.lang.IncompatibleClassChangeError");
  CHECK(errorInLinking("q.Overrider") == "java.lang.IncompatibleClassChangeError");
  for (int attempt = 0; attempt < 2; ++attempt) CHECK(errorInLinking("q.Prier") == "java.lang.VerifyError");
}

TEST_CASE("a class that a hook has changed stays changed after it is linked ahead") {
  const auto answering = [](int number) { return ClassBuilder("p.A").methodReturning("run", number, access::kStatic); };
  const SourceHook hook{.wrap = [&](std::shared_ptr<const ByteSource> jar) {
    return std::make_shared<TransformingSource>(
        std::move(jar), [&](std::string_view /*path*/, const Bytes& /*content*/) { return answering(2).build(); });
  }};
  const TempFolder folder;
  const CoreRuntime runtime;
  const ClassPath path{folder.write("a.jar", paddedJarOf({answering(1)}))};
  const Class type = UrlClassLoader::create("plugin", runtime.systemLoader(), path.with(hook))->loadClass("p.A");
  type.link();
  CHECK(type.callStatic<int>("run") == 2);
}

TEST_CASE("threads may link a class ahead while others start to use it") {
  constexpr int kClasses = 500;
  const CoreRuntime runtime;
  const auto loader = loaderOfJar(runtime, paddedJarOf(numberedClasses(kClasses), 10'000));
  std::atomic<int> rightAnswers = 0;
  inParallel(4, [&](std::size_t thread) {
    for (int number = 0; number < kClasses; ++number) {
      const Class type = loader->loadClass("p.C" + std::to_string(number));
      if (thread != 0) type.link();
      if (thread < 2 && type.callStatic<int>("number") == number) ++rightAnswers;
    }
  });
  CHECK(rightAnswers == 2 * kClasses);
}

TEST_CASE("any number of threads preload each class once") {
  const int count = GENERATE(0, 1, 2, 5, 300);
  const unsigned jobs = GENERATE(2U, 7U);
  const CoreRuntime runtime;
  const auto loader = loaderOfJar(runtime, paddedJarOf(numberedClasses(count)));
  int steps = 0;
  const std::vector<Verdict> verdicts =
      preload(*loader, {.jobs = jobs, .onProgress = [&](std::size_t /*done*/, std::size_t /*total*/) { ++steps; }});
  CHECK(steps == count);
  for (int number = 0; number < count; ++number) {
    REQUIRE(verdicts.at(number).className == "p.C" + std::to_string(number));
  }
}

TEST_CASE("preloaded classes take less memory than their files") {
  constexpr int kClasses = 200;
  constexpr std::size_t kPadding = 50'000;
  const CoreRuntime runtime;
  const auto loader = loaderOfJar(runtime, paddedJarOf(numberedClasses(kClasses), kPadding));
  const std::size_t before = Footprint::now().allocatedBytes;
  const ClassState upTo = GENERATE(ClassState::Loaded, ClassState::Linked);
  REQUIRE(preload(*loader, {.upTo = upTo, .jobs = 1}).size() == kClasses);
  CHECK(Footprint::now().allocatedBytes < before + kClasses * kPadding / 10);
  CHECK(loader->loadClass("p.C199").callStatic<int>("number") == 199);
}

TEST_CASE("classes that are not linked ahead do not keep their files twice") {
  constexpr int kClasses = 5000;
  constexpr std::size_t kNoise = 4000;
  // Half of each file does not deflate.
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): the same bytes in every run
  std::vector<std::uint8_t> noise(kNoise);
  std::generate(noise.begin(), noise.end(), std::ref(random));
  std::vector<ClassBuilder> classes = numberedClasses(kClasses);
  for (ClassBuilder& type : classes) type.attribute("Noise", noise);
  const std::string jar = paddedJarOf(std::move(classes), kNoise);

  const auto bytesTakenBy = [&](const auto& use) {
    const CoreRuntime runtime;
    const auto loader = loaderOfJar(runtime, jar);
    const std::size_t before = Footprint::now().allocatedBytes;
    for (int number = 0; number < kClasses; ++number) use(loader->loadClass("p.C" + std::to_string(number)));
    return Footprint::now().allocatedBytes - before;
  };
  const std::size_t whole = bytesTakenBy([](const Class& type) { type.callStatic<int>("number"); });
  CHECK(bytesTakenBy([](const Class& /*type*/) {}) <= whole + kClasses * kNoise / 4);
  CHECK(bytesTakenBy([](const Class& type) { type.initialize(); }) <= whole + kClasses * kNoise / 4);
}

}  // namespace classload::test
