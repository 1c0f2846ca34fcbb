#include "os/read_only_file.hpp"

#include <array>
#include <cstdio>

#include "os/mapped_file.hpp"
#include "support/catch.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

TEST_CASE("a path with no regular file is absent, which is no error") {
  const TempFolder folder;
  const std::string file = folder.write("file", "text");
  for (const std::string& path : {folder.path(), folder.path("none"), file + "/below", file + '\0' + "more"}) {
    std::error_code error;
    CHECK_FALSE(os::ReadOnlyFile::open(path, error));
    CHECK_FALSE(error);
  }
}

TEST_CASE("a file is read as far as it goes, and tells when it has changed") {
  const TempFolder folder;
  std::error_code error;
  const os::ReadOnlyFile file = os::ReadOnlyFile::open(folder.write("file", "abcde"), error).value();
  std::array<std::uint8_t, 3> buffer{};
  CHECK(file.readAt(3, buffer) == 2);
  CHECK(buffer == std::array<std::uint8_t, 3>{'d', 'e', 0});
  CHECK(file.stillHas(file.stamp()));
  folder.write("file", "abcdef");
  CHECK_FALSE(file.stillHas(file.stamp()));
}

TEST_CASE("a mapping outlives the file's descriptor and its name") {
  const TempFolder folder;
  const std::string path = folder.write("file", "abc");
  std::error_code error;
  const os::MappedFile mapping(os::ReadOnlyFile::open(path, error).value().descriptor(), 3);
  REQUIRE(std::remove(path.c_str()) == 0);
  CHECK(std::string(mapping.bytes().begin(), mapping.bytes().end()) == "abc");
  CHECK_THROWS_AS(os::MappedFile(-1, 3), std::system_error);
}

}  // namespace
}  // namespace classload::test
