// The view and the editor. Any input must be read and edited, or get a ClassFormatError.
#include "../test/class_files/every_use.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  classload::test::useInEveryWay(std::vector<std::uint8_t>(data, data + size));
  return 0;
}
