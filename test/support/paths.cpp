#include "support/paths.hpp"

#include <boost/filesystem/operations.hpp>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace classload::test {
namespace {

namespace fs = boost::filesystem;

std::vector<std::string> pathsIn(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value != nullptr ? value : "");
  std::vector<std::string> paths;
  for (std::string path; std::getline(list, path, ':');) {
    if (!path.empty()) paths.push_back(path);
  }
  return paths;
}

}  // namespace

std::string sourcePath(std::string_view relative) { return CLASSLOAD_SOURCE_DIR "/" + std::string(relative); }

std::string buildPath(std::string_view relative) { return CLASSLOAD_BUILD_DIR "/" + std::string(relative); }

std::string commandPath() { return buildPath("classload"); }

std::string defaultJdk() {
  if (const char* home = std::getenv("JAVA_HOME"); home != nullptr && *home != '\0') return home;
  for (const std::string& folder : pathsIn("PATH")) {
    const fs::path javac = fs::path(folder) / "javac";
    if (fs::exists(javac)) return fs::canonical(javac).parent_path().parent_path().string();
  }
  throw std::runtime_error("this test needs a JDK: set JAVA_HOME or put javac on PATH");
}

std::vector<std::string> otherJdks() { return pathsIn("CLASSLOAD_TEST_JDKS"); }

}  // namespace classload::test
