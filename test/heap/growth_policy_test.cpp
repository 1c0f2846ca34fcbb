#include "heap/growth_policy.hpp"

#include "support/catch.hpp"

namespace classload::vm {
namespace {

using namespace std::chrono_literals;

/// The growth in MiB after a collection that came when the first allowance was used up.
std::size_t growthAfter(GrowthPolicy::Duration running, GrowthPolicy::Duration pause, std::size_t survivingMib,
                        std::size_t limitMib = 4096) {
  GrowthPolicy policy(limitMib << 20);
  policy.plan({true, policy.growth(), running, pause, survivingMib << 20});
  return policy.growth() >> 20;
}

TEST_CASE("a heap that fills slowly grows by what has survived") {
  CHECK(growthAfter(10s, 1ms, 1) == 8);
  CHECK(growthAfter(10s, 50ms, 100) == 100);
}

TEST_CASE("a heap that fills quickly gets the room that keeps pauses rare, within bounds") {
  CHECK(growthAfter(8s, 1s, 10) == 32);
  CHECK(growthAfter(1s, 1s, 1) == 8);
  CHECK(growthAfter(1s, 1s, 10) == 60);
  CHECK(growthAfter(1s, 100s, 500) == 500 + 128);
  CHECK(growthAfter(1s, 1s, 10, 64) == 10 + 8);
}

TEST_CASE("a collection that is asked for or comes early takes the extra room back") {
  GrowthPolicy policy(1 << 30);
  policy.plan({true, policy.growth(), 1s, 1s, 10 << 20});
  REQUIRE(policy.growth() > 10 << 20);
  const bool isEarly = GENERATE(false, true);
  policy.plan({isEarly, isEarly ? 1024 : policy.growth(), 1ms, 1s, 10 << 20});
  CHECK(policy.growth() == 10 << 20);
  CHECK(policy.spare() == 10 << 20);
}

}  // namespace
}  // namespace classload::vm
