#include "diagnose/check/left_overs.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "loader/definition.hpp"
#include "loader/loader_delegate.hpp"
#include "loader/loading.hpp"
#include "loader/modules.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {
namespace {

bool listsAsInner(const ClassFile& file, std::string_view name) {
  const std::vector<InnerClass> classes = file.innerClasses();
  return std::any_of(classes.begin(), classes.end(),
                     [&](const InnerClass& it) { return file.pool.className(it.inner) == name; });
}

/// Where a class was read from. Either part may be null.
struct HomeJar {
  const SearchPath* path = nullptr;
  PathElementPtr element{};

  bool isMultiRelease() const {
    return path != nullptr && element && element->manifest && element->manifest->isMultiRelease();
  }

  bool isVersioned(Mutator& mutator, std::string_view name) const {
    const SafeRegion safe(mutator);
    const std::optional<FoundFile> file = path->read(*element, classFilePath(binaryName(name)));
    return file && file->entry.starts_with("META-INF/versions/");
  }
};

HomeJar homeJarOf(Mutator& mutator, Inventory& inventory, const RuntimeClass& type) {
  if (type.loader().kind() != LoaderKind::Java) {
    const SearchPath* ofModule = moduleOf(type).contents();
    return {ofModule != nullptr ? ofModule : delegateOf(type.loader()).ownPath(), type.origin->element};
  }
  // A URLClassLoader has read the class itself, so its URLs have to be searched again.
  for (const OwnPath& own : inventory.contentsOf(mutator, type.loader()).paths()) {
    const SafeRegion safe(mutator);
    if (const std::optional<FoundFile> file = own.files->find(classFilePath(type.binaryName()))) {
      return {own.files, file->element};
    }
  }
  return {};
}

}  // namespace

bool isLeftOver(Mutator& mutator, Inventory& inventory, const RuntimeClass& type) {
  try {
    const HomeJar jar = homeJarOf(mutator, inventory, type);
    if (!jar.isMultiRelease()) return false;
    const LocalScope scope(mutator);
    std::string_view inner = type.name;
    for (std::size_t dollar = inner.rfind('$'); dollar != std::string_view::npos; dollar = inner.rfind('$')) {
      const std::string_view outer = inner.substr(0, dollar);
      if (jar.isVersioned(mutator, inner)) return false;
      if (jar.isVersioned(mutator, outer)) {
        return !listsAsInner(loadClass(mutator, type.loader(), outer, &type).file.keepWhole(), inner);
      }
      inner = outer;
    }
    return false;
  } catch (const JavaException&) {
    return false;
  } catch (const SourceError&) {
    return false;
  }
}

}  // namespace classload::vm
