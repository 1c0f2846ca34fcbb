#include "diagnose/check/missing_libraries.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "loader/loader_delegate.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {
namespace {

constexpr std::array<std::string_view, 16> kSharedRoots{
    "org",   "com",     "net", "io",  "de",      "ch",         "edu",        "java",
    "javax", "jakarta", "jdk", "sun", "com.sun", "org.apache", "com.google", "org.eclipse"};

}  // namespace

const std::set<std::string>& MissingLibraries::packagesSeenBy(Loader& loader) {
  const auto [entry, isNew] = packages_.try_emplace(&loader);
  if (!isNew) return entry->second;
  for (Loader* owner : loadersReachedBy(mutator_, loader)) {
    for (const OwnPath& path : inventory_.contentsOf(mutator_, *owner).paths()) {
      const SafeRegion safe(mutator_);
      for (const PathElementPtr& element : path.files->elements()) {
        for (const std::string& name : path.classesIn(*element).value_or(std::vector<std::string>())) {
          std::string_view package = packageOf(name);
          while (!package.empty() && entry->second.insert(dotted(package)).second) package = packageOf(package);
        }
      }
    }
  }
  return entry->second;
}

std::string MissingLibraries::rootOf(Loader& loader, const std::string& className) {
  std::string root;
  for (std::size_t dot = className.find('.'); dot != std::string::npos; dot = className.find('.', dot + 1)) {
    root = className.substr(0, dot);
    if (std::count(kSharedRoots.begin(), kSharedRoots.end(), root) == 0 && !packagesSeenBy(loader).contains(root))
      break;
  }
  return root.empty() ? "(the unnamed package)" : root;
}

}  // namespace classload::vm
