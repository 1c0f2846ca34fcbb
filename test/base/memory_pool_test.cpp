#include "base/memory_pool.hpp"

#include <algorithm>
#include <vector>

#include "support/catch.hpp"

namespace classload::vm {
namespace {

TEST_CASE("pooled pieces keep their content, within the pool and beyond it") {
  const std::size_t inUseBefore = pooledBytesInUse();
  std::vector<PooledBytes> pieces;
  const auto markOf = [](std::size_t index) { return static_cast<std::byte>(index); };
  const auto fill = [&](std::size_t index, std::size_t bytes) {
    pieces[index] = makePooledBytes(bytes);
    std::fill_n(pieces[index].get(), bytes, markOf(index));
  };
  for (std::size_t bytes = 0, total = 0; total < 2 * kPoolBytes; total += bytes, bytes += 1 + bytes / 20) {
    pieces.emplace_back();
    fill(pieces.size() - 1, bytes);
  }
  // These take the places that their neighbours in size have just left.
  for (std::size_t index = 0; index < pieces.size(); index += 2) fill(index, pieces[index].get_deleter().bytes + 1);

  for (std::size_t index = 0; index < pieces.size(); ++index) {
    const std::byte* start = pieces[index].get();
    const std::vector<std::byte> expected(pieces[index].get_deleter().bytes, markOf(index));
    REQUIRE(reinterpret_cast<std::uintptr_t>(start) % 16 == 0);
    REQUIRE(std::equal(expected.begin(), expected.end(), start));
  }
  CHECK(pooledBytesInUse() <= kPoolBytes);
  pieces.clear();
  CHECK(pooledBytesInUse() == inUseBefore);
}

}  // namespace
}  // namespace classload::vm
