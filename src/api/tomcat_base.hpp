#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace classload::vm {

/// What a Tomcat base folder says about class loaders. All of it throws Error for a file that is malformed.
class TomcatBase {
 public:
  struct Application {
    /// Its folder or WAR.
    std::string path;
    bool delegate = false;
  };

  TomcatBase(const std::string& base, const std::string& home);

  /// The locations of the property "<loader>.loader"; nullopt if it is empty, when there is no such loader.
  std::optional<std::vector<std::string>> locationsOf(const std::string& loader) const;
  /// By name.
  std::map<std::string, Application> applications() const;

 private:
  std::string expand(std::string text) const;

  std::string base_;
  std::map<std::string, std::string> properties_;
};

/// The jars directly in `folder`, sorted; none if there is no such folder.
std::vector<std::string> jarsIn(const std::string& folder);

}  // namespace classload::vm
