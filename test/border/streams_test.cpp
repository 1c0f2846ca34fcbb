#include <fstream>
#include <sstream>

#include "border/border.hpp"

namespace classload::test {
namespace {

TEST_CASE("Java reads and writes C++ streams") {
  BorderRuntime java(GENERATE(from_range(runnableJdks())));
  const std::string text = std::string(20'000, 'a') + '\0' + "end";
  std::istringstream in(text);
  in.exceptions(GENERATE(std::ios::goodbit, std::ios::failbit | std::ios::eofbit));
  const Object input = inputStream(java.runtime, in);
  CHECK(input.call<int>("read") == 'a');
  CHECK(java.call("readAll", input) == text.substr(1));
  CHECK(input.call<int>("read") == -1);

  std::ostringstream out;
  java.call<void>("write", outputStream(java.runtime, out), "text");
  CHECK(out.str() == ">text");
}

TEST_CASE_METHOD(BorderRuntime, "a file's bytes arrive unchanged, and the stream is kept until Java closes it") {
  const TempFolder folder;
  auto file = std::make_shared<std::ifstream>(folder.write("data", "\xff\r\n"), std::ios::binary);
  const Object input = inputStream(runtime, file);
  CHECK(input.call<int>("read") == 255);
  CHECK(call("readAll", input) == "\r\n");
  input.call("close");
  CHECK(file.use_count() == 1);
  CHECK_THROWS_WITH(input.call("read"), containsText("java.io.IOException: Stream closed"));
}

TEST_CASE_METHOD(BorderRuntime, "a stream that is lent both ways takes more after it has been read to its end") {
  std::stringstream both;
  for (const std::string text : {"one", "two"}) {
    call<void>("write", outputStream(runtime, both), text);
    CHECK(call("readAll", inputStream(runtime, both)) == '>' + text);
  }
}

TEST_CASE_METHOD(BorderRuntime, "a stream that fails is an IOException, and not the end of the data") {
  std::ifstream missing("/no/such/file");
  CHECK_THROWS_WITH(call("readAll", inputStream(runtime, missing)), containsText("java.io.IOException"));
  std::ofstream full("/dev/full");
  CHECK_THROWS_WITH(call<void>("write", outputStream(runtime, full), "text"), containsText("java.io.IOException"));
  std::istringstream in("abc");
  CHECK_THROWS_WITH(inputStream(runtime, in).call("read", Bytes(std::vector<std::uint8_t>(2)), 1, 2),
                    containsText("IndexOutOfBoundsException"));
}

TEST_CASE_METHOD(BorderRuntime,
                 "a stream that has been destroyed is an IOException, and copying its format changes nothing") {
  Object output;
  {
    std::ostringstream out;
    output = outputStream(runtime, out);
    {
      std::ios saved(nullptr);
      saved.copyfmt(out);
      out.copyfmt(saved);
    }
    output.call("write", 'a' + 0);
    CHECK(out.str() == "a");
  }
  CHECK_THROWS_WITH(output.call("write", 0), containsText("the host's stream has been destroyed"));
  CHECK_NOTHROW(output.call("close"));
}

TEST_CASE("a stream on the built-in core says that it needs a JDK") {
  Runtime runtime({.core = Core::BuiltIn});
  std::stringstream stream;
  CHECK_THROWS_WITH(inputStream(runtime, stream), containsText("needs a JDK"));
  CHECK_THROWS_WITH(outputStream(runtime, stream), containsText("needs a JDK"));
}

}  // namespace
}  // namespace classload::test
