#include "source/jdk/jdk_classes.hpp"

#include <classload/sources.hpp>

#include "base/text.hpp"
#include "source/jdk/jimage.hpp"

namespace classload::vm {

std::map<std::string, std::vector<std::string>> classesByModule(const JdkHome& jdk) {
  std::map<std::string, std::vector<std::string>> classes;
  const auto add = [&](std::string_view module, std::string_view path) {
    if (!path.ends_with(".class") || path == "module-info.class") return;
    classes[std::string(module)].push_back(dotted(path.substr(0, path.rfind('.'))));
  };
  for (const std::string& jar : jdk.bootJars) {
    for (const std::string& path : JarSource(jar).list().value_or(std::vector<std::string>())) add("java.base", path);
  }
  if (jdk.image.empty()) return classes;
  const Jimage image(jdk.image);
  for (const Jimage::Entry& entry : image.list()) add(entry.module, entry.path);
  return classes;
}

}  // namespace classload::vm
