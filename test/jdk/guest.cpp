#include "jdk/guest.hpp"

#include <classload/testing/sources.hpp>

#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {
namespace {

Runtime::Options withGuest(const std::string& javaHome, Runtime::Options options) {
  static const auto kClasses = testing::compileJava({{"Guest", readFile(sourcePath("test/jdk/Guest.java"))}});
  options.javaHome = javaHome;
  options.classPath = {kClasses};
  return options;
}

}  // namespace

Guest::Guest(const std::string& javaHome, Runtime::Options options)
    : runtime_(withGuest(javaHome, std::move(options))), type_(runtime_.systemLoader()->loadClass("Guest")) {}

}  // namespace classload::test
