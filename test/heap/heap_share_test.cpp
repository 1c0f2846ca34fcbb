#include "heap/heap_share.hpp"

#include "support/catch.hpp"

namespace classload::test {
namespace {

TEST_CASE("the default heap is HotSpot's share of the memory") {
  const auto mebibytesOf = [](std::uint64_t memory) { return vm::HeapShare().of(memory << 20) >> 20; };
  CHECK(mebibytesOf(200) == 100);
  CHECK(mebibytesOf(300) == 124);
  CHECK(mebibytesOf(4096) == 1024);
}

}  // namespace
}  // namespace classload::test
