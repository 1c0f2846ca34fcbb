#include <classload/bundle.hpp>

#include "api/access.hpp"
#include "api/loader_state.hpp"
#include "base/text.hpp"
#include "loader/bundles/bundle_loader.hpp"

namespace classload {
namespace {

/// "a/b" for each "a.b". Throws Error for a name that no bundle can share.
std::vector<std::string> sharedFolders(const ClassLoader& bundle, std::string_view verb,
                                       const std::vector<std::string>& packages) {
  std::vector<std::string> folders;
  for (const std::string& package : packages) {
    const auto refuse = [&](std::string_view reason) {
      throw Error(vm::concat("loader \"", bundle.name(), "\" cannot ", verb, " \"", package, "\": ", reason));
    };
    const std::string between = vm::concat('.', package, '.');
    if (between.find("..") != std::string::npos || package.find_first_of("/;[*, ") != std::string::npos) {
      refuse("name one package in full, with dots between its parts, as in \"acme.api\"");
    }
    if (between.starts_with(".java.")) refuse("the packages of java.* always come from the JDK");
    folders.push_back(vm::slashed(package));
  }
  return folders;
}

}  // namespace

std::shared_ptr<BundleClassLoader> BundleClassLoader::create(std::string name, std::shared_ptr<ClassLoader> parent,
                                                             const ClassPath& path,
                                                             const std::vector<std::string>& exports) {
  return std::make_shared<BundleClassLoader>(std::move(name), std::move(parent), path, exports);
}

BundleClassLoader::BundleClassLoader(std::string name, std::shared_ptr<ClassLoader> parent, const ClassPath& path,
                                     const std::vector<std::string>& exports)
    : UrlClassLoader(std::move(name), std::move(parent), path, Delegation::ChildFirst) {
  vm::Access::stateOf(*this).makeDelegate =
      [folders = sharedFolders(*this, "export", exports)](const vm::DelegationRules& rules) {
        return std::make_unique<vm::BundleLoader>(rules, folders);
      };
}

void BundleClassLoader::importFrom(const std::shared_ptr<ClassLoader>& exporter,
                                   const std::vector<std::string>& packages) {
  if (!exporter) throw Error(vm::concat("loader \"", name(), "\" cannot import from a null loader"));
  const std::vector<std::string> folders = sharedFolders(*this, "import", packages);
  vm::enterWith(*this, [&](vm::Thread& thread, vm::Loader& self) {
    vm::BundleLoader::of(self)->importFrom(self, vm::targetOf(thread, *exporter), folders);
  });
}

}  // namespace classload
