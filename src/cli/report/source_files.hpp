#pragma once

#include <classload/check.hpp>

#include <map>

namespace classload::cli {

/// Finds the source files of classes in a project's folders.
class SourceFiles {
 public:
  /// Lists the files below `roots`, or below the working folder if there are none. Throws Error for a root that is no
  /// folder.
  explicit SourceFiles(const std::vector<std::string>& roots);

  /// The path as pathInProject() gives it; empty if no file fits. `className` may be the path of a resource, and
  /// `fileName` may be empty.
  std::string find(const std::string& className, const std::string& fileName, const Place& place) const;

 private:
  void list(const std::string& root);

  std::multimap<std::string, std::string> pathsByName_;
};

/// Relative to the working folder if it is below that, and otherwise absolute.
std::string pathInProject(const std::string& path);

}  // namespace classload::cli
