#include <classload/tomcat.hpp>

#include <algorithm>
#include <array>

#include "api/access.hpp"
#include "api/tomcat_base.hpp"
#include "loader/loaders.hpp"
#include "source/file.hpp"
#include "source/location_rules.hpp"

namespace classload {
namespace {

/// The packages that a web application may not replace, and the exceptions among them.
constexpr std::array<std::string_view, 13> kContainerFolders{"jakarta/annotation/",
                                                             "jakarta/el/",
                                                             "jakarta/servlet/",
                                                             "jakarta/websocket/",
                                                             "jakarta/security/auth/message/",
                                                             "javax/websocket/",
                                                             "org/apache/catalina/",
                                                             "org/apache/coyote/",
                                                             "org/apache/el/",
                                                             "org/apache/jasper/",
                                                             "org/apache/juli/",
                                                             "org/apache/naming/",
                                                             "org/apache/tomcat/"};
constexpr std::array<std::string_view, 2> kReplaceableFolders{"jakarta/servlet/jsp/jstl/", "org/apache/tomcat/jdbc/"};

bool belongsToContainer(std::string_view path) {
  const auto holds = [&](std::string_view folder) { return path.starts_with(folder); };
  return std::any_of(kContainerFolders.begin(), kContainerFolders.end(), holds) &&
         std::none_of(kReplaceableFolders.begin(), kReplaceableFolders.end(), holds);
}

class WebappLoader final : public UrlClassLoader {
 public:
  using UrlClassLoader::UrlClassLoader;

 private:
  // Tomcat first looks whether the JDK has the class, so that no application can replace one.
  std::optional<Class> lookupClass(std::string_view name) override {
    const auto platform = vm::enterWith(*this, [](vm::Thread& thread, vm::Loader& /*self*/) {
      return vm::handleOf(thread, thread.world().loaders->platform());
    });
    std::optional<Class> found = platform->tryLoadClass(name);
    return found ? found : UrlClassLoader::lookupClass(name);
  }

  Delegation delegationFor(std::string_view path) const override {
    return belongsToContainer(path) ? Delegation::ParentFirst : UrlClassLoader::delegationFor(path);
  }
};

ClassPath pathOf(const std::vector<std::string>& locations, const std::vector<SourceHook>& hooks,
                 vm::LocationRules rules) {
  ClassPath path;
  for (const std::string& location : locations) path.add(vm::LocationAccess::make(location, rules));
  for (const SourceHook& hook : hooks) path = path.with(hook);
  return path;
}

ClassPath pathOfApplication(const std::string& path, const std::vector<SourceHook>& hooks) {
  if (!vm::isFolder(path)) return pathOf({path}, hooks, vm::LocationRules::WebApplication);
  std::vector<std::string> locations = vm::jarsIn(path + "/WEB-INF/lib");
  // Here Tomcat minds the case of the ending, though not in catalina.properties.
  std::erase_if(locations, [](const std::string& jar) { return !jar.ends_with(".jar"); });
  const std::string classes = path + "/WEB-INF/classes";
  if (vm::isFolder(classes)) locations.insert(locations.begin(), classes);
  return pathOf(locations, hooks, vm::LocationRules::Part);
}

}  // namespace

TomcatTree TomcatTree::open(const std::shared_ptr<ClassLoader>& parent, const std::string& base,
                            const TomcatOptions& options) {
  if (!parent) throw Error("the Tomcat tree has a null parent");
  const vm::TomcatBase folder(base, options.home);
  const auto loaderBelow = [&](const std::shared_ptr<ClassLoader>& above,
                               const char* name) -> std::shared_ptr<ClassLoader> {
    const auto locations = folder.locationsOf(name);
    return locations ? UrlClassLoader::create(name, above, pathOf(*locations, options.hooks, vm::LocationRules::Any))
                     : above;
  };
  TomcatTree tree;
  tree.common = loaderBelow(parent, "common");
  tree.server = loaderBelow(tree.common, "server");
  tree.shared = loaderBelow(tree.common, "shared");
  for (const auto& [name, application] : folder.applications()) {
    const bool delegate = options.delegate.value_or(application.delegate);
    tree.webapps[name] = webappLoader(name, tree.shared, application.path, delegate, options.hooks);
    tree.webapps[name]->id();  // its first use, so that a miss elsewhere in the tree can point to it
  }
  tree.server->id();
  return tree;
}

std::shared_ptr<UrlClassLoader> TomcatTree::webappLoader(std::string name, std::shared_ptr<ClassLoader> parent,
                                                         const std::string& path, bool delegate,
                                                         const std::vector<SourceHook>& hooks) {
  return std::make_shared<WebappLoader>(std::move(name), std::move(parent), pathOfApplication(path, hooks),
                                        delegate ? Delegation::ParentFirst : Delegation::ChildFirst);
}

}  // namespace classload
