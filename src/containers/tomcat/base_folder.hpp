#pragma once

#include <classload/tomcat.hpp>

#include "containers/tomcat/xml.hpp"

namespace classload::vm {

/// The path of one of Tomcat's loaders.
struct TomcatPath {
  std::vector<Location> locations{};
  /// As in UrlClassLoader::Options.
  std::vector<std::string> unorderedFolders{};
};

/// A Tomcat base folder, with its home and its system properties. All of it throws Error for a file that is malformed.
class TomcatBase {
 public:
  /// Adds to `warnings` for as long as it lives.
  TomcatBase(const std::string& base, const TomcatOptions& options, const std::string& javaHome,
             std::vector<std::string>& warnings);

  /// `path` itself if it is absolute.
  std::string resolve(const std::string& path) const;
  void warn(const std::string& warning) const;

  /// The path of "common", "server" or "shared"; nullopt if there is no such loader.
  std::optional<TomcatPath> pathOf(const std::string& loader) const;
  /// Parses a file whose root must be `rootName`, and fills the properties into its attributes.
  XmlElement parse(std::string_view content, const std::string& location, std::string_view rootName,
                   bool mayInclude = false) const;
  /// The same for a file of the server's own; nullopt if there is none.
  std::optional<XmlElement> read(const std::string& path, std::string_view rootName) const;

 private:
  void readProperties();
  void addStartUpJars(TomcatPath& path) const;
  void warnOfMissingHome() const;
  std::string expandInXml(std::string_view text, int depth = 0) const;
  void expandAttributes(XmlElement& element) const;

  std::string base_;
  std::string home_;
  std::map<std::string, std::string> systemProperties_;
  std::map<std::string, std::string> catalinaProperties_;
  std::vector<std::string>& warnings_;
};

/// The names in `folder`, sorted; none if there is no such folder.
std::vector<std::string> namesIn(const std::string& folder);

}  // namespace classload::vm
