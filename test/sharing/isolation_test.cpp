// What stays each loader's and each Runtime's own.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <future>

#include "sharing/sharing.hpp"
#include "support/footprint.hpp"
#include "support/runnable_jdks.hpp"

namespace classload::test {
namespace {

/// t.Answer counts its calls in a static field, and adds what its own loader's t.Step says.
Classes counting(int step) {
  return {ClassBuilder("t.Step").methodReturning("size", step, testing::access::kPublic | testing::access::kStatic),
          running("t.Answer", R"(
              from: aconst_null, arraylength, to: ireturn
              caught: pop, getstatic t.Answer.count I, invokestatic t.Step.size ()I, iadd, dup, putstatic t.Answer.count I
              goto end
              .catch from to caught java.lang.NullPointerException
              end: nop)")
              .staticField("count", 0)};
}

TEST_CASE_METHOD(Sharing, "shared code links to each loader's own classes and statics, also after the first has gone") {
  LoaderPtr first = open(jar("a.jar", counting(1)));
  CHECK(answerOf(first) == 1);
  const LoaderPtr second = open(jar("b.jar", counting(10)));
  CHECK(answerOf(second) == 10);
  CHECK(answerOf(first) == 2);
  REQUIRE(serialOf(first->loadClass("t.Answer")) == serialOf(second->loadClass("t.Answer")));
  first.reset();
  runtime.collect();
  CHECK(answerOf(second) == 20);
  CHECK(answerOf(open(jar("c.jar", counting(100)))) == 100);
}

TEST_CASE_METHOD(Sharing, "a plug-in's class memory does not depend on its neighbours") {
  const std::string path = jar("a.jar", counting(1));
  const Plugin first(open(path));
  answerOf(first.loader());
  const Plugin second(open(path));
  answerOf(second.loader());
  CHECK(first.usage().classBytes > 0);
  CHECK(second.usage().classBytes == first.usage().classBytes);
  const Plugin limited(open(path), {.limits = {.classBytes = first.usage().classBytes / 2}});
  CHECK_THROWS_WITH(answerOf(limited.loader()), containsText("Metaspace"));
}

TEST_CASE_METHOD(Sharing, "a file that is in the store is still refused under the wrong name") {
  const LoaderPtr first = open(jar("a.jar", {answering(1)}));
  answerOf(first);
  const std::string misplaced = folder.write("b.jar", zipOf(entriesOf({answering(1)}, "u/")));
  CHECK_THROWS_WITH(open(misplaced)->loadClass("u.t.Answer"), containsText("wrong name"));
}

TEST_CASE_METHOD(Sharing, "what one Runtime's version and flags allow, another's still refuse") {
  for (const std::string& home : runnableJdks()) {
    const Runtime lenient({.javaHome = home, .enablePreview = true});
    const auto major = static_cast<std::uint16_t>(44 + lenient.javaVersion());
    const std::string path = jar("preview.jar", {answering(1).version(major, 0xFFFF)});
    const Class loaded = UrlClassLoader::create("a", lenient.systemLoader(), {path})->loadClass("t.Answer");
    for (const std::string& otherHome : runnableJdks()) {
      const Runtime strict({.javaHome = otherHome, .classPath = {path}, .enablePreview = otherHome != home});
      CHECK_THROWS_AS(strict.systemLoader()->loadClass("t.Answer"), UnsupportedClassVersionError);
    }
  }
}

TEST_CASE("Runtimes share the JDK's classes, unless only one of them checks those") {
  const Runtime first;
  const Runtime second;
  const Runtime checking({.verifyJdk = true});
  const auto serialIn = [](const Runtime& runtime) {
    return serialOf(runtime.systemLoader()->loadClass("java.util.List"));
  };
  CHECK(serialIn(second) == serialIn(first));
  CHECK(serialIn(checking) != serialIn(first));
}

/// Makes Runtimes that load, run and drop the same classes. False for a wrong answer.
bool churn(const std::string& path, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    const Runtime runtime({.core = Core::BuiltIn, .classPath = {path}});
    if (answerOf(runtime.systemLoader()) != 3) return false;
    if (round % 3 == 0) vm::ClassStore::ofProcess().dropUnused();
  }
  return true;
}

TEST_CASE_METHOD(Sharing, "Runtimes on several threads add, use and drop the same files") {
  const std::string path = jar("a.jar", counting(3));
  std::vector<std::future<bool>> threads(4);
  for (std::future<bool>& thread : threads) thread = std::async(std::launch::async, churn, path, 60);
  for (std::future<bool>& thread : threads) CHECK(thread.get());
}

TEST_CASE("a static Runtime may let go of its files at exit") {
  static const SmallWorld lasting({running("t.Lasting", "iconst_5")});
  CHECK(lasting.run("t.Lasting") == "5");  // the rest of the test is that the program ends well
}

bool succeedsInChild(const std::function<void()>& endProcess) {
  const pid_t child = fork();
  if (child == 0) endProcess();
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST_CASE_METHOD(Sharing, "a forked child loads classes, whatever the parent's threads were doing in the store") {
  const std::string path = jar("a.jar", counting(3));
  REQUIRE(churn(path, 1));                  // so that no static is being initialized at a fork
  std::atomic<bool> isOver{isSanitized()};  // a sanitizer's own locks do not survive a fork among threads
  std::future<void> busy = std::async(std::launch::async, [&] {
    while (!isOver) churn(path, 1);
  });
  for (int round = 0; round < 10; ++round) {
    if (isOver) busy.wait();
    CHECK(succeedsInChild([&] { _exit(churn(path, 2) ? 0 : 1); }));
  }
  isOver = true;
}

}  // namespace
}  // namespace classload::test
