#pragma once

#include "plugins/tenants.hpp"

namespace classload::test {

/// The classes of Knots.java.
inline std::shared_ptr<const ByteSource> knotClasses() {
  static const auto kClasses = javaClasses("Knots");
  return kClasses;
}

}  // namespace classload::test
