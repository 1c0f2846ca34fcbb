#include "plugins/tenants.hpp"

#include <classload/testing/sources.hpp>

#include <thread>

#include "support/paths.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {

std::string libraryJar(std::string_view name) { return "/usr/share/java/" + std::string(name) + ".jar"; }

std::shared_ptr<const ByteSource> javaClasses(std::string_view name, const std::vector<std::string>& libraries,
                                              std::vector<std::shared_ptr<const ByteSource>> others) {
  for (const std::string& library : libraries) others.push_back(std::make_shared<JarSource>(libraryJar(library)));
  const std::string text = readFile(sourcePath("test/plugins/java/" + std::string(name) + ".java"));
  return testing::compileJava({{std::string(name), text}}, {.classPath = std::move(others), .flags = {"-proc:none"}});
}

Plugin makePlugin(Runtime& runtime, std::string name, const ClassPath& path, Plugin::Options options) {
  return {UrlClassLoader::create(std::move(name), runtime.systemLoader(), path), std::move(options)};
}

std::size_t numberInEnvironment(const char* name, std::size_t usual) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? std::stoul(text) : usual;
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

}  // namespace classload::test
