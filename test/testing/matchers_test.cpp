#include <classload/testing/catch_matchers.hpp>

#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

#include "support/catch.hpp"

namespace classload::testing {
namespace {

using test::containsText;

struct OneClass {
  Runtime runtime{{.core = Core::BuiltIn}};
  Recorder recorder{runtime};
  std::shared_ptr<ClassLoader> common =
      UrlClassLoader::create("common", runtime.systemLoader(), {sourceOf({ClassBuilder("t.A").staticField("n", 1)})});
  std::shared_ptr<ClassLoader> web = UrlClassLoader::create("web", common, {});
};

TEST_CASE_METHOD(OneClass, "definedBy prints the delegation trace when it fails") {
  const Class type = web->loadClass("t.A");
  CHECK_THAT(type, definedBy(common));

  const auto wrong = definedBy(web, &recorder);
  CHECK_FALSE(wrong.match(type));
  CHECK_THAT(wrong.describe(), containsText("t.A is defined by common") && containsText("web: delegated to common"));
}

TEST_CASE_METHOD(OneClass, "definedBy tells loaders of one name apart") {
  const Outcome outcome = checkDefinedBy(web->loadClass("t.A"), *UrlClassLoader::create("common", web, {}));
  CHECK_FALSE(outcome.holds);
  CHECK_THAT(outcome.account, containsText("another loader named common"));
}

TEST_CASE_METHOD(OneClass, "isInitialized follows the life cycle, and does not advance it") {
  const Class type = web->loadClass("t.A");
  CHECK_THAT(type, !isInitialized());
  CHECK(checkInitialized(type).account == "t.A is loaded, and not yet linked");
  type.initialize();
  CHECK_THAT(type, isInitialized());
  CHECK_THAT(checkInitialized(type, &recorder).account, containsText("common: initializing ("));
}

TEST_CASE_METHOD(OneClass, "throwsJava wants the exact class and the message") {
  const auto miss = [&] { web->loadClass("t.Missing"); };
  CHECK_THAT(miss, throwsJava("java.lang.ClassNotFoundException", "t.Missing"));
  CHECK_THAT(miss, !throwsJava("java.lang.ClassNotFoundException", "t.Other"));
  CHECK_THAT(miss, !throwsJava("java.lang.Exception"));
  CHECK(checkThrowsJava([] {}, "java.lang.Error").account == "nothing was thrown");
  CHECK_FALSE(checkThrowsJava([] { throw Error("java.lang.Error"); }, "java.lang.Error").holds);
}

TEST_CASE_METHOD(OneClass, "unloads prints what pins the loader") {
  std::optional<Class> pin = web->loadClass("t.A");
  const std::weak_ptr<ClassLoader> watch = common;
  web.reset();
  common.reset();

  const auto matcher = unloads(runtime);
  CHECK_FALSE(matcher.match(watch));
  CHECK_THAT(matcher.describe(), containsText("handle held by the host -> loader \"common\""));
  pin.reset();
  CHECK_THAT(watch, unloads(runtime));
}

}  // namespace
}  // namespace classload::testing
