#pragma once

#include "plugins/tenants.hpp"

namespace classload::test {

inline constexpr std::size_t kMegabyte = std::size_t{1} << 20;

/// A Runtime whose class path has Pantry.java, for plug-ins made of one other file.
struct PantryHost {
  explicit PantryHost(std::string pluginClass, Limits limits = {}, const std::string& javaHome = {})
      : name(std::move(pluginClass)),
        classes(javaClasses(name, {}, {pantryClasses()})),
        runtime({.javaHome = javaHome, .classPath = {pantryClasses()}, .limits = limits}) {}

  std::shared_ptr<ClassLoader> newLoader() { return UrlClassLoader::create(name, runtime.systemLoader(), {classes}); }
  Plugin plugin(Limits limits = {}) { return {newLoader(), {.limits = limits}}; }
  Class classOf(const Plugin& plugin) const { return plugin.loader()->loadClass(name); }
  Class pantry() const { return runtime.systemLoader()->loadClass("Pantry"); }

  static std::shared_ptr<const ByteSource> pantryClasses() {
    static const auto kClasses = javaClasses("Pantry");
    return kClasses;
  }

  std::string name;
  std::shared_ptr<const ByteSource> classes;
  Runtime runtime;
};

}  // namespace classload::test
