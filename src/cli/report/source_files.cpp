#include "cli/report/source_files.hpp"

#include <algorithm>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>

#include "base/text.hpp"

namespace classload::cli {
namespace {

namespace fs = boost::filesystem;

/// The working folder may be someone's home folder.
constexpr std::size_t kMostEntriesOfRoot = 500'000;

/// Where below a source root the file may be.
std::vector<std::string> likelyPathsOf(const std::string& className, const std::string& fileName) {
  if (className.find('/') != std::string::npos) return {className};
  const std::string path = vm::slashed(className);
  const std::size_t nameAt = path.rfind('/') + 1;
  if (!fileName.empty()) return {path.substr(0, nameAt) + fileName};
  const std::string outer = path.substr(0, path.find('$', nameAt + 1));
  return {outer + ".java", outer + ".kt", outer + ".scala", outer + ".groovy"};
}

}  // namespace

std::string pathInProject(const std::string& path) {
  const fs::path absolute = fs::absolute(path).lexically_normal();
  const fs::path relative = absolute.lexically_relative(fs::current_path());
  return (relative.empty() || *relative.begin() == ".." ? absolute : relative).generic_string();
}

SourceFiles::SourceFiles(const std::vector<std::string>& roots) {
  if (roots.empty()) list(".");
  for (const std::string& root : roots) {
    boost::system::error_code error;
    if (!fs::is_directory(root, error)) throw Error("--source-root names no folder: " + root);
    list(root);
  }
}

void SourceFiles::list(const std::string& root) {
  std::vector<fs::path> folders{root};
  std::size_t entries = 0;
  for (std::size_t done = 0; done < folders.size() && entries < kMostEntriesOfRoot; ++done) {
    boost::system::error_code error;
    for (fs::directory_iterator at(folders[done], error), end; !error && at != end; at.increment(error), ++entries) {
      const std::string name = at->path().filename().string();
      if (name.starts_with('.') || name.ends_with(".class") || name == "node_modules") continue;
      boost::system::error_code ignored;
      if (fs::is_directory(at->symlink_status(ignored))) {
        folders.push_back(at->path());
      } else {
        pathsByName_.emplace(name, at->path().generic_string());
      }
    }
  }
}

std::string SourceFiles::find(const std::string& className, const std::string& fileName, const Place& place) const {
  std::vector<std::string> fitting;
  for (const std::string& wanted : likelyPathsOf(className, fileName)) {
    for (auto [at, end] = pathsByName_.equal_range(wanted.substr(wanted.rfind('/') + 1)); at != end; ++at) {
      const std::string path = pathInProject(at->second);
      if (('/' + path).ends_with('/' + wanted)) fitting.push_back(path);
    }
  }
  // Kotlin and Scala need no folder for each package. A library's class must not be taken for the project's, though.
  const bool mayBeAnywhere = !fileName.ends_with(".java") && !place.location.ends_with(".jar");
  if (fitting.empty() && mayBeAnywhere && pathsByName_.count(fileName) == 1) {
    return pathInProject(pathsByName_.find(fileName)->second);
  }
  if (fitting.empty()) return {};
  // Of several modules' files, take the one nearest to the compiled class, but not a copy that the build put beside it.
  const std::string built = pathInProject(place.location) + '/';
  const auto nearness = [&](const std::string& path) {
    return std::pair(!path.starts_with(built), std::ranges::mismatch(path, built).in1 - path.begin());
  };
  std::sort(fitting.begin(), fitting.end());
  return *std::ranges::max_element(fitting, {}, nearness);
}

}  // namespace classload::cli
