#include "support/runnable_jdks.hpp"

#include "source/jdk/jdk_home.hpp"
#include "support/paths.hpp"

namespace classload::test {

std::vector<std::string> runnableJdks() {
  std::vector<std::string> homes{defaultJdk()};
  for (const std::string& home : otherJdks()) {
    if (vm::JdkHome::find(home).feature > vm::JdkHome::find(homes[0]).feature) homes.push_back(home);
  }
  return homes;
}

}  // namespace classload::test
