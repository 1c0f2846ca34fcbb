#pragma once

#include <sys/resource.h>

namespace classload::test {

/// Sets the process's soft limit on open files while it lives.
class OpenFileLimit {
 public:
  explicit OpenFileLimit(rlim_t files) {
    ::getrlimit(RLIMIT_NOFILE, &usual_);
    const rlimit wanted{files, usual_.rlim_max};
    ::setrlimit(RLIMIT_NOFILE, &wanted);
  }
  ~OpenFileLimit() { ::setrlimit(RLIMIT_NOFILE, &usual_); }
  OpenFileLimit(const OpenFileLimit&) = delete;
  OpenFileLimit& operator=(const OpenFileLimit&) = delete;

 private:
  rlimit usual_{};
};

}  // namespace classload::test
