#include "os/descriptor.hpp"

#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

namespace classload::os {

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

int openSocket(int family, int type, int protocol) { return ::socket(family, type | SOCK_CLOEXEC, protocol); }

std::uint64_t openFileLimit() {
  rlimit limit{};
  return ::getrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

}  // namespace classload::os
