#include "os/descriptor.hpp"

#include <sys/resource.h>
#include <unistd.h>

namespace classload::os {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

std::uint64_t openFileLimit() {
  rlimit limit{};
  return ::getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

}  // namespace classload::os
