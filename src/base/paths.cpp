#include "base/paths.hpp"

#include <boost/filesystem/operations.hpp>

#include "os/paths.hpp"

namespace classload::vm {
namespace {

namespace fs = boost::filesystem;

// The system would cut such a path short, and open another file.
bool hasNul(const std::string& path) { return path.find('\0') != std::string::npos; }

}  // namespace

std::optional<std::string> canonicalPath(const std::string& path) {
  if (hasNul(path)) return std::nullopt;
  // Boost's canonical() makes twice as many system calls.
  os::Answer<std::string> real = os::realPath(path.empty() ? "." : path);
  return real.succeeded() ? std::optional(std::move(real.value)) : std::nullopt;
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
