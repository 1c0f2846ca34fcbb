// A shading loader: each version of a library gets packages of its own, so that one loader can hold them all.
#include <classload/classload.hpp>
#include <classload/relocation.hpp>

#include <iostream>

namespace cl = classload;

class ShadingLoader : public cl::UrlClassLoader {
 public:
  /// Puts the package `root` of each jar below the prefix that is given with the jar.
  ShadingLoader(std::shared_ptr<cl::ClassLoader> parent, const std::string& root,
                const std::map<std::string, std::string>& jarsByPrefix)
      : UrlClassLoader("shading", std::move(parent), shaded(root, jarsByPrefix)) {}

 private:
  static cl::ClassPath shaded(const std::string& root, const std::map<std::string, std::string>& jarsByPrefix) {
    cl::ClassPath path;
    for (const auto& [prefix, jar] : jarsByPrefix) {
      path.add(cl::relocate(std::make_shared<cl::JarSource>(jar), {.moves = {{root, prefix + '.' + root}}}));
    }
    return path;
  }
};

int main() {
  cl::Runtime runtime{{.classPath = {"commons-codec.jar"}}};
  const std::map<std::string, std::string> versions{{"v1", "cipher1.jar"}, {"v2", "cipher2.jar"}};
  const auto loader = std::make_shared<ShadingLoader>(runtime.systemLoader(), "acme", versions);
  for (const char* name : {"v1.acme.Cipher", "v2.acme.Cipher"}) {
    const cl::Class cipher = loader->loadClass(name);
    std::cout << cipher.name() << " from " << cipher.origin() << ": "
              << cipher.newInstance().call<std::string>("encode", "tea") << '\n';
  }
}
