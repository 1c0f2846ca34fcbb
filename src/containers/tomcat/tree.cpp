#include <classload/tomcat.hpp>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "api/runtime_parts.hpp"
#include "containers/tomcat/deployment.hpp"
#include "containers/tomcat/webapp_loader.hpp"
#include "containers/tomcat/webapp_path.hpp"

namespace classload {
namespace {

template <class Loader>
std::shared_ptr<UrlClassLoader> makeTomcatLoader(std::string name, std::shared_ptr<ClassLoader> parent,
                                                 const vm::TomcatPath& path, bool delegate,
                                                 const std::vector<SourceHook>& hooks) {
  ClassPath classPath;
  for (const Location& location : path.locations) classPath.add(location);
  for (const SourceHook& hook : hooks) classPath = classPath.with(hook);
  auto loader = std::make_shared<Loader>(std::move(name), std::move(parent), classPath,
                                         delegate ? Delegation::ParentFirst : Delegation::ChildFirst);
  vm::Access::stateOf(*loader).unsortedFolders = path.unsortedFolders;
  return loader;
}

}  // namespace

TomcatTree TomcatTree::open(const std::shared_ptr<ClassLoader>& parent, const std::string& base,
                            const TomcatOptions& options) {
  if (!parent) throw Error("the Tomcat tree has a null parent");
  const std::string javaHome = vm::enter(vm::threadRegistryOf(*parent),
                                         [](vm::Thread& thread) { return vm::RuntimeParts::of(thread).javaHome(); });
  TomcatTree tree;
  const vm::TomcatBase folder(base, options, javaHome, tree.warnings);
  const auto loaderBelow = [&](const std::shared_ptr<ClassLoader>& above,
                               const char* name) -> std::shared_ptr<ClassLoader> {
    const std::optional<vm::TomcatPath> path = folder.pathOf(name);
    return path ? makeTomcatLoader<UrlClassLoader>(name, above, *path, true, options.hooks) : above;
  };
  tree.common = loaderBelow(parent, "common");
  tree.server = loaderBelow(tree.common, "server");
  tree.shared = loaderBelow(tree.common, "shared");
  for (const auto& [name, deployment] : vm::findDeployments(folder)) {
    if (!deployment.failure.empty()) {
      tree.failedWebapps[name] = deployment.failure;
      continue;
    }
    const bool delegate = options.delegate.value_or(deployment.delegate);
    tree.webapps[name] =
        makeTomcatLoader<vm::WebappLoader>(name, tree.shared, deployment.path, delegate, options.hooks);
    tree.webapps[name]->id();  // its first use, so that a miss elsewhere in the tree can point to it
  }
  tree.server->id();
  return tree;
}

std::shared_ptr<UrlClassLoader> TomcatTree::webappLoader(std::string name, std::shared_ptr<ClassLoader> parent,
                                                         const std::string& path, bool delegate,
                                                         const std::vector<SourceHook>& hooks) {
  return makeTomcatLoader<vm::WebappLoader>(std::move(name), std::move(parent), vm::webappPath(path), delegate, hooks);
}

}  // namespace classload
