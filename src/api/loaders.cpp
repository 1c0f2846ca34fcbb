#include <classload/loaders.hpp>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/subclass_loader.hpp"
#include "classfile/modified_utf8.hpp"
#include "loader/path_loading.hpp"

namespace classload {
namespace {

/// "a/b/" for "a.b", and for "a.b." and "a.b.*", as people also write it.
std::vector<std::string> foldersOf(const std::vector<std::string>& packages) {
  std::vector<std::string> folders;
  for (const std::string& package : packages) {
    std::string folder = vm::slashed(package);
    folder.erase(folder.find_last_not_of("/*") + 1);
    folders.push_back(folder.empty() ? folder : folder + '/');
  }
  return folders;
}

std::vector<Bytes> readResources(const UrlClassLoader& self, std::string_view path, bool firstOnly) {
  return vm::enterWith(self, [&](vm::Thread& thread, vm::Loader& /*loader*/) {
    std::vector<Bytes> contents;
    for (const auto& found : vm::findResourcesOnPath(thread, *vm::Access::stateOf(self).searchPath, path, firstOnly)) {
      contents.push_back(vm::readWithOrigin(thread, path, found));
    }
    return contents;
  });
}

}  // namespace

std::shared_ptr<UrlClassLoader> UrlClassLoader::create(std::string name, std::shared_ptr<ClassLoader> parent,
                                                       const ClassPath& path, Delegation delegation,
                                                       const std::vector<std::string>& parentPackages) {
  return std::make_shared<UrlClassLoader>(std::move(name), std::move(parent), path, delegation, parentPackages);
}

UrlClassLoader::UrlClassLoader(std::string name, std::shared_ptr<ClassLoader> parent, const ClassPath& path,
                               Delegation delegation, const std::vector<std::string>& parentPackages)
    : UrlClassLoader(std::move(name), std::move(parent), path, Options()) {
  vm::Access::stateOf(*this).rules = {.usual = delegation, .parentFolders = foldersOf(parentPackages)};
}

UrlClassLoader::UrlClassLoader(std::string name, std::shared_ptr<ClassLoader> parent, const ClassPath& path,
                               Options options)
    : ClassLoader(std::move(name), std::move(parent)) {
  for (const Location& location : path.locations()) locations_.push_back(location.text());
  vm::LoaderState& state = vm::Access::stateOf(*this);
  state.classPath = path;
  state.rules = {.hostFunction = std::move(options.delegationFor), .jdkClassesFirst = options.jdkClassesFirst};
  state.unorderedFolders = std::move(options.unorderedFolders);
}

std::vector<std::string> UrlClassLoader::locations() const { return locations_; }

void UrlClassLoader::close() {
  vm::LoaderState& state = vm::Access::stateOf(*this);
  ClassPath unused;  // outlives the lock, as a source's destructor is host code
  {
    const std::lock_guard guard(state.mutex);
    if (state.classPath) return std::swap(*state.classPath, unused);
  }
  state.searchPath->close();
}

std::optional<Class> UrlClassLoader::findClass(std::string_view name) {
  if (!vm::isBinaryName(name)) return std::nullopt;
  return vm::enterWith(*this, [&](vm::Thread& thread, vm::Loader& loader) {
    const vm::SearchPath& path = *vm::Access::stateOf(*this).searchPath;
    return vm::handleOf(thread, vm::defineFromPath(thread, loader, path, vm::internalName(name)));
  });
}

std::optional<Bytes> UrlClassLoader::findResource(std::string_view path) {
  std::vector<Bytes> found = readResources(*this, path, true);
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::vector<Bytes> UrlClassLoader::findResources(std::string_view path) { return readResources(*this, path, false); }

Delegation UrlClassLoader::delegationFor(std::string_view path) const {
  return vm::Access::stateOf(*this).rules.forPath(path);
}

std::shared_ptr<FilterClassLoader> FilterClassLoader::create(std::string name, std::shared_ptr<ClassLoader> parent,
                                                             const std::vector<std::string>& packages) {
  return std::make_shared<FilterClassLoader>(std::move(name), std::move(parent), packages);
}

FilterClassLoader::FilterClassLoader(std::string name, std::shared_ptr<ClassLoader> parent,
                                     const std::vector<std::string>& packages)
    : ClassLoader(std::move(name), std::move(parent)) {
  vm::Access::stateOf(*this).rules = {.usual = Delegation::Isolated, .parentFolders = foldersOf(packages)};
}

}  // namespace classload
