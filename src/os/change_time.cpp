#include "os/change_time.hpp"

#include <sys/stat.h>

#include <ctime>

namespace classload::os {

std::optional<std::int64_t> settledChangeTime(int descriptor) {
  constexpr std::time_t kCoarsestTickSeconds = 2;
  struct stat status {};
  if (::fstat(descriptor, &status) != 0 || std::time(nullptr) - status.st_ctime <= kCoarsestTickSeconds) {
    return std::nullopt;
  }
  return status.st_ctime;
}

}  // namespace classload::os
