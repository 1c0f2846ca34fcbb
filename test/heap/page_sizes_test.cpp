#include <algorithm>
#include <span>
#include <vector>

#include "heap/object_memory.hpp"
#include "support/catch.hpp"

namespace classload::test {
namespace {

TEST_CASE("blocks that were freed come back zeroed, whatever the size of a page") {
  const std::size_t pageBytes = std::max(os::pageSize(), GENERATE(as<std::size_t>(), 4, 16, 64, 256) << 10);
  // More than is kept spare. One block more or less decides whether the rest starts in the middle of a page.
  const std::size_t blocks = GENERATE(640, 641);
  CAPTURE(pageBytes, blocks);
  vm::ObjectMemory memory(vm::GrowthPolicy(1 << 20), pageBytes);
  for (int round = 0; round < 3; ++round) {
    std::size_t dirtyRuns = 0;
    for (std::size_t block = 0; block < blocks; ++block) {
      const vm::FreeRun run = memory.takeRun(vm::sizeClassOf(vm::kLargestCell), std::size_t{32} << 10);
      const std::vector<std::byte> zeros(run.bytesLeft);
      if (zeros.empty() || !std::equal(zeros.begin(), zeros.end(), run.next)) ++dirtyRuns;
      std::fill_n(run.next, run.bytesLeft, std::byte{0xFF});
    }
    CHECK(dirtyRuns == 0);
    memory.clearMarks();
    memory.sweep(false);
  }
}

}  // namespace
}  // namespace classload::test
