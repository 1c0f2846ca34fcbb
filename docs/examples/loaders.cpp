// The samples of docs/loaders.md: a loader of one's own, child-first behind a filter, preloading and unloading.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

namespace {

class VaultLoader : public cl::ClassLoader {
 public:
  explicit VaultLoader(std::shared_ptr<cl::ClassLoader> parent) : ClassLoader("vault", std::move(parent)) {}

 protected:
  std::optional<cl::Class> findClass(std::string_view name) override {
    const std::optional<cl::Bytes> bytes = vault_.read(cl::classFilePath(name));
    if (!bytes) return std::nullopt;
    return defineClass(name, *bytes, vault_.location());
  }

 private:
  cl::JarSource vault_{"cipher1.jar"};
};

}  // namespace

int main() {
  cl::Runtime runtime{{.classPath = {"commons-codec.jar", "cipher1.jar", "shop.jar"}}};

  const auto vault = std::make_shared<VaultLoader>(runtime.platformLoader());
  std::cout << vault->loadClass("acme.Cipher").origin() << '\n';

  auto api = cl::FilterClassLoader::create("api", runtime.systemLoader(), {"org.apache.commons.codec"});
  auto plugin = cl::UrlClassLoader::create("plugin", api, {"cipher2.jar"}, cl::Delegation::ChildFirst);
  if (plugin->tryLoadClass("acme.Cart")) return 1;  // the filter hides it

  for (const cl::Verdict& verdict : cl::preload(*plugin)) {
    if (verdict.error) std::cout << verdict.className << ": " << verdict.error->what() << '\n';
  }

  std::optional<cl::Object> forgotten = plugin->loadClass("acme.Cipher").newInstance();

  const std::weak_ptr<cl::ClassLoader> watch = plugin;
  plugin.reset();
  runtime.collect();
  if (!watch.expired()) std::cout << runtime.whyAlive(watch) << '\n';

  forgotten.reset();
  runtime.collect();
  return watch.expired() ? 0 : 1;
}
