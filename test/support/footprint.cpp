#include "support/footprint.hpp"

#include <malloc.h>
#include <unistd.h>

#include <boost/filesystem/directory.hpp>
#include <fstream>
#include <sstream>
#include <string>

#include "base/memory_pool.hpp"

namespace classload::test {
namespace {

namespace fs = boost::filesystem;

std::size_t entriesIn(const char* folder) {
  return static_cast<std::size_t>(std::distance(fs::directory_iterator(folder), fs::directory_iterator()));
}

/// The size of the mapping on a line of /proc/self/maps, or 0 unless it is writable and has no name.
std::size_t anonymousBytesOf(const std::string& line) {
  std::size_t start = 0;
  std::size_t end = 0;
  char dash = 0;
  std::string permissions, offset, device, inode, name;
  std::istringstream(line) >> std::hex >> start >> dash >> end >> permissions >> offset >> device >> inode >> name;
  return permissions.starts_with("rw") && name.empty() ? end - start : 0;
}

}  // namespace

Footprint Footprint::now() {
  const std::size_t pooledBytes = vm::pooledBytesInUse();
  const struct mallinfo2 heap = mallinfo2();
  Footprint footprint{.allocatedBytes = heap.uordblks + heap.hblkhd + pooledBytes,
                      .descriptors = entriesIn("/proc/self/fd"),
                      .threads = entriesIn("/proc/self/task")};
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;  // the second number
  footprint.residentBytes = pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::ifstream maps("/proc/self/maps");
  for (std::string line; std::getline(maps, line); ++footprint.mappings) {
    // A sanitizer maps memory of its own as it goes.
    if (footprint.allocatedBytes != 0) footprint.mappedBytes += anonymousBytesOf(line);
  }
  return footprint;
}

}  // namespace classload::test
