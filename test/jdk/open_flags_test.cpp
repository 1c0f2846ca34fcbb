#include <classload/testing/sources.hpp>

#include "jdk/guest.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

// The flag behind NOFOLLOW_LINKS differs between processors, and the JDK may have been built for another one.
TEST_CASE("a link is not opened with NOFOLLOW_LINKS") {
  static const auto kClasses = testing::compileJava({{"Links", R"(
    import java.nio.file.*;

    public class Links {
      public static void link(String link, String target) throws Exception {
        Files.createSymbolicLink(Path.of(link), Path.of(target));
      }
      public static int firstByte(String path) throws Exception {
        try (var in = Files.newInputStream(Path.of(path), LinkOption.NOFOLLOW_LINKS)) { return in.read(); }
      }
    })"}});
  const TempFolder root;
  const std::string file = root.write("file", "x");
  const Runtime runtime({.javaHome = GENERATE(from_range(runnableJdks())),
                         .classPath = {kClasses},
                         .permissions = {.write = {root.path()}}});
  const Class links = runtime.systemLoader()->loadClass("Links");
  links.callStatic("link", root.path("link"), file);
  CHECK(links.callStatic<int>("firstByte", file) == 'x');
  CHECK_THROWS_WITH(links.callStatic<int>("firstByte", root.path("link")), containsText("NOFOLLOW_LINKS specified"));
}

}  // namespace
}  // namespace classload::test
