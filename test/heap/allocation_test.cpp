#include <classload/errors.hpp>

#include <algorithm>
#include <random>
#include <unordered_set>

#include "heap/bare_heap.hpp"
#include "support/catch.hpp"

namespace classload::vm {
namespace {

using test::BareHeap;
using test::containsText;

bool isFilledWith(Ref array, std::uint8_t value) {
  const std::span<std::uint8_t> bytes = array->elements<std::uint8_t>();
  return std::all_of(bytes.begin(), bytes.end(), [&](std::uint8_t byte) { return byte == value; });
}

TEST_CASE("each size gets the smallest cell that holds it") {
  for (std::size_t bytes = kHeaderBytes; bytes <= kLargestCell; ++bytes) {
    REQUIRE(cellSizeOf(sizeClassOf(bytes)) >= bytes);
    REQUIRE(cellSizeOf(sizeClassOf(bytes) - 1) < bytes);
  }
}

TEST_CASE("new objects are zeroed, and harm no survivor") {
  BareHeap bare({.stressInterval = GENERATE(std::size_t{0}, std::size_t{7})});
  RuntimeClass& bytes = bare.arrayOf('B');
  Ref kept = bare.thread.newArray(bare.arrayOf(bare.object), 255);
  std::mt19937 random(1);
  for (int round = 1; round <= 5000; ++round) {
    const std::size_t longest = random() % 2 == 0 ? 100 : 2 * kLargestCell;
    Ref made = bare.thread.allocateArray(bytes, static_cast<std::int32_t>(random() % longest));
    REQUIRE(isFilledWith(made, 0));
    const std::size_t index = random() % 255;
    if (Ref replaced = kept->element<Ref>(index)) REQUIRE(isFilledWith(replaced, index + 1));
    std::ranges::fill(made->elements<std::uint8_t>(), index + 1);
    storeElement(kept, index, made);
    if (round % 500 == 0) bare.heap.collect(bare.thread);
  }
}

TEST_CASE_METHOD(BareHeap, "memory that goes back to the system takes no neighbour with it, and returns zeroed") {
  constexpr std::int32_t kCount = 12'000;  // 48 MiB, far more than the heap keeps spare
  RuntimeClass& bytes = arrayOf('B');
  Ref kept = thread.newArray(arrayOf(object), kCount);
  for (int round = 0; round < 2; ++round) {
    for (std::int32_t index = 0; index < kCount; ++index) {
      Ref made = thread.allocateArray(bytes, 4000);
      REQUIRE(isFilledWith(made, 0));
      std::ranges::fill(made->elements<std::uint8_t>(), 0xAB);
      storeElement(kept, index, made);
    }
    for (std::int32_t index = 0; index < kCount; ++index) {
      if (index % 50 != 0) storeElement<Ref>(kept, index, nullptr);
    }
    heap.collect(thread);
    for (std::int32_t index = 0; index < kCount; index += 50) REQUIRE(isFilledWith(kept->element<Ref>(index), 0xAB));
  }
}

TEST_CASE_METHOD(BareHeap, "large objects that take the place of dead ones are zeroed, and harm no survivor") {
  RuntimeClass& bytes = arrayOf('B');
  Ref kept = thread.newArray(arrayOf(object), 5);
  const std::array lengths{8192, 8200, 8192, 70'000, 70'000, 5000, 1 << 20};
  for (std::size_t round = 0; round < 250; ++round) {
    Ref made = thread.allocateArray(bytes, lengths[round % lengths.size()]);
    REQUIRE(isFilledWith(made, 0));
    if (Ref replaced = kept->element<Ref>(round % 5)) REQUIRE(isFilledWith(replaced, round - 4));
    std::ranges::fill(made->elements<std::uint8_t>(), round + 1);
    storeElement(kept, round % 5, made);
  }
}

TEST_CASE_METHOD(BareHeap, "the gaps between sparse survivors are given to objects of other sizes") {
  constexpr std::size_t kBatchBytes = std::size_t{24} << 20;
  RuntimeClass& bytes = arrayOf('B');
  std::mt19937 random(1);
  std::vector<Ref> survivors;
  std::unordered_set<std::uintptr_t> pagesUsed;
  for (const std::int32_t length : {40, 72, 100, 170, 290, 420, 16, 1500}) {
    {
      const LocalScope scope(thread);
      for (std::size_t taken = 0; taken < kBatchBytes; taken += length + kArrayDataOffset) {
        Ref made = thread.newArray(bytes, length);
        if (!isFilledWith(made, 0)) FAIL("a new array is not zeroed");
        std::ranges::fill(made->elements<std::uint8_t>(), length % 251);
        pagesUsed.insert(reinterpret_cast<std::uintptr_t>(made) / 4096);
        if (random() % 100 != 0) continue;
        // As slots, which the collector has to recognize among cells of mixed sizes.
        survivors.push_back(made);
        slots.push_back(reinterpret_cast<std::uintptr_t>(made));
        slots.push_back(slots.back() + 8);
      }
    }
    heap.collect(thread);
  }
  CHECK(std::ranges::all_of(survivors, [](Ref array) { return isFilledWith(array, array->length() % 251); }));
  CHECK(pagesUsed.size() * 4096 < 2 * kBatchBytes);
  std::size_t objects = 0;
  heap.forEachObject([&](Ref /*object*/) { ++objects; });
  CHECK(objects == survivors.size());
}

TEST_CASE("a full heap throws OutOfMemoryError, and recovers once objects are let go") {
  constexpr std::size_t kLimit = 1 << 20;
  std::vector<std::string> reported;
  BareHeap bare({.limitBytes = kLimit, .onExhausted = [&](std::string_view text) { reported.emplace_back(text); }});
  const std::int32_t length = GENERATE(100, 100'000);
  RuntimeClass& bytes = bare.arrayOf('B');
  const auto hoard = [&] {
    const LocalScope scope(bare.thread);
    for (std::size_t taken = 0; taken < 2 * kLimit; taken += length) bare.thread.newArray(bytes, length);
  };
  CHECK_THROWS_WITH(hoard(), containsText("OutOfMemoryError"));
  CHECK(bare.heap.usedBytes() > kLimit * 3 / 4);
  for (std::size_t taken = 0; taken < 4 * kLimit; taken += length) bare.thread.allocateArray(bytes, length);
  CHECK(reported == std::vector<std::string>{"Java heap space"});
}

TEST_CASE_METHOD(BareHeap, "an array of an impossible length is refused") {
  CHECK_THROWS_WITH(thread.newArray(arrayOf('J'), -1), containsText("NegativeArraySizeException"));
  CHECK_THROWS_WITH(thread.newArray(arrayOf('J'), INT32_MAX), containsText("exceeds VM limit"));
  CHECK_THROWS_WITH(thread.newArray(arrayOf('J'), INT32_MAX - 2), containsText("Java heap space"));
}

TEST_CASE_METHOD(BareHeap, "memory outside the heap brings a collection on") {
  loose(node);
  heap.addPressure(thread, 1024);
  CHECK(heap.usedBytes() > 0);
  heap.addPressure(thread, 64 << 20);
  CHECK(heap.usedBytes() == 0);
}

TEST_CASE_METHOD(BareHeap, "a copy has the fields of its original, and a hash of its own") {
  Ref original = thread.newObject(node);
  storeField(original, next, original);
  storeField<std::int64_t>(original, number, -7);
  const std::int32_t hash = thread.identityHash(original);
  Ref copy = thread.shallowCopy(original);
  heap.collect(thread);
  CHECK(copy->load<Ref>(next) == original);
  CHECK(copy->load<std::int64_t>(number) == -7);
  CHECK(thread.identityHash(original) == hash);
  CHECK(thread.identityHash(copy) != hash);
}

}  // namespace
}  // namespace classload::vm
