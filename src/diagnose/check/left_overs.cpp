#include "diagnose/check/left_overs.hpp"

#include <algorithm>

#include "classfile/modified_utf8.hpp"
#include "loader/definition.hpp"
#include "loader/loader_delegate.hpp"
#include "loader/loading.hpp"
#include "source/path/search_path.hpp"

namespace classload::vm {
namespace {

bool listsAsInner(const ClassFile& file, std::string_view name) {
  const std::vector<InnerClass> classes = file.innerClasses();
  return std::any_of(classes.begin(), classes.end(),
                     [&](const InnerClass& it) { return file.pool.className(it.inner) == name; });
}

bool isVersioned(Mutator& mutator, const RuntimeClass& type, std::string_view name) {
  const SearchPath* path = delegateOf(type.loader()).ownPath();
  if (path == nullptr) return false;
  const SafeRegion safe(mutator);
  const std::optional<FoundFile> file = path->read(*type.origin->element, classFilePath(binaryName(name)));
  return file && file->entry.starts_with("META-INF/versions/");
}

}  // namespace

bool isLeftOver(Mutator& mutator, const RuntimeClass& type) {
  const PathElementPtr& element = type.origin->element;
  if (!element || !element->manifest || !element->manifest->isMultiRelease()) return false;
  try {
    const LocalScope scope(mutator);
    std::string_view inner = type.name;
    for (std::size_t dollar = inner.rfind('$'); dollar != std::string_view::npos; dollar = inner.rfind('$')) {
      const std::string_view outer = inner.substr(0, dollar);
      if (isVersioned(mutator, type, inner)) return false;
      if (isVersioned(mutator, type, outer)) {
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
