#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>
#include <set>

#include "border/lending.hpp"

namespace classload::test {
namespace {

Runtime::Options withFilesAndUnsafe(std::string javaHome) {
  Runtime::Options options{.javaHome = std::move(javaHome)};
  options.permissions = Permissions::all();
  options.err = [](std::string_view /*warning*/) {};
  return options;
}

TEST_CASE("a SharedBuffer is the host's memory until it is destroyed") {
  Runtime::Options options{.javaHome = GENERATE(from_range(runnableJdks()))};
  options.limits.heapBytes = 16 << 20;
  LendingRuntime java(options);
  std::vector<std::byte> memory(32 << 20);
  std::optional<SharedBuffer> lent(std::in_place, java.runtime, std::span(memory).subspan(1));
  const Object buffer = lent->object();
  const auto view = buffer.call<Object>("slice").call<Object>("asIntBuffer");
  view.call("put", 0, 0x01020304);
  CHECK(memory[4] == std::byte{4});
  memory[1] = std::byte{9};
  CHECK(buffer.call<int>("get", 0) == 9);

  const SharedBuffer empty(java.runtime, std::span<std::byte>());
  CHECK(empty.object().call<int>("capacity") == 0);
  *lent = SharedBuffer(java.runtime, std::span(memory));
  CHECK_THROWS_WITH(buffer.call("get", 0), containsText("java.lang.InternalError"));
  CHECK_THROWS_WITH(view.call("get", 0), containsText("java.lang.InternalError"));
  const SharedBuffer moved = std::move(*lent);
  CHECK_THROWS_WITH(lent->object(), containsText("moved from"));
  CHECK(moved.object().call<int>("get", 1) == 9);
}

TEST_CASE("Java code can neither write read-only memory nor free what is lent") {
  LendingRuntime java(withFilesAndUnsafe(GENERATE(from_range(runnableJdks()))));
  const TempFolder folder;
  const std::string file = folder.write("data", "text");
  alignas(8) static constexpr std::array<std::byte, 16> kConstant{};
  const SharedBuffer readOnly(java.runtime, std::span<const std::byte>(kConstant));
  CHECK(readOnly.object().call<bool>("isReadOnly"));
  for (const char* how : {"put", "copy", "read", "unsafePut", "unsafeSwap", "unsafeFill", "free"}) {
    CHECK_THROWS_AS(java.lending.callStatic("use", how, readOnly, file), JavaException);
  }
  java.lending.callStatic("use", "write", readOnly, file);
  CHECK(readFile(file) == std::string(16, '\0'));

  std::vector<std::byte> memory(16);
  const SharedBuffer lent(java.runtime, std::span(memory));
  CHECK_THROWS_WITH(java.lending.callStatic("use", "free", lent, file), containsText("the host has lent"));
  java.lending.callStatic("use", "clean", lent, file);
  java.lending.callStatic("use", "put", lent, file);
  CHECK(memory[0] == std::byte{1});
}

TEST_CASE("a SharedBuffer can be destroyed while another thread uses it") {
  LendingRuntime java(withFilesAndUnsafe(GENERATE(from_range(runnableJdks()))));
  const TempFolder folder;
  const std::string pipe = std::string(folder.write("data", "")) + ".pipe";
  REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
  for (const char* how : {"put", "view", "copy", "crc", "deflate", "read", "write"}) {
    CAPTURE(how);
    std::vector<std::byte> memory(1 << 20);
    std::optional<SharedBuffer> lent(std::in_place, java.runtime, std::span(memory));
    auto user = std::async(std::launch::async, [&, buffer = lent->object()] {
      return java.lending.callStatic<std::string>("useUntilGone", how, buffer, pipe);
    });
    java.lending.callStatic("awaitStart");
    user.wait_for(std::chrono::milliseconds(50));
    lent.reset();
    std::ranges::fill(memory, std::byte{7});
    CHECK(user.get() == "gone");
    CHECK(std::ranges::count(memory, std::byte{7}) == std::ssize(memory));
  }
}

TEST_CASE("no two loans have the same address") {
  LendingRuntime java(withFilesAndUnsafe({}));
  std::array<std::byte, 1> memory{};
  std::set<std::int64_t> addresses;
  for (int loan = 0; loan < 1500; ++loan) {
    addresses.insert(SharedBuffer(java.runtime, std::span<std::byte>(memory)).object().call<std::int64_t>("address"));
  }
  CHECK(addresses.size() == 1500);
}

TEST_CASE("a loan can end in a callback, even in the one that is printing it") {
  std::vector<std::byte> memory(1 << 20, std::byte{'a'});
  std::optional<SharedBuffer> lent;
  Runtime::Options options;
  options.out = [&](std::string_view /*text*/) { lent.reset(); };
  LendingRuntime java(options);
  java.lending.callStatic("run", [&] { lent.emplace(java.runtime, std::span(memory)); });
  CHECK_THROWS_WITH(java.lending.callStatic("use", "print", Object(lent->object()), ""), containsText("InternalError"));
  CHECK(!lent);
}

TEST_CASE("a dead callback may own the SharedBuffer that the collecting thread is copying") {
  std::vector<std::byte> memory(1 << 20);
  LendingRuntime java(withFilesAndUnsafe({}));
  const TempFolder folder;
  auto lent = std::make_shared<SharedBuffer>(java.runtime, std::span(memory));
  const std::weak_ptr<SharedBuffer> weak = lent;
  const Object buffer = lent->object();
  java.lending.setStatic("owner", [lent = std::move(lent)] {});
  java.lending.callStatic("copyToMapping", buffer, std::string(folder.write("data", "")));
  java.runtime.collect();
  CHECK(weak.expired());
}

TEST_CASE("a SharedBuffer may outlive its Runtime, and be destroyed in a forked child") {
  std::vector<std::byte> memory(8);
  std::optional<SharedBuffer> lent;
  {
    Runtime runtime;
    lent.emplace(runtime, std::span(memory));
    const pid_t child = fork();
    if (child == 0) {
      lent.reset();
      _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
  }
  CHECK_THROWS_AS(lent->object().call("get"), RuntimeClosed);
}

TEST_CASE("a SharedBuffer needs a JDK") {
  Runtime runtime({.core = Core::BuiltIn});
  CHECK_THROWS_WITH(SharedBuffer(runtime, std::span<std::byte>()), containsText("needs a JDK"));
}

}  // namespace
}  // namespace classload::test
