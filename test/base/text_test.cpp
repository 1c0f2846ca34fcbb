#include "base/text.hpp"

#include <bit>

#include "support/catch.hpp"

namespace classload::vm {
namespace {

TEST_CASE("texts that were made to collide get different hashes under a secret") {
  // A first word that cancels the hash's constant wipes out the second.
  const auto canceller = std::bit_cast<std::array<char, 8>>(std::uint64_t{0x9E3779B97F4A7C15U});
  const std::string head(canceller.begin(), canceller.end());
  const std::string one = head + "one.....and the same tail";
  const std::string other = head + "other...and the same tail";
  REQUIRE(hashText(one) == hashText(other));
  CHECK(hashTextSecretly(one, &head) != hashTextSecretly(other, &head));
  CHECK(hashTextSecretly(one, &head) == hashTextSecretly(std::string(one), &head));
}

TEST_CASE("a package ends at the last slash") {
  CHECK(packageOf("a/b/C") == "a/b");
  CHECK(packageOf("C").empty());
  CHECK(packageOf({}).empty());
}

}  // namespace
}  // namespace classload::vm
