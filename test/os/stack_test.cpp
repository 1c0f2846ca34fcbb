#include "os/stack/stack.hpp"

#include <stdexcept>

#include "os/system_thread.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

struct TestStack {
  std::span<std::byte> bytes = os::allocateStack(std::size_t{256} << 10);

  ~TestStack() { os::freeStack(bytes); }
};

[[gnu::noinline]] bool isRunningOn(std::span<std::byte> stack) {
  const auto* here = static_cast<std::byte*>(__builtin_frame_address(0));
  return here >= stack.data() && here < stack.data() + stack.size();
}

TEST_CASE("work runs on the stack that it is given, and comes back") {
  const TestStack outer;
  const TestStack inner;
  os::runOnStack(outer.bytes, [&] {
    os::runOnStack(inner.bytes, [&] { CHECK(isRunningOn(inner.bytes)); });
    CHECK(isRunningOn(outer.bytes));
  });
  CHECK(isRunningOn(os::stackOfThisThread()));
}

TEST_CASE("an exception passes from stack to stack") {
  const TestStack outer;
  const TestStack inner;
  const auto fail = [] { throw std::out_of_range("from within"); };
  CHECK_THROWS_WITH(os::runOnStack(outer.bytes, [&] { os::runOnStack(inner.bytes, fail); }), "from within");
  CHECK_THROWS_AS(os::runOnStack(inner.bytes, fail), std::out_of_range);
}

TEST_CASE("a stack can be used any number of times") {
  constexpr int kTimes = 200'000;  // more than the calls that ThreadSanitizer can have open
  const TestStack stack;
  int runs = 0;
  for (int each = 0; each < kTimes; ++each) os::runOnStack(stack.bytes, [&] { ++runs; });
  CHECK(runs == kTimes);
}

TEST_CASE("a thread gets a stack of the size that it asks for") {
  constexpr std::size_t kWanted = std::size_t{24} << 20;
  std::size_t found = 0;
  os::SystemThread([&] { found = os::stackOfThisThread().size(); }, kWanted).join();
  CHECK(found > kWanted - (std::size_t{1} << 20));
}

}  // namespace
}  // namespace classload::test
