#include "loader/error_facts.hpp"

#include <classload/classload.hpp>
#include <classload/testing/class_builder.hpp>
#include <classload/testing/sources.hpp>

#include "support/catch.hpp"

namespace classload::test {
namespace {

vm::ErrorFacts factsThrownBy(const std::function<void()>& action) {
  try {
    action();
  } catch (const JavaException& error) {
    return vm::factsOf(error);
  }
  FAIL("nothing was thrown");
  return {};
}

}  // namespace

TEST_CASE("errors say as data which class is missing or at fault") {
  using testing::ClassBuilder;
  using Kind = vm::ErrorFacts::Kind;
  const auto source =
      testing::sourceOf({ClassBuilder("t.Orphan").extends("t.Gone"), ClassBuilder("t.Heir").extends("t.Moved"),
                         ClassBuilder("t.Child").extends("t.Rubbish"), ClassBuilder("other.Gone")});
  source->put("t/Moved.class", ClassBuilder("u.Moved").build());
  source->put("t/Rubbish.class", Bytes::copyOf("rubbish"));
  const Runtime runtime({.core = Core::BuiltIn, .classPath = {source}});
  const auto factsOfLoading = [&](const char* name) {
    return factsThrownBy([&] { runtime.systemLoader()->loadClass(name); });
  };

  for (const char* name : {"t.Gone", "[[Lt.Gone;", "t.Orphan"}) {
    const vm::ErrorFacts facts = factsOfLoading(name);
    CHECK(facts.kind == Kind::MissingClass);
    CHECK(facts.subject == "t.Gone");
    CHECK(facts.nearMissesAt.has_value());
  }
  CHECK(factsOfLoading("t.Heir").kind == Kind::WrongName);
  CHECK(factsOfLoading("t.Heir").faultyClass == "t.Moved");
  CHECK(factsOfLoading("t.Child").faultyClass == "t.Rubbish");
}

TEST_CASE("an error's facts survive its way through Java code") {
  const Runtime runtime({.core = Core::Jdk});
  const Class classes = runtime.bootstrapLoader()->loadClass("java.lang.Class");
  const vm::ErrorFacts facts =
      factsThrownBy([&] { classes.callStatic<Object>("forName", "t.Gone", false, runtime.systemLoader()); });
  CHECK(facts.kind == vm::ErrorFacts::Kind::MissingClass);
  CHECK(facts.subject == "t.Gone");
}

}  // namespace classload::test
