#pragma once

#include <classload/classload.hpp>
#include <classload/testing/class_builder.hpp>
#include <classload/testing/sources.hpp>

#include <functional>

#include "support/catch.hpp"
#include "support/footprint.hpp"

namespace classload::test {

using testing::ClassBuilder;
using testing::sourceOf;
using Texts = std::vector<std::string>;
using LoaderPtr = std::shared_ptr<ClassLoader>;

/// The classes of guests/, whose package is "guest".
std::shared_ptr<MemorySource> guests();

/// A Runtime on the built-in core.
struct CoreRuntime : Runtime {
  CoreRuntime() : Runtime({.core = Core::BuiltIn}) {}

  /// A new child of the system loader.
  std::shared_ptr<UrlClassLoader> loaderOf(const std::vector<ClassBuilder>& classes, std::string name = "plugin") const;
};

/// A Runtime on the JDK, with guests() in a loader of their own.
struct GuestRuntime : Runtime {
  explicit GuestRuntime(Options options = {});

  Class guest(const std::string& simpleName) const { return loader->loadClass("guest." + simpleName); }

  LoaderPtr loader;
};

/// A host's loader whose findClass is a function.
class ScriptedLoader final : public ClassLoader {
 public:
  using Find = std::function<std::optional<Class>(ScriptedLoader& self, std::string_view name)>;

  ScriptedLoader(std::string name, LoaderPtr parent, Find find = {})
      : ClassLoader(std::move(name), std::move(parent)), find(std::move(find)) {}
  ~ScriptedLoader() override {
    if (atEnd) atEnd();
  }

  using ClassLoader::defineClass;
  using ClassLoader::resolveClass;

  Find find;
  std::function<void()> atEnd;

 private:
  std::optional<Class> findClass(std::string_view name) override { return find ? find(*this, name) : std::nullopt; }
};

/// The Java type of what `action` throws, or "nothing".
std::string javaErrorOf(const std::function<void()>& action);
/// The limit that stops `action`, if one does.
std::optional<Limit> limitOf(const std::function<void()>& action);

/// Runs `action(index)` on so many threads at once, and throws the first thing that one of them throws.
void inParallel(std::size_t threads, const std::function<void(std::size_t)>& action);

}  // namespace classload::test
