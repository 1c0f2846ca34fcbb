#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <boost/filesystem/directory.hpp>

#include "jdk/guest.hpp"
#include "support/catch.hpp"
#include "support/command.hpp"
#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

using namespace std::chrono_literals;

std::ptrdiff_t openDescriptors() { return std::distance(boost::filesystem::directory_iterator("/proc/self/fd"), {}); }

struct Files {
  std::string makePipe() const {
    REQUIRE(::mkfifo(root.path("pipe").c_str(), 0600) == 0);
    return root.path("pipe");
  }

  TempFolder root;
  std::string file = root.write("file", "content");
  Permissions permissions{.write = {root.path()}, .unsafe = true};
  std::string jdk = GENERATE(from_range(runnableJdks()));
};

TEST_CASE_METHOD(Files, "what Java code leaves open is closed with the Runtime") {
  Guest(jdk).call<int>("input");
  const std::ptrdiff_t before = openDescriptors();
  {
    const Guest guest(jdk, {.permissions = permissions});
    guest.call("leaveOpen", file);
    CHECK(openDescriptors() >= before + 3);
  }
  CHECK(openDescriptors() == before);
}

TEST_CASE_METHOD(Files, "Java code cannot use up the host's descriptors") {
  const Guest guest(jdk, {.permissions = permissions});
  rlimit usual{};
  ::getrlimit(RLIMIT_NOFILE, &usual);
  const rlimit low{200, usual.rlim_max};
  ::setrlimit(RLIMIT_NOFILE, &low);
  const int opened = guest.call<int>("openUntilRefused", file);
  CHECK_NOTHROW(readFile(file));
  ::setrlimit(RLIMIT_NOFILE, &usual);
  CHECK(opened == 150);
}

TEST_CASE_METHOD(Files, "Java code cannot name a descriptor of the host's") {
  const int own = ::open(file.c_str(), O_WRONLY);
  const Guest guest(jdk, {.permissions = permissions});
  CHECK(guest.failure("writeThroughNumber", own) == "java.io.IOException: Stream Closed");
  ::close(own);
  CHECK(readFile(file) == "content");
}

TEST_CASE_METHOD(Files, "closing the standard streams leaves the host's open") {
  std::string printed;
  const Guest guest(jdk, {.permissions = Permissions::all(), .out = [&](std::string_view text) { printed += text; }});
  const std::ptrdiff_t before = openDescriptors();
  guest.call("closeStandardStreams");
  CHECK(printed == "beforeafter");
  CHECK(openDescriptors() == before);
}

TEST_CASE_METHOD(Files, "standard input is empty unless it is granted, as the command does") {
  CHECK(Guest(jdk).call<int>("input") == -1);
  const std::string source = root.write("Echo.java", R"(public class Echo {
    public static void main(String[] args) throws Exception { System.out.write(System.in.readAllBytes()); }
  })");
  REQUIRE(runCommand({{defaultJdk() + "/bin/javac", source}}).status == 0);
  const std::string input(100'000, 'x');
  CHECK(
      runCommand({.arguments = {commandPath(), "run", "--java-home", jdk, "-cp", root.path(), "Echo"}, .input = input})
          .out == input);
}

TEST_CASE_METHOD(Files, "the limit on time ends a wait for a pipe or a lock") {
  const std::string pipe = makePipe();
  const Guest holder(jdk, {.permissions = permissions});
  holder.call("lock", file);
  const Guest guest(jdk, {.limits = {.callTime = 500ms}, .permissions = permissions});
  CHECK_THROWS_AS(guest.call("read", "random", pipe), LimitExceeded);
  CHECK_THROWS_AS(guest.call("lock", file), LimitExceeded);
}

TEST_CASE_METHOD(Files, "the limit on time ends a wait for a pipe's reader") {
  const Guest guest(jdk, {.limits = {.callTime = 500ms}, .permissions = permissions});
  CHECK_THROWS_AS(guest.call("change", "stream", makePipe()), LimitExceeded);
}

TEST_CASE_METHOD(Files, "a pipe with no reader is an IOException and no signal") {
  CHECK(Guest(jdk, {.permissions = permissions}).failure("writeWithNoReader", makePipe()) ==
        "java.io.IOException: Broken pipe");
}

TEST_CASE_METHOD(Files, "a mapped file that is cut short is an InternalError and no signal") {
  CHECK_THAT(Guest(jdk, {.permissions = permissions}).failure("readMappingOfShortenedFile", file),
             containsText("java.lang.InternalError") && containsText("cut short"));
}

TEST_CASE_METHOD(Files, "what is out of range names the native method that is missing") {
  CHECK_THAT(
      Guest(jdk, {.permissions = Permissions::all()}).failure("callMissingNative"),
      Catch::Matchers::Matches("java.lang.UnsatisfiedLinkError: '.*OperatingSystemImpl.getTotalSwapSpaceSize.*"));
}

TEST_CASE_METHOD(Files, "Unsafe reaches nothing but the memory that it was given") {
  const Guest guest(jdk, {.permissions = permissions});
  for (const char* how :
       {"null address", "past a block", "before a block", "fill past a block", "freed block", "second free",
        "past an array", "copy past an array", "array length", "header", "past an object", "reference as number",
        "element as number", "static as number", "number as reference", "field of another type",
        "static of another type", "element of another type"}) {
    CAPTURE(jdk, how);
    CHECK_THAT(guest.failure("misuseUnsafe", how), containsText("java.lang.InternalError"));
  }
}

TEST_CASE_METHOD(Files, "native memory is limited as the heap is, and comes back when it is freed") {
  const Guest guest(jdk, {.limits = {.heapBytes = 32 << 20}, .permissions = permissions});
  CHECK(guest.call<int>("hoardNativeMemory") == 31);
  CHECK(guest.call<int>("hoardNativeMemory") == 31);
}

TEST_CASE_METHOD(Files, "a block may be freed while another thread uses it") {
  CHECK(Guest(jdk, {.permissions = permissions}).call<bool>("freeWhileAnotherThreadReads"));
}

}  // namespace
}  // namespace classload::test
