// The samples of docs/loader-graphs.md and docs/code-sources.md: a loader that asks another, and one that rewrites.
#include <classload/classload.hpp>

#include <iostream>

namespace cl = classload;

namespace {

class BuddyLoader : public cl::UrlClassLoader {
 public:
  using UrlClassLoader::UrlClassLoader;

 protected:
  std::optional<cl::Class> lookupClass(std::string_view name) override {
    if (!name.starts_with("demo.")) return UrlClassLoader::lookupClass(name);
    for (const auto& buddy : dependencies()) {
      if (auto found = buddy->tryLoadClass(name)) return found;
    }
    return std::nullopt;
  }
};

/// Stands for any change to a class file: this one lowers its version to that of Java 11.
cl::Bytes rewrite(const cl::Bytes& original) {
  std::vector<std::uint8_t> changed(original.begin(), original.end());
  changed.at(7) = 55;
  return changed;
}

class RewritingLoader : public cl::ClassLoader {
 public:
  explicit RewritingLoader(std::shared_ptr<cl::ClassLoader> parent) : ClassLoader("rewriting", std::move(parent)) {}

 protected:
  std::optional<cl::Class> findClass(std::string_view name) override {
    const std::optional<cl::Bytes> original = jar_.read(cl::classFilePath(name));
    if (!original) return std::nullopt;
    return defineClass(name, rewrite(*original), cl::CodeSource::of(*original));
  }

 private:
  cl::JarSource jar_{"commons-codec.jar"};
};

}  // namespace

int main() {
  cl::Runtime runtime;
  const auto plugin = std::make_shared<BuddyLoader>("plugin", runtime.platformLoader(), cl::ClassPath{"cipher1.jar"});
  plugin->dependOn(cl::UrlClassLoader::create("buddy", runtime.platformLoader(), {"greeter.jar"}));
  runtime.collect();
  std::cout << plugin->loadClass("demo.Greeter").loader()->name() << '\n';

  const auto rewriting = std::make_shared<RewritingLoader>(runtime.platformLoader());
  const auto type =
      rewriting->loadClass("org.apache.commons.codec.binary.Hex").newInstance().call<cl::Object>("getClass");
  std::cout << type.call<cl::Object>("getPackage").call<std::string>("getImplementationTitle") << '\n';
}
