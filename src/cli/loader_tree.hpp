#pragma once

#include <classload/runtime.hpp>

#include "cli/runtime_flags.hpp"
#include "cli/trace_file.hpp"

namespace classload::cli {

/// The flags of the subcommands that look at a tree of loaders.
struct TreeFlags {
  std::string tomcatBase;
  std::vector<std::string> wars;
  /// "name=web,parent=app,order=child-first,path=a.jar:b.jar".
  std::vector<std::string> loaders;
  std::string traceFile;
  /// Whether a trace or a baseline may replace a file of another kind.
  bool force = false;

  bool namesClasses() const { return !tomcatBase.empty() || !wars.empty() || !loaders.empty(); }
};

/// A Runtime with the loaders that a command line describes. Its Java code has no permissions.
class LoaderTree {
 public:
  /// Without a main module, every module on the module path is a root. Throws ModuleError, and Error for a malformed
  /// flag.
  LoaderTree(Runtime::Options options, const HotSpotFlags& hotSpot, const TreeFlags& flags);

  /// "app", then the others in the order in which they were made.
  const std::vector<std::shared_ptr<ClassLoader>>& loaders() const { return loaders_; }
  /// A built-in loader or one of loaders(); the last of those for an empty name. Throws Error, listing the names.
  std::shared_ptr<ClassLoader> named(const std::string& name) const;
  /// Whether Tomcat would fail to start an application, which then has no loader here.
  bool hasFailedWebapp() const { return !failedWebapps_.empty(); }

  /// Writes the trace, if one was asked for, and ends the process.
  [[noreturn]] void finish(int status) const;

 private:
  void add(std::shared_ptr<ClassLoader> loader);
  void addTomcat(const std::string& base);
  void addDescribed(const std::string& description);

  std::vector<SourceHook> hooks_;
  std::map<std::string, std::string> properties_;
  Runtime runtime_;
  TraceFile trace_;
  std::vector<std::shared_ptr<ClassLoader>> loaders_;
  /// By name, each with the reason.
  std::map<std::string, std::string> failedWebapps_;
};

/// `flags.options()`, or an Error that names `command` if no flag says where the classes are.
Runtime::Options optionsWithClasses(std::string_view command, const RuntimeFlags& flags, const TreeFlags& tree);

/// `options` with the limits under which initializers are run.
Runtime::Options withLimits(Runtime::Options options, const HotSpotFlags& hotSpot);

}  // namespace classload::cli
