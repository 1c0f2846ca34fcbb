#include "source/path/wildcard.hpp"

#include <boost/filesystem/directory.hpp>

#include "source/file.hpp"

namespace classload::vm {

bool isWildcard(const std::string& path) { return (path == "*" || path.ends_with("/*")) && !pathExists(path); }

std::vector<std::string> expandWildcard(const std::string& wildcard) {
  const std::string folder = wildcard.substr(0, wildcard.size() - 1);
  std::vector<std::string> jars;
  boost::system::error_code error;
  for (boost::filesystem::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    if (name.ends_with(".jar") || name.ends_with(".JAR")) jars.push_back(folder + name);
  }
  return jars;
}

}  // namespace classload::vm
