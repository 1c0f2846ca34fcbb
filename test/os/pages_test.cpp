#include "os/pages.hpp"

#include <algorithm>
#include <cstdint>

#include "support/catch.hpp"

namespace classload::test {
namespace {

TEST_CASE("discarding zeroes the whole pages of a range and nothing else, whatever the size of a page") {
  const std::size_t page = std::max(os::pageSize(), GENERATE(as<std::size_t>(), 4, 16, 64) << 10);
  // In halves of a page: where the range starts and ends, and where the whole pages within it do.
  const auto [from, to, zeroFrom, zeroTo] =
      GENERATE(table<std::size_t, std::size_t, std::size_t, std::size_t>({{0, 1, 0, 0},
                                                                          {1, 2, 0, 0},
                                                                          {1, 3, 0, 0},
                                                                          {2, 2, 0, 0},
                                                                          {0, 2, 0, 2},
                                                                          {0, 3, 0, 2},
                                                                          {1, 4, 2, 4},
                                                                          {1, 7, 2, 6}}));
  const std::size_t half = page / 2;
  const os::Pages pages = os::Pages::allocate(5 * page);
  REQUIRE(pages);
  const std::span<std::byte> all =
      pages.bytes().subspan(page - reinterpret_cast<std::uintptr_t>(pages.bytes().data()) % page);
  std::fill(all.begin(), all.end(), std::byte{1});

  const std::span<std::byte> zeroed = os::discardWholePages(all.subspan(from * half, (to - from) * half), page);
  REQUIRE(zeroed.size() == (zeroTo - zeroFrom) * half);
  CHECK((zeroed.empty() || zeroed.data() == all.data() + zeroFrom * half));
  CHECK(std::count(zeroed.begin(), zeroed.end(), std::byte{0}) == std::ssize(zeroed));
  CHECK(std::count(all.begin(), all.end(), std::byte{0}) == std::ssize(zeroed));
}

}  // namespace
}  // namespace classload::test
