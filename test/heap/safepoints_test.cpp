#include <future>
#include <latch>

#include "heap/bare_heap.hpp"
#include "support/catch.hpp"

namespace classload::vm {
namespace {

using test::BareHeap;
using test::BareMutator;

TEST_CASE("threads that allocate and collect at once keep their own objects") {
  constexpr std::int64_t kLength = 1000;
  BareHeap bare({.stressInterval = 50});
  const auto sumOfList = [&] {
    BareMutator own(bare.world);
    Ref head = own.newObject(bare.node);
    for (std::int64_t value = 1; value <= kLength; ++value) {
      const LocalScope scope(own);
      Ref added = own.newObject(bare.node);
      own.newObject(bare.node);
      storeField(added, bare.number, value);
      storeField(added, bare.next, head->load<Ref>(bare.next));
      storeField(head, bare.next, added);
    }
    std::int64_t sum = 0;
    for (Ref at = head; at != nullptr; at = at->load<Ref>(bare.next)) sum += at->load<std::int64_t>(bare.number);
    return sum;
  };
  const SafeRegion safe(bare.thread);
  std::array<std::future<std::int64_t>, 4> sums;
  for (auto& sum : sums) sum = std::async(std::launch::async, sumOfList);
  for (auto& sum : sums) CHECK(sum.get() == kLength * (kLength + 1) / 2);
}

TEST_CASE_METHOD(BareHeap, "a thread that waits or is in a safe region holds up no collection, and keeps its roots") {
  const bool waits = GENERATE(true, false);
  std::promise<Ref> made;
  std::latch collected(1);
  std::atomic<bool> done = false;
  std::future<void> other = std::async(std::launch::async, [&] {
    BareMutator own(world);
    made.set_value(own.newObject(node));
    if (waits) own.waitUntil(&done, [&] { return done.load(); });
    const SafeRegion safe(own);
    collected.wait();
  });
  Ref held = made.get_future().get();
  CHECK(survives(held));
  done = true;
  thread.wakeAll(&done);
  collected.count_down();
  other.get();
  CHECK_FALSE(survives(held));
}

TEST_CASE_METHOD(BareHeap, "a wait ends at its deadline") {
  CHECK_FALSE(thread.waitUntil(
      &heap, [] { return false; }, Clock::now() + std::chrono::milliseconds(1)));
}

TEST_CASE_METHOD(BareHeap, "the world runs again after an action that throws") {
  CHECK_THROWS_AS(heap.stopTheWorld(thread, [] { throw std::range_error("stopped"); }), std::range_error);
  CHECK(survives(thread.newObject(node)));
}

}  // namespace
}  // namespace classload::vm
