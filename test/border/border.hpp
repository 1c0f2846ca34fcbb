#pragma once

#include <classload/classload.hpp>
#include <classload/testing/sources.hpp>

#include "support/catch.hpp"
#include "support/paths.hpp"
#include "support/runnable_jdks.hpp"
#include "support/temp_folder.hpp"

namespace classload::test {

struct Line {
  std::string item;
  std::int64_t count = 0;

  bool operator==(const Line&) const = default;
};

/// A Runtime with Border.java in a loader of its own.
struct BorderRuntime {
  static std::shared_ptr<const ByteSource> classes() {
    static const auto kClasses = testing::compileJava({{"Border", readFile(sourcePath("test/border/Border.java"))}});
    return kClasses;
  }
  explicit BorderRuntime(std::string javaHome = {}) : runtime({.javaHome = std::move(javaHome)}) {}

  Class load(std::string_view name) const { return loader->loadClass(name); }
  template <class Result = std::string, class... Arguments>
  Result call(std::string_view method, const Arguments&... arguments) const {
    return border.callStatic<Result>(method, arguments...);
  }

  Runtime runtime;
  std::shared_ptr<ClassLoader> loader = UrlClassLoader::create("border", runtime.systemLoader(), {classes()});
  Class border = load("Border");
};

}  // namespace classload::test

template <>
struct classload::Record<classload::test::Line> {
  static constexpr std::tuple members{&test::Line::item, &test::Line::count};
};
