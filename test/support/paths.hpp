#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace classload::test {

/// The absolute path of a file of the source tree: sourcePath("test/cases").
std::string sourcePath(std::string_view relative = "");

/// The absolute path of a file of the build tree.
std::string buildPath(std::string_view relative = "");

/// The built `classload` command.
std::string commandPath();

/// The home of the default JDK: JAVA_HOME, or that of the `javac` on PATH. Throws if there is none.
std::string defaultJdk();

/// The homes of the further JDKs that CLASSLOAD_TEST_JDKS lists; it may list none.
std::vector<std::string> otherJdks();

}  // namespace classload::test
