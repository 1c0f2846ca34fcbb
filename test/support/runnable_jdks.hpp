#pragma once

#include <string>
#include <vector>

namespace classload::test {

/// The homes of the JDKs at hand whose class library can be run.
std::vector<std::string> runnableJdks();

}  // namespace classload::test
