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
  for (Loader* owner = &loader; isNew && owner != nullptr; owner = owner->parent()) {
    const SearchPath* path = delegateOf(*owner).ownPath();
    if (path == nullptr) continue;
    const SafeRegion safe(mutator_);
    for (const PathElementPtr& element : path->elements()) {
      for (const std::string& file : path->list(*element).value_or(std::vector<std::string>())) {
        std::string_view package = file.ends_with(".class") ? packageOf(file) : "";
        while (!package.empty() && entry->second.insert(dotted(package)).second) package = packageOf(package);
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
