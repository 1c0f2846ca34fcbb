#include <classload/tomcat.hpp>

#include "containers/tomcat/deployment.hpp"
#include "containers/tomcat/webapp_loader.hpp"
#include "containers/tomcat/webapp_path.hpp"

namespace classload {
namespace {

std::shared_ptr<UrlClassLoader> makeTomcatLoader(std::string name, std::shared_ptr<ClassLoader> parent,
                                                 const vm::TomcatPath& path, UrlClassLoader::Options options,
                                                 const std::vector<SourceHook>& hooks) {
  ClassPath classPath;
  for (const Location& location : path.locations) classPath.add(location);
  for (const SourceHook& hook : hooks) classPath = classPath.with(hook);
  options.unorderedFolders = path.unorderedFolders;
  return std::make_shared<UrlClassLoader>(std::move(name), std::move(parent), classPath, std::move(options));
}

std::string javaHomeOf(std::shared_ptr<ClassLoader> loader) {
  while (std::shared_ptr<ClassLoader> parent = loader->getParent()) loader = std::move(parent);
  return static_cast<const BootstrapLoader&>(*loader).javaHome();
}

}  // namespace

TomcatTree TomcatTree::open(const std::shared_ptr<ClassLoader>& parent, const std::string& base,
                            const TomcatOptions& options) {
  if (!parent) throw Error("the Tomcat tree has a null parent");
  TomcatTree tree;
  const vm::TomcatBase folder(base, options, javaHomeOf(parent), tree.warnings);
  const auto loaderBelow = [&](const std::shared_ptr<ClassLoader>& above,
                               const char* name) -> std::shared_ptr<ClassLoader> {
    const std::optional<vm::TomcatPath> path = folder.pathOf(name);
    return path ? makeTomcatLoader(name, above, *path, {}, options.hooks) : above;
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
        makeTomcatLoader(name, tree.shared, deployment.path, vm::webappOptions(tree.shared, delegate), options.hooks);
    tree.webapps[name]->id();  // registers the loader, so that errors of other loaders can name it as a near miss
  }
  tree.server->id();
  return tree;
}

std::shared_ptr<UrlClassLoader> TomcatTree::webappLoader(std::string name, std::shared_ptr<ClassLoader> parent,
                                                         const std::string& path, bool delegate,
                                                         const std::vector<SourceHook>& hooks) {
  UrlClassLoader::Options options = vm::webappOptions(parent, delegate);
  return makeTomcatLoader(std::move(name), std::move(parent), vm::webappPath(path), std::move(options), hooks);
}

}  // namespace classload
