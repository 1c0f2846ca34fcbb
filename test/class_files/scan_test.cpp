#include <classload/class_scan.hpp>

#include "class_files/samples.hpp"
#include "support/temp_folder.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

using testing::ClassBuilder;
using testing::sourceOf;

TEST_CASE("a scan finds subtypes through the path's types and the JDK's") {
  const auto classes =
      sourceOf({ClassBuilder::makeInterface("t.Api"), ClassBuilder::makeInterface("t.More").implements("t.Api"),
                ClassBuilder("t.Impl").implements("t.More"), ClassBuilder("t.Sub").extends("t.Impl"),
                ClassBuilder("t.Items").extends("java.util.ArrayList"), ClassBuilder("t.Orphan").extends("t.Gone"),
                ClassBuilder("t.Loop").extends("t.Loop")});
  const ClassScan scan({classes}, {.jobs = GENERATE(1U, 3U)});
  CHECK(scan.classes().size() == 7);
  CHECK(scan.subtypesOf("t.Api") == Names{"t.Impl", "t.More", "t.Sub"});
  CHECK(scan.subtypesOf("java.lang.Iterable") == Names{"t.Items"});
  CHECK(scan.subtypesOf("t.Gone") == Names{"t.Orphan"});
  CHECK(scan.subtypesOf("t.Unknown").empty());
  CHECK(scan.missingSupertypes() == Names{"t.Gone"});
  CHECK(scan.view("t.Sub").value().superclass() == "t.Impl");
  CHECK_FALSE(scan.view("java.util.ArrayList"));
  CHECK(scan.problems().empty());
}

TEST_CASE("a scan finds annotations, inherited and repeated ones too") {
  const ClassScan scan({samples(), sourceOf({ClassBuilder("t.Heir").extends("lib.Shelf")})});
  CHECK(scan.annotatedWith("lib.Tag") == Names{"lib.Shelf", "t.Heir"});
  CHECK(scan.annotatedWith("lib.Tag$Note") == Names{"lib.Shelf"});
  CHECK(scan.annotatedWith("java.lang.annotation.Inherited") == Names{"lib.Tag"});
  CHECK(scan.withMemberAnnotatedWith("lib.Tag") == Names{"lib.Shelf", "lib.Shelf$Box"});
  CHECK(scan.withMemberAnnotatedWith("lib.Tag$Note") == Names{"lib.Shelf"});
}

TEST_CASE("a scan sees the copies that a loader would load") {
  const auto fileOf = [](const std::string& name, const std::string& implemented) {
    return std::string(ClassBuilder(name).implements(implemented).build().text());
  };
  const TempFolder folder;
  const std::string jar = folder.write("a.jar", zipOf({{"META-INF/MANIFEST.MF", "Multi-Release: true\n"},
                                                       {"t/A.class", fileOf("t.A", "t.Old")},
                                                       {"META-INF/versions/11/t/A.class", fileOf("t.A", "t.New")},
                                                       {"META-INF/versions/11/t/B.class", fileOf("t.B", "t.New")},
                                                       {"META-INF/versions/999/t/C.class", fileOf("t.C", "t.New")}}));
  const ClassScan scan({jar, sourceOf({ClassBuilder("t.A").implements("t.Old"), ClassBuilder("t.D").implements("t.Old"),
                                       ClassBuilder("javax.xml.XMLConstants").implements("t.Old")})});
  CHECK(scan.classes() == Names{"t.A", "t.B", "t.D"});
  CHECK(scan.subtypesOf("t.New") == Names{"t.A", "t.B"});
  CHECK(scan.subtypesOf("t.Old") == Names{"t.D"});
  CHECK(scan.locationOf("t.A") == jar);
  CHECK(scan.view("t.A").value().interfaces() == Names{"t.New"});
}

TEST_CASE("a scan reports what it cannot read, and finds the rest") {
  const auto first =
      sourceOf({ClassBuilder("t.Sound").implements("t.Api"), ClassBuilder("t.Unreadable"),
                ClassBuilder("t.Scrawled").implements("t.Api").attribute("RuntimeVisibleAnnotations", Bytes({0, 1}))},
               "first");
  first->put("t/Cut.class", ClassBuilder("t.Cut").build().slice(0, 40));
  first->put("t/Misplaced.class", ClassBuilder("t.Other").build());
  const auto faulty = std::make_shared<testing::FaultySource>(first);
  faulty->failOn("t/Unreadable.class");
  const auto unlisted = std::make_shared<GeneratingSource>([](std::string_view) { return std::nullopt; });
  const TempFolder folder;
  const ClassScan scan(
      {folder.path("absent.jar"), unlisted, faulty, sourceOf({ClassBuilder("t.Cut").implements("t.Api")})});

  CHECK(scan.subtypesOf("t.Api") == Names{"t.Scrawled", "t.Sound"});
  Names reported;
  for (const ClassScan::Problem& problem : scan.problems()) {
    reported.push_back(problem.location + ' ' + problem.className);
    CHECK_FALSE(problem.reason.empty());
  }
  CHECK(reported == Names{folder.path("absent.jar "), "generated ", "first t.Cut", "first t.Misplaced",
                          "first t.Scrawled", "first t.Unreadable"});
}

}  // namespace
}  // namespace classload::test
