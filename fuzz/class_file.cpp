// The parser, the dump and both verifiers. Any input must be linked or get a LinkageError.
#include <classload/dump.hpp>

#include "sandpit.hpp"

namespace classload::fuzz {
namespace {

void link(Sandpit& sandpit, const Bytes& classFile) {
  try {
    std::make_shared<DefiningLoader>(sandpit.nextParent())->define(classFile).link();
  } catch (const LinkageError&) {
  } catch (const SecurityException&) {  // a class in java.*
  }
}

/// Version 49 gets type inference in place of type checking.
Bytes asVersion49(Input input) {
  constexpr std::size_t kMajorVersionAt = 7;
  std::vector<std::uint8_t> bytes(input.begin(), input.end());
  if (bytes.size() > kMajorVersionAt) bytes[kMajorVersionAt] = 49;
  return bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static Sandpit sandpit;
  const Bytes classFile = copyOf({data, size});
  dumpClass(classFile);
  link(sandpit, classFile);
  link(sandpit, asVersion49({data, size}));
  return 0;
}

}  // namespace classload::fuzz
