#include "api/fixtures.hpp"

namespace classload::test {
namespace {

TEST_CASE("a chain of causes takes memory in line with its length, and its text is whole") {
  constexpr std::size_t kLinks = 200;
  const std::string message(20'000, 'x');
  const std::size_t before = Footprint::now().allocatedBytes;
  std::shared_ptr<const JavaException> chain;
  for (std::size_t link = 0; link < kLinks; ++link) {
    chain = std::make_shared<JavaException>(JavaException::Parts{"p.Failure", message, "an account", chain});
  }
  const std::string text = static_cast<const std::exception&>(*chain).what();
  CHECK(Footprint::now().allocatedBytes <= before + 6 * kLinks * message.size());

  const std::string one = "p.Failure: " + message + "\nan account";
  std::string expected = one;
  for (std::size_t link = 1; link < kLinks; ++link) expected += "\nCaused by: " + one;
  CHECK((text == expected));
}

TEST_CASE("a cycle of causes is told once") {
  const GuestRuntime runtime;
  CHECK_THROWS_WITH(runtime.guest("Causes").callStatic<void>("inCycle"),
                    "java.lang.RuntimeException: first\nCaused by: java.lang.IllegalStateException: second");
}

}  // namespace
}  // namespace classload::test
