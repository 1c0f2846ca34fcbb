#include "api/fixtures.hpp"

#include <boost/filesystem/path.hpp>
#include <future>

#include "support/paths.hpp"

namespace classload::test {
namespace {

namespace fs = boost::filesystem;

Runtime::Options onTheJdk(Runtime::Options options) {
  options.core = Core::Jdk;
  return options;
}

}  // namespace

std::shared_ptr<MemorySource> guests() {
  static const std::shared_ptr<MemorySource> compiled = [] {
    const DirectorySource folder(sourcePath("test/api/guests"));
    std::vector<testing::JavaFile> files;
    for (const std::string& path : folder.list().value_or(Texts())) {
      files.push_back(
          {"guest." + fs::path(path).stem().string(), std::string(folder.read(path).value_or(Bytes()).text())});
    }
    return testing::compileJava(files);
  }();
  return compiled;
}

std::shared_ptr<UrlClassLoader> CoreRuntime::loaderOf(const std::vector<ClassBuilder>& classes,
                                                      std::string name) const {
  return UrlClassLoader::create(std::move(name), systemLoader(), {sourceOf(classes)});
}

GuestRuntime::GuestRuntime(Options options)
    : Runtime(onTheJdk(std::move(options))), loader(UrlClassLoader::create("guests", systemLoader(), {guests()})) {}

std::string javaErrorOf(const std::function<void()>& action) {
  try {
    action();
    return "nothing";
  } catch (const JavaException& error) {
    return error.javaType();
  }
}

std::optional<Limit> limitOf(const std::function<void()>& action) {
  try {
    action();
    return std::nullopt;
  } catch (const LimitExceeded& error) {
    return error.limit();
  }
}

void inParallel(std::size_t threads, const std::function<void(std::size_t)>& action) {
  std::vector<std::future<void>> running;
  running.reserve(threads);
  for (std::size_t index = 0; index < threads; ++index)
    running.push_back(std::async(std::launch::async, action, index));
  for (std::future<void>& each : running) each.get();
}

}  // namespace classload::test
