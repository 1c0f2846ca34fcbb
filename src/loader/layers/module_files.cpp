#include "loader/layers/module_files.hpp"

#include "classfile/modified_utf8.hpp"
#include "loader/definition.hpp"
#include "loader/loaders.hpp"
#include "loader/path_loading.hpp"
#include "loader/system_modules.hpp"

namespace classload::vm {
namespace {

const Jimage& imageOf(const Mutator& mutator) { return *mutator.world().get<Loaders>().modules().image(); }

/// A patch's copy of a class of the JDK is JDK code, so that its native methods are bound, but it is checked and
/// verified like any other class.
RuntimeClass* defineReplacement(Mutator& mutator, const Module& module, std::string_view name) {
  const std::string path = modifiedToUtf8(name) + ".class";
  std::optional<FoundFile> found;
  {
    const SafeRegion safe(mutator);
    found = module.contents()->find(path);
  }
  if (!found) return nullptr;
  ClassOrigin& origin = module.loader().space().arena().make<ClassOrigin>(module.origin());
  origin.location = found->element->location;
  origin.url = found->element->url;
  origin.element = found->element;
  origin.isTransformed = true;
  return &defineFoundClass(mutator, module.loader(), name, {std::move(found->bytes)}, origin);
}

bool isFolderOfPackages(const Module& module, std::string_view path) {
  const auto& packages = module.declaration()->packages;
  const std::string folder = utf8ToModified(path) + '/';
  const auto below = packages.lower_bound(folder);
  return packages.contains(utf8ToModified(path)) || (below != packages.end() && below->starts_with(folder));
}

}  // namespace

RuntimeClass* defineFromModule(Mutator& mutator, const Module& module, std::string_view name) {
  const SearchPath* contents = module.contents();
  std::optional<Bytes> inImage =
      module.isSystem() ? imageOf(mutator).read(module.name(), concat(name, ".class")) : std::nullopt;
  if (!inImage) return contents != nullptr ? defineFromPath(mutator, module.loader(), *contents, name) : nullptr;
  if (RuntimeClass* replaced = contents != nullptr ? defineReplacement(mutator, module, name) : nullptr)
    return replaced;
  return &defineFoundClass(mutator, module.loader(), name, {std::move(*inImage)}, module.origin());
}

std::optional<FoundResource> findInModule(Mutator& mutator, const Module& module, std::string_view path) {
  if (const SearchPath* contents = module.contents()) {
    for (FoundResource& found : findResourcesOnPath(mutator, *contents, path, true)) {
      // The JDK spells a module's URLs in this way, and always ends that of a folder in a slash.
      constexpr std::string_view kInJar = "jar:file:/";
      if (found.url.starts_with(kInJar)) found.url.insert(kInJar.size(), "//");
      if (!found.url.empty() && !found.url.ends_with('/') && isFolderOfPackages(module, path)) found.url += '/';
      return std::move(found);
    }
  }
  std::optional<Bytes> inImage = module.isSystem() ? imageOf(mutator).read(module.name(), path) : std::nullopt;
  if (!inImage) return std::nullopt;
  return FoundResource{std::move(*inImage), module.origin().location, concat(module.origin().url, '/', path)};
}

std::vector<FoundResource> findInModules(Mutator& mutator, const std::vector<Module*>& modules, std::string_view path) {
  std::vector<FoundResource> copies;
  for (const Module* module : modules) {
    if (std::optional<FoundResource> found = findInModule(mutator, *module, path)) copies.push_back(std::move(*found));
  }
  return copies;
}

std::string packageOfResource(std::string_view path) {
  return path.ends_with('/') ? std::string() : utf8ToModified(packageOf(path));
}

bool isHiddenResource(const Module& owner, std::string_view path) {
  return !path.ends_with(".class") && !owner.opens(packageOfResource(path), Audience::everyone()) &&
         !isFolderOfPackages(owner, path);
}

std::vector<std::string> listModule(Mutator& mutator, const Module& module) {
  const SafeRegion safe(mutator);
  std::set<std::string> paths;
  if (module.isSystem()) {
    for (Jimage::Entry& entry : imageOf(mutator).list()) {
      if (entry.module == module.name()) paths.insert(std::move(entry.path));
    }
  }
  if (const SearchPath* contents = module.contents()) {
    std::set<std::string> folders;
    for (const PathElementPtr& element : contents->elements()) {
      for (const std::string& file : contents->list(*element).value_or(std::vector<std::string>())) {
        if (element->manifest && element->manifest->isMultiRelease() && file.starts_with("META-INF/versions/"))
          continue;
        paths.insert(file);
        for (auto folder = packageOf(file); !folder.empty(); folder = packageOf(folder)) {
          folders.insert(concat(folder, '/'));
        }
      }
    }
    // A jar need not have entries for its folders.
    for (const std::string& folder : folders) {
      if (!contents->locate(folder, 1).empty()) paths.insert(folder);
    }
  }
  return {paths.begin(), paths.end()};
}

std::string describeMissInModule(Mutator& mutator, const Module& module) {
  std::string miss = module.contents() != nullptr ? describeMissOnPath(mutator, *module.contents()) : "";
  if (module.isSystem()) miss += concat(miss.empty() ? "" : ", ", "not in the JDK image");
  return concat(miss, ", whose module ", module.name(), " owns the package");
}

}  // namespace classload::vm
