#pragma once

#include "border/border.hpp"

namespace classload::test {

inline std::shared_ptr<const ByteSource> lendingClasses() {
  static const auto kClasses = testing::compileJava({{"Lending", readFile(sourcePath("test/border/Lending.java"))}});
  return kClasses;
}

/// A Runtime with Lending.java in a loader of its own.
struct LendingRuntime {
  explicit LendingRuntime(Runtime::Options options = {}) : runtime(std::move(options)) {}

  Class load(std::string_view name) const { return loader->loadClass(name); }

  Runtime runtime;
  std::shared_ptr<ClassLoader> loader = UrlClassLoader::create("lending", runtime.systemLoader(), {lendingClasses()});
  Class lending = load("Lending");
};

}  // namespace classload::test
