#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

#include "support/catch.hpp"

namespace classload::testing {
namespace {

using test::containsText;
using Lines = std::vector<std::string>;

struct TwoLoaders {
  Runtime runtime{{.core = Core::BuiltIn}};
  Recorder recorder{runtime};
  std::shared_ptr<ClassLoader> common = UrlClassLoader::create(
      "common", runtime.bootstrapLoader(), {sourceOf({ClassBuilder("t.Base").staticField("n", 1)}, "common.jar")});
  std::shared_ptr<ClassLoader> web = UrlClassLoader::create(
      "web", common, {sourceOf({ClassBuilder("t.Derived").extends("t.Base").staticField("m", 2)}, "web.jar")});
};

TEST_CASE_METHOD(TwoLoaders, "Recorder has definitions, initializations and unloads in order") {
  web->loadClass("t.Derived").initialize();
  CHECK(recorder.defined() == Lines{"t.Base", "t.Derived"});
  CHECK(recorder.initialized() == Lines{"t.Base", "t.Derived"});
  CHECK_THAT(recorder.causeOfInitialization("t.Base"), containsText("t.Derived"));
  CHECK(recorder.causeOfInitialization("t.Other").empty());

  recorder.clear();
  web.reset();
  runtime.collect();
  CHECK(recorder.unloaded() == Lines{"t.Derived"});
  CHECK(recorder.events().size() == 1);
}

TEST_CASE_METHOD(TwoLoaders, "Recorder traces the delegation of one class") {
  web->loadClass("t.Base");
  CHECK(recorder.trace("t.Base") == Lines{"web: requested", "web: delegated to common", "common: requested",
                                          "common: delegated to bootstrap", "common: defined from common.jar"});
}

TEST_CASE_METHOD(TwoLoaders, "Recorder leaves out the bootstrap loader's classes unless asked") {
  const Recorder everything(runtime, Recorder::Scope::Everything);
  web->loadClass("java.lang.ArithmeticException");
  web->loadClass("java.lang.Object");
  CHECK(recorder.events().empty());
  CHECK(everything.trace("java.lang.ArithmeticException").back() == "bootstrap: defined from the built-in core");
}

TEST_CASE("Recorder outlives its Runtime") {
  auto runtime = std::make_unique<Runtime>(Runtime::Options{.core = Core::BuiltIn});
  const Recorder recorder(*runtime);
  UrlClassLoader::create("app", runtime->systemLoader(), {sourceOf({ClassBuilder("A")})})->loadClass("A");
  runtime.reset();
  CHECK(recorder.defined() == Lines{"A"});
}

}  // namespace
}  // namespace classload::testing
