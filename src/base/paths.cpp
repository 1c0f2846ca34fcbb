#include "base/paths.hpp"

#include <boost/filesystem/operations.hpp>

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

// The system would cut such a path short, and open another file.
bool hasNul(const std::string& path) { return path.find('\0') != std::string::npos; }

}  // namespace

std::optional<std::string> canonicalPath(const std::string& path) {
  if (hasNul(path)) return std::nullopt;
  boost::system::error_code error;
  const fs::path canonical = fs::canonical(path, error);
  if (error) return std::nullopt;
  return canonical.string();
}

bool pathExists(const std::string& path) {
  boost::system::error_code ignored;
  return !hasNul(path) && fs::exists(path, ignored);
}

bool isFolder(const std::string& path) {
  boost::system::error_code ignored;
  return !hasNul(path) && fs::is_directory(path, ignored);
}

}  // namespace classload::vm
