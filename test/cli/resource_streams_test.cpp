#include "probe.hpp"
#include "support/catch.hpp"
#include "support/zip_writer.hpp"

namespace classload::test {
namespace {

/// Opens a stream of `entry` `times` times, and does `action` with each. Gives the last result, or what was thrown.
std::string useResource(const ZipEntry& entry, const std::string& action, int times = 1) {
  static const auto kClasses = testing::compileJava({{"Streams", R"(
    import java.io.*;
    public class Streams {
      static final java.util.List<InputStream> kept = new java.util.ArrayList<>();
      public static void main(String[] arguments) {
        long result = 0;
        for (int left = Integer.parseInt(arguments[1]); left > 0; --left) {
          InputStream stream = Streams.class.getResourceAsStream("/r");
          if (!arguments[0].equals("drop")) kept.add(stream);
          try {
            result = arguments[0].equals("drain") ? stream.transferTo(OutputStream.nullOutputStream()) : stream.read();
            if (arguments[0].equals("close")) stream.close();
          } catch (IOException | OutOfMemoryError thrown) {
            System.out.print(thrown);
            return;
          }
        }
        System.out.print(result);
      }
    })"}});
  const ProbeFolder folder;
  folder.write("Streams.class", kClasses->read("Streams.class").value_or(Bytes()).span());
  folder.write("r.jar", zipOf({entry}));
  return folder.shell("$CL run -Xmx16m -cp .:r.jar Streams " + action + ' ' + std::to_string(times)).out;
}

TEST_CASE("a resource stream counts as native memory until it is closed, drained or collected") {
  const ZipEntry entry{"r", std::string(100000, 'a')};
  CHECK_THAT(useResource(entry, "keep", 500), containsText("native memory is limited"));
  CHECK(useResource(entry, "close", 500) == "97");
  CHECK(useResource(entry, "drop", 500) == "97");
  CHECK(useResource(entry, "drain", 500) == "100000");
}

TEST_CASE("a resource stream of a damaged entry fails when it is read") {
  const ZipEntry entry{
      .name = "r", .content = std::string(GENERATE(1000, 100000), 'a'), .stream = std::string(200, '\xff')};
  CHECK_THAT(useResource(entry, "drain"), containsText("java.io.IOException: cannot read r"));
}

TEST_CASE("a resource stream goes on past a stated size that is too small") {
  const std::uint32_t size = GENERATE(1000U, 100000U);
  const ZipEntry entry{
      .name = "r", .content = std::string(size, 'a'), .deflated = GENERATE(true, false), .statedSize = size - 10};
  CHECK(useResource(entry, "drain") == std::to_string(size));
}

}  // namespace
}  // namespace classload::test
