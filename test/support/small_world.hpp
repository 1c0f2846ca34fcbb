#pragma once

#include <classload/classload.hpp>
#include <classload/testing/testing.hpp>

#include <functional>
#include <string>
#include <vector>

namespace classload::test {

using testing::ClassBuilder;
using testing::sourceOf;
using Classes = std::vector<ClassBuilder>;
using Names = std::vector<std::string>;
using LoaderPtr = std::shared_ptr<ClassLoader>;

/// What `action` throws, or an exception of the type "none".
inline JavaException errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const JavaException& error) {
    return error;
  }
  return {"none", ""};
}

/// "NoSuchFieldError: count" for what `action` throws, and "ok" if it returns.
inline std::string outcomeOf(const std::function<void()>& action) {
  const JavaException error = errorOf(action);
  if (error.javaType() == "none") return "ok";
  const std::string type = error.javaType().substr(error.javaType().rfind('.') + 1);
  return error.message().empty() ? type : type + ": " + error.message();
}

/// A loader whose classes are in "NAME.jar".
inline LoaderPtr loaderOf(const std::string& name, const LoaderPtr& parent, const Classes& classes,
                          Delegation delegation = Delegation::ParentFirst) {
  return UrlClassLoader::create(name, parent, {sourceOf(classes, name + ".jar")}, delegation);
}

/// A Runtime on the built-in core, whose system loader has `classes` in "app.jar".
struct SmallWorld {
  explicit SmallWorld(const Classes& classes = {}, Limits limits = {})
      : source(sourceOf(classes, "app.jar")),
        runtime({.core = Core::BuiltIn, .classPath = {source}, .limits = limits}) {}

  void add(const ClassBuilder& type) const { source->put(classFilePath(type.name()), type.build()); }
  Class get(const std::string& name) const { return app->loadClass(name); }
  std::string load(const std::string& name) const {
    return outcomeOf([&] { get(name); });
  }
  std::string initialize(const std::string& name) const {
    return outcomeOf([&] { get(name).initialize(); });
  }
  /// The int that the class's static `run` returns, or what it throws.
  std::string run(const std::string& name) const {
    int result = 0;
    const std::string outcome = outcomeOf([&] { result = get(name).callStatic<int>("run"); });
    return outcome == "ok" ? std::to_string(result) : outcome;
  }

  std::shared_ptr<MemorySource> source;
  Runtime runtime;
  LoaderPtr app = runtime.systemLoader();
};

/// A class whose static `run` executes `code` and returns the int that it leaves.
inline ClassBuilder running(const std::string& name, const std::string& code) {
  return ClassBuilder(name).staticMethod("run", "()I", code + ", ireturn");
}

/// Code that leaves a new instance on the stack.
inline std::string create(const std::string& name) {
  return "new " + name + ", dup, invokespecial " + name + ".<init> ()V";
}

/// A loader whose delegation policy is a function, and which lets anyone define classes in it.
class ScriptedLoader final : public ClassLoader {
 public:
  using Policy = std::function<std::optional<Class>(ScriptedLoader& self, std::string_view name)>;

  ScriptedLoader(std::string name, LoaderPtr parent) : ClassLoader(std::move(name), std::move(parent)) {}
  using ClassLoader::defineClass;

  /// For names outside "java."; without one, it asks its parent.
  Policy policy;

 private:
  std::optional<Class> lookupClass(std::string_view name) override {
    return policy && !name.starts_with("java.") ? policy(*this, name) : getParent()->tryLoadClass(name);
  }
};

inline testing::ClassBuilder face(const std::string& name) { return testing::ClassBuilder::makeInterface(name); }

}  // namespace classload::test
