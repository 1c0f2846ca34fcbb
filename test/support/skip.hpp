#pragma once

#include <string>

#include "support/catch.hpp"

namespace classload::test {

/// Reports that the running test cannot be done here: `return skip("why")`.
inline void skip(const std::string& reason) {
#ifdef SKIP
  SKIP(reason);
#else
  WARN("skipped: " << reason);  // Catch2 counts skipped tests only from version 3.3 on
#endif
}

}  // namespace classload::test
